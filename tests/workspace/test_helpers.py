"""A job that is shared out gives what it would have given alone."""

import os
import sys
import time

import pytest

from mneme import limits
from mneme.workspace import helpers

RULE = "# No eval\n\n## Constraints\n\n- FORBID_CALL: eval\n- FORBID_LITERAL: legacy\n"


@pytest.fixture
def helpers_first(monkeypatch):
    """Any job is shared out, and the helpers finish it before this process starts. Gives how much each job got."""
    helped = []
    start = helpers.Job.start

    def start_and_wait(job, count):
        start(job, count)
        job.wait()
        if count:
            helped.append(len(job._finished))

    monkeypatch.setattr(helpers.Job, "start", start_and_wait)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    for name in ("ADRS_FOR_A_CORE", "REFORMATTED_FILES_FOR_A_CORE", "COMMITS_FOR_A_CORE"):
        monkeypatch.setattr(limits, name, 1)
    return helped


def test_results_come_in_order_from_the_helpers():
    with helpers.shared_out(abs, range(-5, 0), 2) as job:
        job.wait()
        assert list(job.results(lambda _item: "not by a helper")) == [5, 4, 3, 2, 1]


def test_what_a_helper_fails_at_is_done_here():
    with helpers.shared_out(int, ["1", "two", "3"], 1) as job:
        job.wait()
        assert list(job.results(str.upper)) == ["1", "TWO", 3]


def test_with_no_helper_to_be_had_all_is_done_here(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no such program")
    with helpers.shared_out(abs, [-1, -2], 1) as job:
        assert list(job.results()) == [1, 2]


def test_two_jobs_take_no_more_cores_than_there_are(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    with helpers.shared_out(time.sleep, [60], 1):
        assert helpers.cores_for(100, 1) == 2
    assert helpers.cores_for(100, 1) == 3


def test_decisions(folder, mneme, helpers_first):
    folder.commit({"adrs/0001-eval.md": RULE, "adrs/0002-empty.md": "", "a.py": "eval(x)\n"})
    outcome = mneme("check", "--all", "--json")
    assert helpers_first == [1]
    assert outcome.places == ["a.py:1"]
    assert "adrs/0002-empty.md" in str(outcome.json["errors"])


def test_a_formatters_run(folder, mneme, helpers_first):
    names = [f"m{number}.py" for number in range(limits.MANY_FILES)]
    folder.commit({"adrs/0001-eval.md": RULE} | dict.fromkeys(names, "legacy('a')\n"))
    folder.write(dict.fromkeys(names, 'legacy(\n    "a"\n)\n') | {"m3.py": "legacy('a')\nlegacy('b')\n"})
    assert mneme("check", "--base", "HEAD", "--json").places == ["m3.py:2"]
    assert helpers_first == [1]


@pytest.mark.parametrize("command", [["check", "--all"], ["report"], ["lint"], ["try", "--commits", "0"]], ids=str)
def test_an_audit(folder, mneme, helpers_first, monkeypatch, command):
    waived = "legacy  # mneme: allow ADR-0001 It goes next week.\n"
    folder.commit({"adrs/0001-eval.md": RULE, "a.py": "eval(x)\n", "b.py": waived, "c.ex": "eval(x)\n"})
    alone = mneme(*command).out
    monkeypatch.setattr(limits, "AUDITED_FILES_FOR_A_CORE", 1)
    assert mneme(*command).out == alone
    assert helpers_first == [1]


def test_a_trial(folder, mneme, helpers_first):
    folder.commit({".mneme/config.toml": "", "a.py": "x = 1\n"})
    folder.commit({"a.py": "x = eval('1')\n"})
    folder.commit({"b.py": "y = 2\n"})
    (rule,) = mneme("try", "FORBID_CALL: eval", "--json").json["rules"]
    assert helpers_first == [1]
    assert rule["commits_tried"] == 3
    assert [commit["findings"][0]["path"] for commit in rule["stopped"]] == ["a.py"]
