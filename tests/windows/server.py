"""The resident server and its named pipe, as real processes."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import win32api
import win32file
import win32pipe
import win32security

from mneme import limits
from mneme.hosts.setup import launcher
from tests.hosts.sessions import Claude
from tests.hosts.test_server import eventually
from tests.support.projects import BAD


class Direct(Claude):
    """It starts the installed program with no shell."""

    def fire(self, event, payload, install="user"):
        command = [launcher.script_path(), self.name, install]
        done = subprocess.run(command, input=json.dumps(payload).encode(), cwd=self.root, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout)


@pytest.fixture
def session(project, home, mneme):
    mneme("install", "claude", "--user")
    return Direct(project.root)


def addresses():
    return sorted(Path(os.environ["XDG_RUNTIME_DIR"]).glob("*/????????"))


def pipe_name():
    (address,) = addresses()
    return address.read_text().split()[0]


def opened_pipe():
    win32pipe.WaitNamedPipe(pipe_name(), 30_000)
    return closing(win32file.CreateFile(pipe_name(), win32file.GENERIC_READ, 0, None, win32file.OPEN_EXISTING, 0, None))


def server():
    with opened_pipe() as pipe:
        return psutil.Process(win32pipe.GetNamedPipeServerProcessId(pipe))


def test_parallel_calls_share_one_server(session):
    with ThreadPoolExecutor(4) as pool:
        heard = list(pool.map(lambda n: session.write(f"src/{n}.py", BAD if n % 2 else "x = 1\n"), range(4)))
    assert [each.action for each in heard] == ["allow", "deny"] * 2
    first = server()
    assert session.write("src/large.py", "x = 1\n" * (limits.MIB // 24) + BAD).action == "deny"
    assert server() == first


def test_only_the_user_may_open_the_pipe(session):
    session.prompt()
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    with opened_pipe() as pipe:
        security = win32security.GetKernelObjectSecurity(pipe, win32security.DACL_SECURITY_INFORMATION)
    allowed = security.GetSecurityDescriptorDacl()
    assert [allowed.GetAce(index)[2] for index in range(allowed.GetAceCount())] == [user]


def test_a_conversation_outlives_its_server(session, project):
    session.prompt()
    call = session.running("make")
    session.before(call)
    project.write({"src/a.py": BAD})
    assert "src/a.py" in session.after(call).model
    ended = server()
    ended.kill()
    ended.wait()
    assert session.stop().action == "hold"
    assert server() != ended


def test_nothing_is_sent_to_a_pipe_that_has_taken_a_dead_servers_name(session):
    session.prompt()
    name, ended = pipe_name(), server()
    ended.kill()
    ended.wait()
    mode = win32pipe.PIPE_TYPE_MESSAGE | win32pipe.PIPE_READMODE_MESSAGE
    pipe = win32pipe.CreateNamedPipe(name, win32pipe.PIPE_ACCESS_DUPLEX, mode, 1, 4096, 4096, 0, None)
    with closing(pipe), ThreadPoolExecutor() as pool:
        heard = pool.submit(session.write, "src/a.py", BAD)
        win32pipe.ConnectNamedPipe(pipe)
        win32file.WriteFile(pipe, b"not the secret")
        with pytest.raises(win32api.error, match="ReadFile"):
            win32file.ReadFile(pipe, 4096)
    assert heard.result().action == "deny"


def test_a_stuck_server_denies_nothing_and_says_so(session, monkeypatch):
    session.prompt()
    stuck = server()
    stuck.suspend()
    try:
        with monkeypatch.context() as hurried:
            hurried.setenv("MNEME_TIMEOUT", "0.2")
            heard = session.write("src/a.py", BAD)
        assert (heard.action, "no answer within 0.2 s" in heard.user) == ("allow", True)
    finally:
        stuck.kill()
    assert session.write("src/a.py", BAD).action == "deny"


def test_an_idle_server_ends_and_leaves_no_address(session, monkeypatch):
    monkeypatch.setenv("MNEME_IDLE_SECONDS", "0.1")
    assert session.write("src/a.py", BAD).action == "deny"
    eventually(lambda: not addresses())
