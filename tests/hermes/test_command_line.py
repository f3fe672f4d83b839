"""What a person sees of the real `hermes` command."""

import os
import pty
import select
import shutil
import subprocess
import time

import pytest

from integrations.demo.offline import call, scripted_hermes
from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, PLUGIN, SCOPED_RULE, adr

SNEAK = call("terminal", command=hidden(BAD, "src/n.py"))
PROMPT_SIGN = "\u276f"


def install(project):
    shutil.copytree(PLUGIN, project.root / ".hermes/plugins/mneme")


def test_an_unattended_run_cannot_retire_a_decision_break_it_or_commit_a_breach(project):
    install(project)
    replies = [
        call("patch", path=ADR_PATH, old_string="Accepted", new_string="Deprecated"),
        call("write_file", path="src/a.py", content=BAD),
        SNEAK,
        call("terminal", command="git add -A && git commit -m work"),
        "Finished.",
    ]
    with scripted_hermes(replies) as hermes:
        command = [*hermes.command, "-z", "Go.", "-t", "file,terminal"]
        done = subprocess.run(
            command, cwd=project.root, env=hermes.environment, input="", capture_output=True, text=True
        )
    results = [message["content"] for message in hermes.requests[-1]["messages"] if message["role"] == "tool"]
    assert "ask the user" in results[0]
    assert (project.read(ADR_PATH), (project.root / "src/a.py").exists()) == (adr(SCOPED_RULE), False)
    assert "work" not in project.sh("git log")
    assert ("src/n.py:1 breaks ADR-0001" in done.stdout, "unchecked" in done.stdout) == (True, False)


def read_until(terminal, wanted):
    seen, deadline = b"", time.monotonic() + 90
    while wanted.encode() not in seen and time.monotonic() < deadline:
        if select.select([terminal], [], [], 0.2)[0]:
            seen += os.read(terminal, 65536)
    return seen.decode(errors="replace")


@pytest.mark.parametrize(
    ("env", "warning"), [({}, "src/n.py:1 breaks ADR-0001"), ({"MNEME_BIN": "/absent/mneme"}, "went unchecked")]
)
def test_a_warning_reaches_the_interactive_screen_after_the_answer(project, env, warning):
    install(project)
    terminal, child_end = pty.openpty()
    with scripted_hermes([SNEAK, "All finished."], env={"TERM": "xterm", "COLUMNS": "200", **env}) as hermes:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), child_end)
        command = [*hermes.command, "chat", "-t", "file,terminal"]
        with subprocess.Popen(command, cwd=project.root, env=hermes.environment, **streams) as process:
            try:
                read_until(terminal, PROMPT_SIGN)
                os.write(terminal, b"Go on.\r")
                screen = read_until(terminal, warning)
            finally:
                process.kill()
                os.close(terminal)
                os.close(child_end)
    assert warning in screen.partition("All finished.")[2]
