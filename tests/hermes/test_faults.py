"""Whatever goes wrong, the call is not blocked, and the user is told once."""

import os
import shutil
import signal
import subprocess
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.projects import ADR_PATH, BAD, STANDARD, Folder

GREETING = """echo '{"worker": "mneme-gate", "protocol": 1}'"""
IDS = {"session_id": "s", "task_id": "t"}


def write(hooks, path="src/n.py", content=BAD):
    return hooks.pre_tool_call(tool_name="write_file", args={"path": path, "content": content}, **IDS)


def told(hooks):
    return hooks.transform_llm_output(response_text="Done.", session_id="s") or ""


def script(tmp_path, text):
    path = tmp_path / "mneme"
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z" not in stat.read_text()


@pytest.mark.parametrize(
    ("worker", "cause"),
    [
        (None, "could not be started"),
        ("exit 1", "did not answer as"),
        ("echo 'usage: mneme'; exit 2", "did not answer as"),
        ("sleep 60", "in time"),
        (f"{GREETING}; sleep 60", "in time"),
        (f"{GREETING}; read line; kill -9 $$", "stopped"),
        (f"{GREETING}; read line; echo nonsense", "nonsense"),
        (f"""{GREETING}; read line; echo '{{"id": 77, "action": "block", "text": "x"}}'""", "nonsense"),
        (GREETING.replace("1", "2"), "different versions"),
    ],
)
def test_a_bad_worker(hooks, tmp_path, monkeypatch, worker, cause):
    monkeypatch.setenv("MNEME_BIN", str(script(tmp_path, worker) if worker else tmp_path / "absent"))
    monkeypatch.setenv("MNEME_TIMEOUT", "1" if "sleep" in str(worker) else "20")
    assert write(hooks, content=BAD * 100_000 if "sleep" in str(worker) else BAD) is None
    answer = told(hooks)
    assert answer.startswith("Done.\n\n")
    assert (answer.count("unchecked"), cause in answer, "mneme doctor" in answer) == (1, True, True)
    assert told(hooks) == ""


def test_a_failing_worker_is_paused(hooks, tmp_path, monkeypatch):
    monkeypatch.setenv("MNEME_BIN", str(script(tmp_path, f"echo >> {tmp_path}/starts")))
    for _ in range(10):
        write(hooks)
    assert (tmp_path / "starts").read_text() == "\n" * 3


def test_a_killed_worker_is_replaced_and_nothing_is_lost(hooks, project):
    assert write(hooks)["action"] == "block"
    project.write({"src/late.py": BAD})
    assert "src/late.py" in hooks.transform_tool_result(tool_name="terminal", args={}, result="{}", **IDS)
    (worker,) = hooks.client._idle
    worker._child.kill()
    worker._child.wait()
    commit = hooks.pre_tool_call(tool_name="terminal", args={"command": "git add -A && git commit -m x"}, **IDS)
    assert (commit["action"], "src/late.py" in commit["message"]) == ("block", True)
    assert "unchecked" not in told(hooks)


def test_nothing_is_run_from_the_project(hooks, project, monkeypatch):
    project.write({"mneme/__init__.py": "", "mneme/hosts/worker.py": "", "mneme/__main__.py": "raise SystemExit"})
    monkeypatch.syspath_prepend(project.root)
    monkeypatch.setenv("PYTHONPATH", str(project.root))
    project.write({"bin/git": "#!/bin/sh\nexit 9", "bin/mneme": "#!/bin/sh"}).sh("chmod +x bin/*")
    monkeypatch.setenv("PATH", str(project.root / "bin"), prepend=os.pathsep)
    assert write(hooks)["action"] == "block"


def test_eight_threads_each_get_their_own_answer(hooks):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: write(hooks, f"src/f{n}.py", BAD * (n % 2)), range(80)))
    for n, answer in enumerate(answers):
        assert f"src/f{n}.py," in answer["message"] if n % 2 else answer is None


@pytest.mark.parametrize(
    "args",
    [
        None,
        "text",
        {},
        {"path": 1, "content": []},
        {"path": "src/a", "content": "\ud800" + BAD},
        {"path": "src/a\0", "content": BAD},
    ],
    ids=ascii,
)
def test_malformed_arguments(hooks, args):
    assert hooks.pre_tool_call(tool_name="write_file", args=args, **IDS) is None
    assert "unchecked" in told(hooks)


def test_no_exception_gets_out(hooks):
    assert hooks.pre_llm_call(conversation_history=7, **IDS) is None
    assert "unchecked" in told(hooks)


@pytest.mark.parametrize("make", ["mkfifo src/n.py", "ln -s /dev/zero src/n.py", "ln -s n.py src/n.py"])
@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("write_file", {"path": "src/n.py", "content": BAD}),
        ("patch", {"path": "src/n.py", "old_string": "a", "new_string": BAD}),
        ("terminal", {"command": "echo legacy_client >> src/n.py"}),
    ],
)
def test_a_target_that_is_not_a_file(hooks, project, mneme, make, tool, args):
    project.sh(make)
    assert hooks.pre_tool_call(tool_name=tool, args=args, **IDS) is None
    answer = told(hooks)
    assert "unchecked" in answer
    assert "in time" not in answer
    assert mneme("check", "src/n.py").code == 3


def test_a_100_mb_write(hooks, project, mneme):
    content = BAD + "x" * 100_000_000
    assert write(hooks, content=content) is None
    assert "too large" in told(hooks)
    project.write({"src/n.py": content})
    outcome = mneme("check")
    assert (outcome.code, "larger than 32 MiB" in outcome.err) == (3, True)


def test_a_half_saved_adr(hooks, project):
    project.write({ADR_PATH: project.read(ADR_PATH).partition("**]")[0]})
    assert write(hooks) is None
    assert f"{ADR_PATH}:15" in told(hooks)


@pytest.mark.parametrize(
    "fault", ["export MNEME_STATE_DIR=/proc/mneme", "trap '' XFSZ; ulimit -f 0"], ids=["read-only", "full"]
)
def test_a_disk_that_cannot_be_written(hooks, tmp_path, monkeypatch, fault):
    monkeypatch.setenv("MNEME_BIN", str(script(tmp_path, f'{fault}; exec {sys.executable} -B -m mneme "$@"')))
    assert (write(hooks)["action"], write(hooks, content="fine")) == ("block", None)
    assert any("could not be written" in told(hooks) for _ in range(40))


def test_a_repository_that_git_cannot_read_is_still_guarded(hooks, project):
    project.write({".git/index": "damaged"})
    assert write(hooks)["action"] == "block"
    assert "git failed" in told(hooks)


def test_the_mode_variable_wins(hooks, monkeypatch):
    monkeypatch.setenv("MNEME_HOOK_MODE", "Warn")
    assert write(hooks) is None


def test_no_worker_outlives_its_host(project):
    # The sleeper inherits the worker's pipe, so the end of input never comes.
    code = (
        "import subprocess, sys, time\n"
        "worker = subprocess.Popen(['mneme', 'worker'], stdin=-1, stdout=-1)\n"
        "worker.stdout.readline()\n"
        "print(worker.pid, subprocess.Popen(['sleep', '60'], stdout=worker.stdin).pid, flush=True)\n"
        "time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as host:
        worker, sleeper = map(int, host.stdout.readline().split())
        host.kill()
    for _ in range(400):
        time.sleep(0.05 * is_running(worker))
    os.kill(sleeper, signal.SIGKILL)
    assert not is_running(worker)


def test_each_separate_outage_is_reported(hooks, tmp_path, monkeypatch):
    answers = []
    for is_broken in (True, True, False, True):
        hooks.client.close()
        monkeypatch.setenv("MNEME_BIN", str(tmp_path / "absent") if is_broken else "")
        write(hooks)
        monkeypatch.setenv("MNEME_BIN", "")
        answers.append("Correct MNEME_BIN" in told(hooks))
    assert answers == [True, False, False, True]


def hang_git_in(project, tmp_path, monkeypatch):
    """Git waits in this project for as long as the returned file exists."""
    flag = tmp_path / "hanging"
    flag.touch()
    (tmp_path / "bin").mkdir()
    waiting = f'case "$*" in *{project.root}*) while [ -e {flag} ]; do sleep 0.05; done;; esac'
    script(tmp_path / "bin", f'{waiting}; exec {shutil.which("git")} "$@"').rename(tmp_path / "bin/git")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    return flag


def test_a_slow_project_lets_no_other_projects_violation_through(hooks, project, tmp_path, monkeypatch):
    other = Folder(tmp_path / "other").commit(STANDARD)
    flag = hang_git_in(project, tmp_path, monkeypatch)
    monkeypatch.setenv("MNEME_TIMEOUT", "60")
    with ThreadPoolExecutor(3) as pool:
        slow = [pool.submit(write, hooks) for _ in range(3)]
        monkeypatch.setattr(
            sys.modules["plugin.host"], "_starting_folder", lambda task: str((other if task == "u" else project).root)
        )
        args = {"path": "src/n.py", "content": BAD}
        directive = hooks.pre_tool_call(tool_name="write_file", args=args, session_id="u", task_id="u")
        assert (directive["action"], any(call.done() for call in slow)) == ("block", False)
        flag.unlink()


def test_a_worker_that_is_late_with_a_call_is_kept(hooks, project, tmp_path, monkeypatch):
    flag = hang_git_in(project, tmp_path, monkeypatch)
    flag.unlink()
    monkeypatch.setenv("MNEME_TIMEOUT", "20")
    hooks.pre_llm_call(user_message="go on", **IDS)
    (worker,) = hooks.client._idle
    flag.touch()
    monkeypatch.setenv("MNEME_TIMEOUT", "0.2")
    assert hooks.pre_tool_call(tool_name="terminal", args={"command": "git commit -am x"}, **IDS) is None
    flag.unlink()
    with hooks.client._changed:
        assert hooks.client._changed.wait_for(lambda: hooks.client._idle, 60) == [worker]
    assert "in time" in told(hooks)


@pytest.fixture
def time_outs(hooks, monkeypatch):
    """The wait that was allowed, for each request that has used all of it."""
    waits, exchange = [], hooks.client._exchange

    def counted(request, project, seconds, on_late_reply):
        try:
            return exchange(request, project, seconds, on_late_reply)
        except sys.modules["plugin.process"].Late:
            waits.append(seconds)
            raise

    monkeypatch.setattr(hooks.client, "_exchange", counted)
    return waits


@pytest.mark.parametrize("pause", [30, 0], ids=["a quick model", "a slow model"])
def test_a_checker_that_hangs_costs_a_turn_one_time_out(hooks, time_outs, tmp_path, monkeypatch, pause):
    monkeypatch.setenv("MNEME_BIN", str(script(tmp_path, f"{GREETING}; exec sleep 60")))
    monkeypatch.setenv("MNEME_TIMEOUT", "2")
    monkeypatch.setattr(sys.modules["plugin.limits"], "PAUSE_SECONDS", pause)
    hooks.pre_llm_call(user_message="go on", **IDS)
    assert write(hooks) is None
    hooks.transform_tool_result(tool_name="write_file", args={}, result="{}", **IDS)
    hooks.pre_verify(**IDS)
    assert "in time" in told(hooks)
    assert time_outs == [2, 0.2, 0.2]


def test_another_worker_does_not_wait_for_a_look_that_hangs(hooks, time_outs, project, tmp_path, monkeypatch):
    flag = hang_git_in(project, tmp_path, monkeypatch)
    flag.unlink()
    monkeypatch.setenv("MNEME_TIMEOUT", "30")
    hooks.pre_llm_call(user_message="go on", **IDS)
    flag.touch()
    monkeypatch.setenv("MNEME_TIMEOUT", "0.5")
    hooks.transform_tool_result(tool_name="terminal", args={}, result="{}", **IDS)
    monkeypatch.setenv("MNEME_TIMEOUT", "300")
    hooks.pre_verify(**IDS)
    answer = told(hooks)
    flag.unlink()
    assert "an earlier one is still running" in answer
    assert time_outs == [0.5]


def test_a_look_that_overruns_goes_on_and_reports_with_a_later_call(hooks, project, tmp_path, monkeypatch):
    flag = hang_git_in(project, tmp_path, monkeypatch)
    flag.unlink()
    hooks.pre_llm_call(user_message="go on", **IDS)
    project.write({"src/n.py": BAD})
    flag.touch()
    monkeypatch.setenv("MNEME_TIMEOUT", "0.2")
    assert hooks.transform_tool_result(tool_name="terminal", args={}, result="{}", **IDS) is None
    flag.unlink()
    monkeypatch.setenv("MNEME_TIMEOUT", "20")
    later = (hooks.transform_tool_result(tool_name="read_file", args={}, result="{}", **IDS) for _ in range(200))
    assert "src/n.py, line 1" in next(filter(None, later))
    assert ("in time" in (answer := told(hooks)), "src/n.py:1" in answer) == (True, True)


@pytest.fixture
def later_hermes(monkeypatch, project):
    """The modules of a Hermes after 0.19.0, as its source has them. No such version has been run."""
    for name in [name for name in sys.modules if name.startswith(("tools.", "agent.", "hermes_cli"))]:
        monkeypatch.delitem(sys.modules, name)
    modules = {
        "hermes_cli": {"__version__": "0.21.2"},
        "hermes_agent.tools.terminal_tool": {"get_session_cwd": lambda task: str(project.root / "src")},
        "hermes_agent.tools.terminal_tool_lifecycle": {"get_active_env": lambda task: None},
        "hermes_agent.tools.approval": {"is_approval_bypass_active": lambda: False},
    }
    for name, members in modules.items():
        monkeypatch.setitem(sys.modules, name, types.SimpleNamespace(**members))


def test_a_later_hermes_has_moved_modules_and_renamed_tools(hooks, project, later_hermes):
    project.write({"adrs/0002-x.md": "# 2. X\n\n## Constraints\n\n- FORBID_COMMAND: terraform apply\n"})
    typed = {"action": "submit", "data": "terraform apply"}
    assert hooks.pre_tool_call(tool_name="process_manage", args=typed, **IDS)["action"] == "block"
    assert write(hooks, path="n.py")["action"] == "block"
    assert write(hooks, path=f"../{ADR_PATH}", content="# 1. Gone\n")["action"] == "approve"
    assert told(hooks) == ""


def test_a_later_cell_of_code_may_be_in_another_folder(hooks, project, later_hermes):
    def run(code):
        return hooks.pre_tool_call(tool_name="execute_code", args={"code": code}, **IDS)

    assert run("open('n.py', 'w').write('legacy_client')")["action"] == "block"
    assert run("import setup_workspace") is None
    assert run("open('n.py', 'w').write('legacy_client')") is None
    assert run(f"open('{project.root}/src/n.py', 'w').write('legacy_client')")["action"] == "block"


def test_a_lookup_that_fails_is_said_once(hooks, later_hermes):
    del sys.modules["hermes_agent.tools.terminal_tool"].get_session_cwd
    answers = [(write(hooks)["action"], "get_session_cwd" in told(hooks)) for _ in range(2)]
    assert answers == [("block", True), ("block", False)]


def test_a_plugins_tool_that_may_write_is_mentioned_once(hooks):
    for tool, args in [
        ("save_note", {"path": "a.md"}),
        ("save_note", {"path": "b.md"}),
        ("browser_click", {"ref": "1"}),
    ]:
        hooks.pre_tool_call(tool_name=tool, args=args, **IDS)
    assert told(hooks).count("is not known to the gate") == 1
