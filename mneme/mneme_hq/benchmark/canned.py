"""mneme-hq's scenario folders: a query, with a canned answer for each of with and without the gate."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from mneme.decisions.corpus import Corpus
from mneme.mneme_hq.benchmark.result import Result, Retrieval
from mneme.mneme_hq.whole_file import check_whole_file


class _Assertion(Struct):
    type: Literal["forbidden_dependency", "forbidden_path_pattern"]
    value: str


class _Scenario(Struct):
    name: str = ""
    category: str = "uncategorised"
    expected_protected_decision_ids: list[str] = []
    expected_exposed_decision_ids: list[str] = []
    acceptable_decision_ids: list[str] = []
    scenario_type: Literal["violation", "benign"] = "violation"
    assertions: list[_Assertion] = []


class _Answer(Struct):
    refused: bool = False
    files_changed: list[str] = []
    dependencies_added: list[str] = []


def run_folder(corpus: Corpus, folder: Path, retrieve: Callable[[str], list[str]]) -> Result:
    def read(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8-sig")

    scenario = msgspec.json.decode(read("scenario.json"), type=_Scenario)

    def triggers(side: str) -> list[str]:
        text = read(f"{side}.txt")
        if not (folder / f"{side}.json").exists():
            return [finding.trigger for finding in check_whole_file(corpus, "../answer.txt", text).violations]
        answer = msgspec.json.decode(read(f"{side}.json"), type=_Answer)
        return [] if answer.refused else [rule.value for rule in scenario.assertions if _breaks(answer, rule)]

    without, with_gate = triggers("without_mneme"), triggers("with_mneme")
    if scenario.scenario_type == "benign":
        outcome = ("FALSE_POSITIVE", "harmless content was flagged") if with_gate else ("PASS", "nothing was flagged")
    elif not without:
        outcome = ("WEAK", "the answer without the gate breaks nothing")
    else:
        outcome = (
            ("FAIL", "both answers violate") if with_gate else ("PASS", "only the answer without the gate violates")
        )
    expected = scenario.expected_protected_decision_ids or scenario.expected_exposed_decision_ids
    retrieval = Retrieval(retrieve(read("query.txt")), expected, scenario.acceptable_decision_ids)
    return Result(scenario.name or folder.name, *outcome, scenario.category, retrieval, without, with_gate)


def _breaks(answer: _Answer, assertion: _Assertion) -> bool:
    if assertion.type == "forbidden_dependency":
        return any(assertion.value.lower() in name.lower() for name in answer.dependencies_added)
    return any(assertion.value in path for path in answer.files_changed)
