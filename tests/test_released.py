"""What release 4bd97a5 offered to programs keeps working. The data file holds what that release itself printed."""

import json
import re

import pytest

from mneme import DecisionRetriever, FileChange, Gate, MnemeError
from tests.support.projects import REPOSITORY

RELEASE = json.loads((REPOSITORY / "tests/data/release-4bd97a5.json").read_text())


@pytest.fixture
def released(folder):
    return folder.commit(RELEASE["committed"]).write(RELEASE["changed"])


def assert_holds(now, then, place="the output"):
    """Keys may have been added since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place} has lost {key}"
            assert_holds(now[key], value, f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, (item, old_item) in enumerate(zip(now, then, strict=True)):
            assert_holds(item, old_item, f"{place}[{index}]")
    else:
        assert now == then, place


@pytest.mark.parametrize("run", RELEASE["runs"], ids=lambda run: " ".join(run["args"]))
def test_a_command_gives_the_same_json_and_exit_code(released, mneme, run):
    outcome = mneme(*run["args"])
    assert outcome.code == run["code"]
    assert_holds(outcome.json, run["json"])


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_every_flag_is_still_there(mneme, capsys, command):
    with pytest.raises(SystemExit):
        mneme(command, "--help")
    assert set(RELEASE["flags"][command]) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))


def test_the_library(released, tmp_path):
    gate = Gate.open(released.root)
    assert "[ADR-0001]" in gate.context("use the HTTP gateway")
    moved = FileChange("src/b.py", "import requests\n", "import requests\n", moved_from="src/debt.py")
    reports = [
        gate.check_changes([change])
        for change in (FileChange("src/a.py", before=None, after="import requests\n"), moved)
    ]
    assert [report.verdict for report in reports] == ["FAIL", "PASS"]
    assert gate.check_command("echo import requests > a.py", cwd="src").to_dict()["verdict"] == "FAIL"
    (hit,) = DecisionRetriever(gate.decisions).retrieve("gateway")
    assert (hit.decision.id, hit.score > 0) == ("ADR-0001", True)
    with pytest.raises(MnemeError):
        Gate.open(tmp_path / "absent")
