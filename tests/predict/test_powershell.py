"""PowerShell's commands, and the rules on them. `tests/hosts/real/powershell.py` compares the writes with real ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.predict.shell import predict_command, predict_powershell
from tests.hosts.sessions import Claude
from tests.predict.powershell_cases import COMMANDS, DOUBTFUL, EXACT
from tests.support.projects import adr

RULES = adr(
    "FORBID_COMMAND: git push --force",
    "FORBID_COMMAND: rm -rf",
    "FORBID_DEPENDENCY: left-pad",
    "FORBID_READ: .env",
    title="2. Habits",
)


def commands_of(prediction):
    return [" ".join(command.words) for command in prediction.commands]


@pytest.mark.parametrize(("command", "expected"), COMMANDS.items(), ids=list(COMMANDS))
def test_the_commands_are_listed(command, expected, folder):
    assert commands_of(predict_powershell(command, str(folder.root), str(folder.root))) == expected


def test_powershell_is_followed_when_bash_starts_it(folder):
    prediction = predict_command("pwsh -NoProfile -c 'Set-Content n x -NoNewline'", str(folder.root), "/")
    assert [change.after for change in prediction.changes] == ["x"]


@pytest.mark.parametrize(
    ("command", "is_guarded"),
    [
        ("pytest && git push", True),
        ("pytest; if ($?) { git push }", True),
        ("pytest; if ($LASTEXITCODE -ne 0) { exit 1 }; git push", True),
        ("pytest; git push", False),
        ("pytest || git push", False),
    ],
)
def test_a_command_may_wait_for_anothers_success(command, is_guarded, folder):
    first, *_, last = predict_powershell(command, str(folder.root), "/").commands
    assert (first.position in last.guarded_by) == is_guarded


def test_a_look_around_writes_nothing(folder):
    command = "Get-ChildItem -Recurse | ? { $_.Length -gt 1 } | % { $_.Name.ToUpper() }; Test-Path a; git status"
    assert predict_powershell(command, str(folder.root), "/").read_only


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("Set-Content src\\a.py 'import legacy_client'", "deny"),
        ("Add-Content src/app.py @'\nimport legacy_client\n'@", "deny"),
        ("Set-Content docs.txt 'import legacy_client'", "allow"),
        ("Move-Item src/debt.py src/moved.py", "allow"),
        ("git.exe push -f origin main", "deny"),
        ("Remove-Item build -Recurse -Force", "deny"),
        ("Remove-Item src/debt.py", "allow"),
        ("npm install left-pad", "deny"),
        ("Get-Content .env", "deny"),
        ("Select-String KEY .env", "deny"),
        ("Write-Host 'git push --force'", "allow"),
    ],
)
def test_a_call_of_the_powershell_tool_is_judged(command, action, project):
    session = Claude(project.commit({"adrs/0002-habits.md": RULES, ".env": "KEY=1\n", "package.json": "{}"}).root)
    session.prompt()
    assert session.before(session.call("PowerShell", {"command": command})).action == action


PIECES = sorted({piece for command in [*EXACT, *DOUBTFUL, *COMMANDS] for piece in command.split(" ")})


@given(st.lists(st.sampled_from([*PIECES, *"\n;|&(){}[]'\"`$@,#=>\0"]), max_size=10), st.sampled_from([" ", ""]))
def test_any_text_gets_a_prediction(tmp_path_factory, pieces, separator):
    root = str(tmp_path_factory.getbasetemp())
    command = separator.join(pieces)
    assert predict_powershell(command, root, root).sent == command
