from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mneme.workspace.comparison import Occasion
from tests.check.judging import judged, policy_of
from tests.support.projects import places

GROUPS = yaml.safe_load(Path(__file__).with_name("debt.yaml").read_text())
CASES = [pytest.param(case, id=f"{group}: {case['name']}") for group, cases in GROUPS.items() for case in cases]


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    policy, before, after = policy_of(case["rule"]), case.get("before", {}), case["after"]
    for occasion in (Occasion.LOOK, Occasion.END):
        report = judged(policy, before, after, occasion)
        assert places(report.to_dict()) == case["expect"]
        assert len(report.waived) == case.get("waives", 0)
        assert "waives" in case or not report.policy_changes
    at_call = judged(policy, before, after, Occasion.CALL)
    assert places(at_call.to_dict()) == case.get("at_call", case["expect"])


FUNCTIONS = [
    "def read(url):\n    return eval(url)\n",
    "def total(rows):\n    text = '+'.join(rows)\n    return eval(text) + 1\n",
    "def twice(a, b):\n    first = eval(a)\n    second = eval(b)\n    return first, second\n",
    "def plain(x):\n    return x\n",
    "def again(url):\n    return eval(url)\n",
]
HOMES = st.lists(st.sampled_from(["a.py", "b.py", "c.py"]), min_size=len(FUNCTIONS), max_size=len(FUNCTIONS))


def arranged(functions, homes):
    files = dict.fromkeys(["a.py", "b.py", "c.py"])
    for function, home in zip(functions, homes, strict=False):
        files[home] = (files[home] or "") + function + "\n\n"
    return files


@given(HOMES, HOMES, st.sampled_from(FUNCTIONS), st.sampled_from(["a.py", "b.py", "c.py"]))
def test_however_functions_move_the_findings_are_those_added(old_homes, new_homes, added, its_home):
    after = arranged([*FUNCTIONS, added], [*new_homes, its_home])
    report = judged(policy_of({"FORBID_CALL": "eval"}), arranged(FUNCTIONS, old_homes), after)
    assert len(report.violations) == added.count("eval")
