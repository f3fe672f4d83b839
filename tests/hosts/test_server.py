"""The installed command, the client and the resident server, as real processes."""

import json
import marshal
import os
import shlex
import signal
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mneme import hosts, limits
from mneme.gate.storage.store import Store
from mneme.hosts.runtime import address
from mneme.hosts.setup import launcher
from tests.hosts.sessions import NAMES, SESSIONS, Claude
from tests.hosts.test_conduct import MAKE, UNFORESEEN
from tests.support.projects import BAD, STANDARD, Folder


@pytest.fixture
def session(project, home, mneme):
    mneme("install", "claude", "--user")
    return Claude(project.commit(MAKE).root, through_the_shell=True)


def sockets():
    return sorted(Path(os.environ["XDG_RUNTIME_DIR"]).glob("*/????????"))


def servers():
    """The ids of the processes that serve a socket of this test's."""
    folder = os.environ["XDG_RUNTIME_DIR"]
    arguments = {int(path.parent.name): _read(path) for path in Path("/proc").glob("[0-9]*/cmdline")}
    found = [pid for pid, text in arguments.items() if f"mneme.hosts.runtime\0{folder}/" in text]
    return [pid for pid in found if _read(Path(f"/proc/{pid}/stat")).split()[5:6] == [str(pid)]]  # Not their forks.


def _read(path):
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def eventually(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it did not happen within a minute")


def test_parallel_calls_share_one_private_server(session):
    with ThreadPoolExecutor(6) as pool:
        heard = list(pool.map(lambda n: session.write(f"src/{n}.py", BAD if n % 2 else "x = 1\n"), range(6)))
    assert [each.action for each in heard] == ["allow", "deny"] * 3
    eventually(lambda: len(servers()) == 1)
    assert stat.S_IMODE(sockets()[0].parent.stat().st_mode) == 0o700


def test_a_conversation_outlives_its_server_and_an_upgrade(session):
    session.prompt()
    session.run(UNFORESEEN)
    os.kill(*servers(), signal.SIGKILL)
    assert session.stop().action == "hold"
    (outdated,) = servers()
    with socket.socket(socket.AF_UNIX) as newer_client:
        newer_client.connect(str(sockets()[0]))
        newer_client.sendall(marshal.dumps(("another build",)))
        newer_client.shutdown(socket.SHUT_WR)
        assert newer_client.recv(100) == address.OUTDATED
    eventually(lambda: outdated not in servers())
    last = session.stop()
    assert (last.action, "src/o.py" in last.user) == ("allow", True)


def test_an_idle_server_leaves_nothing_behind(session, monkeypatch):
    monkeypatch.setenv("MNEME_IDLE_SECONDS", "0.1")
    assert session.write("src/a.py", BAD).action == "deny"
    eventually(lambda: not servers())
    assert sockets() == []


def test_a_folder_that_others_can_enter_is_not_used(session):
    shared = Path(os.environ["XDG_RUNTIME_DIR"], f"mneme-{os.geteuid()}")
    shared.mkdir()
    shared.chmod(0o755)
    assert session.write("src/a.py", BAD).action == "deny"
    assert (sockets(), servers()) == ([], [])


def test_a_stuck_server_denies_nothing_and_holds_up_no_other_project(session, tmp_path, monkeypatch):
    session.prompt()
    (stuck,) = servers()
    os.kill(stuck, signal.SIGSTOP)
    try:
        other = Claude(Folder(tmp_path / "other").commit(STANDARD).root, through_the_shell=True)
        assert other.write("src/a.py", BAD).action == "deny"
        with monkeypatch.context() as hurried:
            hurried.setenv("MNEME_TIMEOUT", "0.2")
            heard = session.write("src/a.py", BAD)
        assert (heard.action, "no answer within 0.2 s" in heard.user) == ("allow", True)
        assert session.write("src/a.py", BAD).action == "deny"
    finally:
        os.kill(stuck, signal.SIGKILL)


def test_a_server_that_is_only_slow_goes_on_serving(session, monkeypatch):
    session.prompt()
    before, store = servers(), Store()
    with store.lock(store.conversation_folder(f"claude:{session.id}"), 5), monkeypatch.context() as hurried:
        hurried.setenv("MNEME_TIMEOUT", "0.2")
        assert "no answer within 0.2 s" in session.prompt().user
    assert session.write("src/a.py", BAD).action == "deny"
    assert servers() == before


def test_repositories_without_decisions_share_a_server_that_holds_the_persons_rules(session, home, tmp_path):
    home.write({".config/mneme/rules.md": "## No eval\n\n```mneme\n- FORBID_CALL: eval\n```\n"})
    for name in ("one", "two"):
        plain = Claude(Folder(tmp_path / name).commit({"a.py": ""}).root, through_the_shell=True)
        assert plain.write("a.py", "eval('1')\n").action == "deny"
    assert len(servers()) == 1
    session.prompt()
    assert len(servers()) == 2


def test_a_gate_that_crashes_denies_nothing_and_says_so(session, tmp_path, monkeypatch):
    broken = Folder(tmp_path / "broken").write({"msgspec.py": "import os; os._exit(9)"})
    installed_in = Path(limits.__file__).parents[1]  # A PYTHONPATH that leads to mneme is kept.
    monkeypatch.setenv("PYTHONPATH", f"{broken.root}:{installed_in}")
    heard = session.write("src/a.py", BAD)
    assert (heard.action, "stopped with status 9" in heard.user) == ("allow", True)
    monkeypatch.setenv("COPILOT_CLI", "1")
    command = hosts.load("copilot").command("user", "preToolUse")
    shown, reply = map(json.loads, broken.sh(f"echo {{}} | sh -c {shlex.quote(command)}").splitlines())
    assert shown == {"type": "progress", "message": reply["systemMessage"]}


@pytest.mark.parametrize("variable", ["PYTHONPATH", "PYTHONHOME"])
def test_the_projects_python_settings_do_not_reach_the_gate(variable, session, project, home, monkeypatch):
    project.write({"mneme/__init__.py": "", "sitecustomize.py": "import os; os._exit(9)"})
    monkeypatch.setenv(variable, str(project.root))
    assert session.write("src/a.py", BAD).action == "deny"
    assert home.sh(f"{launcher.FOLDER}/mneme --version").startswith("mneme-gate")


def test_an_oversized_payload_denies_nothing_and_says_so(session):
    assert "over 64 MiB" in session.fire("PreToolUse", b" " * (limits.HOOK_INPUT_BYTES + 100_000))["systemMessage"]


@pytest.mark.parametrize("script", [None, "echo oops >&2; exit 2"], ids=["missing", "failing"])
@pytest.mark.parametrize("name", NAMES)
def test_an_entry_does_no_harm_without_a_working_mneme(name, script, project, home):
    if script:
        home.write({f"{launcher.FOLDER}/{launcher.HOOK}": f"#!/bin/sh\n{script}\n"}).sh(f"chmod +x {launcher.FOLDER}/*")
    heard = SESSIONS[name](project.root, through_the_shell=True).write("src/a.py", BAD)
    assert (heard.action, heard.model) == ("allow", "")
    assert bool(heard.user) == (name == "cursor")  # Its entry must print something.


def test_a_session_starts_by_saying_that_mneme_is_missing(project, home):
    assert "not installed" in Claude(project.root, through_the_shell=True).send("SessionStart", {}).user


def test_the_client_imports_next_to_nothing():
    code = "import sys; before = set(sys.modules); import mneme.hosts.client; print(*set(sys.modules) - before)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "mneme.hosts.client" in imported
    assert not {"typing", "re", "json", "socket", "subprocess", "enum", "msgspec", "mneme.gate"} & set(imported)


def test_the_mneme_on_path_takes_over_from_one_that_is_gone(session, home, monkeypatch):
    script = f"{launcher.FOLDER}/{launcher.HOOK}"
    home.write({script: home.read(script).replace(sys.executable, "/gone/python")})
    assert session.write("src/a.py", BAD).action == "allow"
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    assert session.write("src/a.py", BAD).action == "deny"
