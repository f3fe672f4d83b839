"""What real PowerShell leaves in each file must be what was predicted. `./dev hosts` installs it and runs this file."""

import json
import os
import subprocess
import sys

import pytest

from mneme.hosts.setup import launcher
from mneme.predict.shell import predict_powershell
from tests.hosts.real.turn import play
from tests.hosts.real.turns import DONE, install
from tests.predict.powershell_cases import DOUBTFUL, EXACT
from tests.predict.test_against_bash import compare
from tests.support.projects import Folder, adr

PWSH = ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]


@pytest.fixture(autouse=True)
def _own_powershell(tmp_path_factory, monkeypatch):
    folders = [os.environ["REAL_HOSTS"], os.path.dirname(sys.executable)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders), prepend=os.pathsep)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / "powershell"))


@pytest.mark.parametrize("command", EXACT)
def test_a_usual_write_is_predicted_exactly(command):
    prediction = compare(command, predict=predict_powershell, shell=PWSH)
    assert prediction.unevaluated == ()
    assert all(change.after is None or isinstance(change.after, str) for change in prediction.changes)


@pytest.mark.parametrize("command", DOUBTFUL)
def test_any_other_write_is_right_or_is_reported(command):
    compare(command, predict=predict_powershell, shell=PWSH)


def run_entry(home, payload=b"{}"):
    command = launcher.hook_command("claude", "project", says_if_absent=True)
    environment = {**os.environ, "HOME": str(home.root), "PATH": os.environ["REAL_HOSTS"] + ":/usr/bin:/bin"}
    done = subprocess.run([*PWSH, command], input=payload, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def with_a_hook(home, script):
    home.write({f"{launcher.FOLDER}/{launcher.HOOK}": f"#!/bin/sh\n{script}\n"}).sh(f"chmod +x {launcher.FOLDER}/*")
    return home


def test_the_entry_hands_the_hook_its_arguments_and_every_byte_of_the_payload(tmp_path):
    home = with_a_hook(Folder(tmp_path / "a home"), 'echo "$@"; cat > "$HOME/payload"')
    payload = '{"content": "caf\u00e9"}\r\n\n'
    assert run_entry(home, payload.encode()) == b"claude project\n"
    assert home.read("payload") == payload


@pytest.mark.parametrize("script", [None, "echo oops >&2; exit 2"], ids=["missing", "failing"])
def test_the_entry_says_so_where_there_is_no_working_mneme(script, tmp_path):
    home = Folder(tmp_path / "home")
    reply = run_entry(with_a_hook(home, script) if script else home)
    assert "not installed" in json.loads(reply)["systemMessage"]


def test_a_turn_through_claude_codes_powershell_tool(project, tmp_path):
    home = Folder(tmp_path / "home")
    project.commit({"adrs/0002-pushes.md": adr("FORBID_COMMAND: git push --force", title="2. Pushes")})
    install("claude", project, home)
    commands = [
        "@'\nimport legacy_client\n'@ | Set-Content src/a.py",
        "git push -f; New-Item pushed",
        "'x = 1' | Out-File src/b.py",
        "'LEGACY_CLIENT' | ForEach-Object { $_.ToLower() } > src/c.py",
        "git add -A; if ($?) { git commit -qm x }",
    ]
    steps = [*(["tool", "PowerShell", {"command": command}] for command in commands), *[DONE] * 4]
    line = 'CLAUDE_CODE_USE_POWERSHELL_TOOL=1 POWERSHELL_TELEMETRY_OPTOUT=1 exec "$@" PowerShell'  # An allowed tool.
    turn = play("claude", project.root, steps, home.root, line=line)
    assert "ADR-0001" in turn.results[0]
    assert "ADR-0002" in turn.results[1]
    assert "src/c.py" in turn.results[4]
    assert project.sh("git status --porcelain").split() == ["??", "src/b.py", "??", "src/c.py"]
    assert turn.unused_replies < 3  # The turn was held.
