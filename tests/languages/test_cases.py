"""Each case in cases/ is one rule, the project's `files`, and the files that a change `writes`.

`finds` and `unread` are the places of the findings, and the files that are reported as unevaluated.
"""

from pathlib import Path

import pytest
import yaml

from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, FileChange, Status
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree

CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for case in yaml.safe_load(file.read_text(encoding="utf-8"))
]


def rule_of(case):
    kind, written = ("FORBID_CALL", case["call"]) if "call" in case else ("FORBID_DEPENDENCY", case.get("forbid"))
    if "text" in case:
        kind, written = "FORBID_PATTERN", case["text"]
    if "code" in case:
        kind, written = "FORBID_CODE", dict(zip(("language", "value"), case["code"], strict=True))
    if "rule" in case:
        ((kind, written),) = case["rule"].items()
    return build_rule(kind, Fields(written if isinstance(written, dict) else {"value": written}))


def outcome(case, rules, saved_as=lambda text: text):
    files = {path: saved_as(text) for path, text in case.get("files", {}).items()}
    changes = [FileChange(path, files.get(path), saved_as(text)) for path, text in case["writes"].items()]
    corpus = Corpus("/", decisions=(Decision("ADR-1", "t", Status.ACCEPTED, "adrs/1.md", tuple(rules)),))
    report = judge(corpus, Comparison.of_changes(EmptyTree("/").with_pending(files), changes, Occasion.END))
    places = [f"{finding.path}:{finding.line}" for finding in report.violations]
    return sorted(places), sorted({gap.path for gap in report.unevaluated})


def expected(case):
    return sorted(case["finds"]), sorted(case.get("unread", []))


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert outcome(case, [rule_of(case)]) == expected(case)


@pytest.mark.parametrize("case", CASES)
def test_case_saved_on_windows(case):
    assert outcome(case, [rule_of(case)], lambda text: "\ufeff" + text.replace("\n", "\r\n")) == expected(case)


@pytest.mark.parametrize("case", CASES)
def test_case_among_enough_rules_to_be_screened(case):
    others = [rule_of({kind: f"unused{n}"}) for n in range(40) for kind in ("call", "forbid") if kind in case]
    assert outcome(case, [*others, rule_of(case)]) == expected(case)
