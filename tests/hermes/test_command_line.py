"""What a person sees of the real `hermes` command."""

import os
import pty
import re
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


def run_unattended(hermes, folder):
    command = [*hermes.command, "-z", "Go.", "-t", "file,terminal"]
    return subprocess.run(command, cwd=folder, env=hermes.environment, input="", capture_output=True, text=True)


def run_as_a_person(hermes, folder, command):
    return subprocess.run(command.split(), cwd=folder, env=hermes.environment, capture_output=True, text=True)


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
        done = run_unattended(hermes, project.root)
    results = [message["content"] for message in hermes.requests[-1]["messages"] if message["role"] == "tool"]
    assert "ask the user" in results[0]
    assert (project.read(ADR_PATH), (project.root / "src/a.py").exists()) == (adr(SCOPED_RULE), False)
    assert "work" not in project.sh("git log")
    assert ("src/n.py:1 breaks ADR-0001" in done.stdout, "unchecked" in done.stdout) == (True, False)


def test_a_refusal_names_the_command_that_lets_the_call_through_once(project):
    install(project.commit({"adrs/0002-ask.md": adr("FORBID_COMMAND: {value: tee, severity: ask}", title="2. Ask")}))
    publish = call("terminal", command="echo ran | tee -a runs")
    with scripted_hermes([publish, "Refused.", publish, publish, "Finished."]) as hermes:
        run_unattended(hermes, project.root)
        refusal = hermes.requests[-1]["messages"][-1]["content"]
        assert not (project.root / "runs").exists()
        run_as_a_person(hermes, project.root, re.search(r"mneme allow \w+", refusal)[0])
        run_unattended(hermes, project.root)
    assert project.read("runs") == "ran\n"


def test_the_default_install_covers_a_subfolder(project):
    with scripted_hermes([call("write_file", path="a.py", content=BAD), "Finished."]) as hermes:
        run_as_a_person(hermes, project.root, "mneme install hermes")
        run_unattended(hermes, project.root / "src")
    assert "ADR-0001" in hermes.requests[-1]["messages"][-1]["content"]
    assert not (project.root / "src/a.py").exists()


def test_safe_mode_turns_the_gate_off_and_doctor_says_so(project):
    replies = [call("write_file", path="src/a.py", content=BAD), "Finished."]
    with scripted_hermes(replies, env={"HERMES_SAFE_MODE": "1"}) as hermes:
        run_as_a_person(hermes, project.root, "mneme install hermes")
        run_unattended(hermes, project.root)
        report = run_as_a_person(hermes, project.root, "mneme doctor hermes")
    assert project.read("src/a.py") == BAD
    assert re.search("FAULT .*HERMES_SAFE_MODE is set", report.stdout)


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
