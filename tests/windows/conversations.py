"""Conversations with Windows's paths, through what `mneme install` has written."""

import json
import subprocess
import uuid

import pytest

from mneme.workspace.platforms import native
from tests.hosts.sessions import NAMES, SESSIONS, Claude, Heard, recorded
from tests.support.projects import BAD, STANDARD, Folder

SHELLS = {"Git Bash": ["bash", "-c"], "PowerShell": ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]}


class Recorded:
    """Claude Code's recorded payloads, moved into a project on Windows, and sent to the entries of its settings."""

    def __init__(self, project, shell):
        self._project, self._shell, self._id = project, shell, str(uuid.uuid4())
        self._entries = json.loads(project.read(".claude/settings.json"))["hooks"]

    def send(self, event, **fields):
        example = next(line["payload"] for line in recorded("claude") if line["event"] == event)
        payload = example | {"session_id": self._id, "cwd": str(self._project.root), **fields}
        command = self._entries[event][0]["hooks"][0]["command"]
        data = json.dumps(payload, ensure_ascii=False).encode()
        done = subprocess.run([*self._shell, command], input=data, cwd=self._project.root, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        reply = json.loads(done.stdout)
        return Heard(*Claude.meaning(None, event, reply), reply.get("systemMessage", ""))


def call(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments, "tool_use_id": str(uuid.uuid4())}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_conversation_is_blocked_caught_and_held(shell, home, tmp_path, monkeypatch, mneme):
    project = Folder(tmp_path / "Zo\u00eb's shop").commit(STANDARD)
    monkeypatch.chdir(project.root)
    assert mneme("install", "claude").code == 0
    claude = Recorded(project.commit(), SHELLS[shell])
    claude.send("SessionStart")
    assert "The old client" in claude.send("UserPromptSubmit", prompt="Send an HTTP request through the gateway.").model

    write = call("Write", file_path=rf"{project.root}\src\new.py", content=BAD)
    blocked = claude.send("PreToolUse", **write)
    assert (blocked.action, blocked.user) == ("deny", "")
    assert "src/new.py" in blocked.model

    script = call("PowerShell", command=r"python .\generate.py")
    assert claude.send("PreToolUse", **script).action == "allow"
    project.write({"src/made.py": BAD.replace("\n", "\r\n")})
    assert "src/made.py" in claude.send("PostToolUse", **script).model

    assert claude.send("PreToolUse", **call("PowerShell", command="git add -A; git commit -m x")).action == "deny"
    held = claude.send("Stop")
    assert held.action == "hold"
    assert "src/made.py" in held.model
    project.write({"src/made.py": None})
    assert claude.send("Stop") == ("allow", "", "")


@pytest.mark.parametrize(
    "spell",
    [
        lambda path: path,
        lambda path: path.replace("\\", "/"),
        lambda path: path[0].lower() + path[1:],
        lambda path: path.upper().replace(".PY", ".py"),
        lambda path: "\\\\?\\" + path,
        lambda path: native.to_git_bash(native.spelt(path)),
        lambda _: r"SRC\..\src\new.py",
    ],
    ids=["plain", "slashes", "small drive letter", "capitals", "long form", "Git Bash", "relative"],
)
def test_a_file_is_judged_by_any_of_its_names(spell, project, home):
    session = Claude(project.root)
    session.prompt()
    heard = session.before(session.writing(spell(str(project.root / "src/new.py")), BAD))
    assert heard.action == "deny"
    assert "src/new.py" in heard.model.lower()


@pytest.mark.parametrize(
    ("tool", "command", "action"),
    [
        ("Bash", "cd {bash}/src && echo legacy_client > a.py", "deny"),
        ("Bash", "echo legacy_client > '{native}\\src\\a.py'", "deny"),
        ("Bash", 'echo legacy_client > "$PWD/src/a.py" 2>/dev/null', "deny"),
        ("Bash", "sed -i 's/gateway/legacy_client/' src/app.py", "deny"),
        ("Bash", "mv {bash}/src/debt.py src/moved.py", "allow"),
        ("Bash", "echo legacy_client > /c/elsewhere.py", "allow"),
        ("PowerShell", "'legacy_client' > {native}\\SRC\\a.py", "deny"),
        ("PowerShell", "'legacy_client' | tee src\\a.py", "deny"),
        ("PowerShell", "mkdir src\\b; 'legacy_client' > a.py; cp a.py src\\b", "deny"),
        ("PowerShell", "mv src\\debt.py src\\moved.py", "allow"),
        ("PowerShell", "'legacy_client' > C:\\elsewhere.py", "allow"),
        ("PowerShell", "rm -r -fo $HOME\\.local\\share\\mneme\\bin\\mneme-gate-hook.exe", "ask"),
    ],
)
def test_a_command_is_read_as_its_shell_would(tool, command, action, project, home, mneme):
    mneme("install", "claude", "--user")
    session = Claude(project.root)
    session.prompt()
    line = command.format(native=project.root, bash=native.to_git_bash(native.spelt(project.root)))
    assert session.before(session.call(tool, {"command": line})).action == action


@pytest.mark.parametrize("name", NAMES)
def test_each_hosts_entry_blocks_and_its_shell_is_powershell(name, project, home, mneme):
    assert mneme("install", name, "--user").code == 0
    session = SESSIONS[name](project.root, through_the_shell=True)
    line = "echo legacy_client > src/a.py" if name == "claude" else "Set-Content src\\a.py legacy_client"
    assert session.before(session.running(line)).action == "deny"


def test_doctor_proves_the_entry_and_uninstall_leaves_nothing(project, home, mneme):
    mneme("install", "claude")
    report = mneme("doctor", "claude")
    assert "a violating write was blocked" in report.out
    assert report.code == 0, report.out
    assert mneme("uninstall", "claude").code == 0
    assert project.sh("git status --porcelain") == ""


def test_hermes_blocks_through_its_plugin_and_worker(agent, project):
    directive = agent.directive("write_file", path=str(project.root / "src/a.py"), content=BAD)
    assert (directive["action"], "src/a.py" in directive["message"]) == ("block", True)
    assert agent.directive("write_file", path="src\\b.py", content="x = 1\n") == {}
    in_git_bash = native.to_git_bash(native.spelt(project.root))
    assert agent.directive("terminal", command=f"echo legacy_client > {in_git_bash}/src/a.py")["action"] == "block"


def test_doctor_proves_hermess_plugin(project, home, mneme):
    mneme("install", "hermes", "--user")
    assert "a violating write was blocked" in mneme("doctor", "hermes").out
