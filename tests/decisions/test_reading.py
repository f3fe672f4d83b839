import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.decisions.adrs.adr import read_adr
from mneme.decisions.adrs.names import is_decision_name
from mneme.decisions.config import read_config
from mneme.errors import MnemeError
from tests.support.projects import SCOPED_RULE, adr


def read(text, name="0007-x.md"):
    (decision,) = read_adr(name, text).decisions
    return decision


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# T\n\nProse.", "accepted"),
        ("---\nStatus: On Hold\n---\n# T", "proposed"),
        ("---\n# status: rejected\n---\n# T", "accepted"),
        ("# T\n\n## STATUS\n\n**Approved** by the board", "accepted"),
        ("# T\n\n### Status\n\n\u274c Rejected", "rejected"),
        ("# T\n## Status: Draft", "proposed"),
        ("T\n=\n\nStatus\n------\nReverted in May", "deprecated"),
        ("# T\n\n* Date: 2020\n* Status: superseded by [x](0009-x.md) <!-- optional -->", "superseded"),
        ("# T\n\nDate: 2020\n**Status:** pending\n", "proposed"),
        ("# T\n\n**Status**: Deprecated", "deprecated"),
        ("# T\n\n**Date:** 2020 | **Status:** Draft", "proposed"),
        ("# T\n\n| Field | Value |\n|---|---|\n| **Status** | Rejected |", "rejected"),
        ("# T\n\n| Date | Status | By |\n|---|---|---|\n| 2020 | Proposed | us |", "proposed"),
        ("# T\n\n| Status | Date |\n|---|---|\n| Proposed | 2020 |", "proposed"),
        ("# T\n\n| Status | Draft |\n|---|---|\n| Date | 2020 |", "proposed"),
        ("# T\n\n## Status\n\nPartly superseded by ADR-9", "accepted"),
        ("# T\n\n## Status\n\nSuperseded in part by ADR-9", "accepted"),
        ("# T\n\n## Status\n\nAmended by ADR-9", "accepted"),
        ("# T\n\n## Status\n\n~~Accepted~~ Superceded by ADR-9", "superseded"),
        ("# T\n\n## Status\n\n- 2020-01-01 Proposed\n- 2020-02-01 Accepted", "accepted"),
        ("# T\n\n## Status\n\nAccepted, after the other was rejected", "accepted"),
        ("# T\n\n```\nStatus: rejected\n```\n<!--\n## Status\nRejected\n-->", "accepted"),
        ("# T\n\n## Status\n\n- Proposed: 3 March 2020\n- Accepted: 9 March 2020", "accepted"),
        ("# T\n\n## Status\n\n- Deprecated on 2021-01-01 by us\n- Accepted on 2020-01-01", "deprecated"),
        ("# T\n\n## Status\n\nProposed \u2192 Accepted", "accepted"),
        ("# T\n\n## Status\n\n- [x] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("# T\n\n## Status\n\n| Date | Status |\n|---|---|\n| 2020 | Proposed |\n| 2021 | Rejected |", "rejected"),
        ("# T\n\n## Status\n\nSuperseded by ADR-2 for the caching section only", "accepted"),
        ("# T\n\n## Status\n\nDeprecated\n\nAmended by ADR-3", "deprecated"),
        ("# T\n\n## Overview\n\n| Service | Status |\n|---|---|\n| billing | deprecated |", "accepted"),
        ("# T\n\n## Summary\n\n### Status\n\nRejected", "rejected"),
        ("# T\n\n## Current status\n\nWe run three servers.", "accepted"),
        ("# T\n\n## Status\n\n> [!NOTE]\n> This ADR was rejected.", "rejected"),
        ("# T\n\n## Status\n\nUpdated 2020-01-01\n\n3 March 2020: Rejected", "rejected"),
        ("# T\n\n## Summary\n\n- status: the HTTP code", "accepted"),
        ("# T\n\n**State:** Draft", "proposed"),
        ("# T\n\nDate: 2020-01-01, Status: Rejected", "rejected"),
        ("# T\n\n<table><tr><th>Status</th><td>Rejected</td></tr></table>", "rejected"),
        ("# T\n\n## Decision\n\nx\n\n---\n\n<b>Status:</b> Rejected", "rejected"),
        ('+++\nstatus = "draft"\n+++\n# T', "proposed"),
        ("---\ndeciders: @ann\nstatus: rejected\n---\n# T", "rejected"),
        ("# T\n\n## Options\n\n### A\n\nStatus: rejected", "accepted"),
    ],
)
def test_status(text, status):
    assert (read(text).status, read_adr("0007-x.md", text).problems) == (status, ())


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("0007-x.md", "# 7. Use X", ("ADR-0007", "Use X")),
        ("0007-x.md", "# 12. Use X", ("ADR-0007", "Use X")),
        ("0007-x.md", "# 12 factor apps", ("ADR-0007", "12 factor apps")),
        ("ADR-001-x.md", "# ADR 001 \u2014 Use X", ("ADR-001", "Use X")),
        ("adr006-x.md", "---\ntitle: 'ADR006: Use X'\n---\ntext", ("ADR-006", "Use X")),
        ("x.md", "---\nid: RFC-12\n---\n# [RFC-12] Use X", ("RFC-12", "Use X")),
        ("20200924-use-x.md", "# Use X", ("20200924-use-x", "Use X")),
        ("0001-x.md", "# 1. 0001-Use X", ("ADR-0001", "Use X")),
        ("0003-x.md", "# 3-tier design", ("ADR-0003", "3-tier design")),
        ("0001-x/README.md", "# Title\n\nUse X", ("ADR-0001", "Use X")),
        ("0003-use-x.md", "## Context\n\ntext", ("ADR-0003", "use x")),
    ],
)
def test_id_and_title(name, text, expected):
    assert (read(text, name).id, read(text, name).title) == expected


def test_templates_and_indexes_are_not_decisions():
    others = (
        "README.md index.md template.md adr-template-bare.md 0000-template.md ADR-000-template.md NNNN-title.md a.txt"
    )
    assert not any(map(is_decision_name, others.split()))
    assert all(
        map(is_decision_name, ["0005-email-template.md", "0006-search-index.md", "use-x.MD", "0000-use-madr.md"])
    )


@pytest.mark.parametrize(
    ("first", "second", "in_force"),
    [
        ("Accepted", "Accepted\n\nSupersedes [1. A](0001-a.md)", ["ADR-0002"]),
        ("Accepted", "Accepted, supersedes ADR 1", ["ADR-0002"]),
        ("Accepted\n\nSuperseded by ADR-0002", "Accepted", ["ADR-0002"]),
        ("Accepted", "Accepted - this supersedes\n[A](0001-a.md)", ["ADR-0002"]),
        ("Accepted", "Accepted\n\nSupersedes:\n\n- ADR-1", ["ADR-0002"]),
        ("Accepted", "Accepted\n\n## Supersedes\n\n- [A](0001-a.md)", ["ADR-0002"]),
        ("Accepted\n\n## Notes\n\n> This ADR has been superseded by [B](0002-b.md)", "Accepted", ["ADR-0002"]),
        ("Accepted", "Accepted\n\n## Notes\n\n- Replaces 1 of the queues, and replaces 1 VM", ["ADR-0001", "ADR-0002"]),
        ("Accepted\n\n## Notes\n\nSee the old plan (superseded by ADR-2).", "Accepted", ["ADR-0001", "ADR-0002"]),
        ("Accepted", "Accepted\n\nSupersedes ADR-0001 (the retry part)", ["ADR-0001", "ADR-0002"]),
        ("Accepted", "Proposed\n\nSupersedes ADR-0001", ["ADR-0001"]),
        ("Accepted", "Accepted\n\nPartially supersedes ADR-0001", ["ADR-0001", "ADR-0002"]),
        ("Accepted", "Accepted\n\nSupersedes ADR-0001 in part", ["ADR-0001", "ADR-0002"]),
        ("Accepted\n\nSupersedes ADR-2", "Accepted\n\nSupersedes ADR-1", ["ADR-0001", "ADR-0002"]),
    ],
)
def test_supersession(folder, mneme, first, second, in_force):
    folder.commit({"doc/adr/0001-a.md": adr(status=first), "doc/adr/0002-b.md": adr(status=second)})
    assert [decision["id"] for decision in mneme("list", "--json").json] == in_force


@pytest.mark.parametrize(
    ("rule", "line", "words"),
    [
        ("FORBID_LITTERAL: x", 13, "Did you mean FORBID_LITERAL?"),
        ("FORBID_IMPORT: x", 13, "not a kind of rule"),
        ("FORBID_LITERAL x", 13, "no colon"),
        ("FORBID_LITERAL:", 13, "no value"),
        ("FORBID_LITERAL:\n    value: x\n    include_path: [a]", 15, "Did you mean include_paths?"),
        ("FORBID_LITERAL:\n    value: x\n    severity: wran", 15, "Did you mean warn?"),
        ("FORBID_LITERAL:\n    value: x\n    include_paths: [src/]", 15, "src/**"),
        ("FORBID_LITERAL:\n    value: x\n    include_paths: [**/a]", 15, "quotes"),
        ("FORBID_LITERAL:\n    value: x\n    value: y", 15, "twice"),
        ("FORBID_PATTERN: (?<=a)b", 13, "RE2"),
        ("FORBID_SYNTAX:\n    language: python\n    value: (nonsense) @match", 13, "query is not valid"),
    ],
)
def test_a_bad_rule_has_a_place_and_a_remedy(rule, line, words):
    loaded = read_adr("a.md", adr(rule, "FORBID_LITERAL: fine"))
    (problem,) = loaded.problems
    assert (problem.is_error, problem.line, loaded.decisions[0].rules) == (True, line, ())
    assert words in str(problem)


def test_prose_and_examples_are_not_rules():
    text = adr("NOTE: be kind", "Read-only: the replica", "REQUIRE_PATH: docs/**", "Forbid nothing: really")
    text += "\n```\n- FORBID_LITERAL: a\n```\n\n<!--\n- FORBID_LITERAL: b\n-->\n"
    assert (read(text).rules, len(read(text).guidance), read_adr("a.md", text).problems) == ((), 4, ())


def test_a_rule_in_the_wrong_place_is_pointed_out():
    (problem,) = read_adr("a.md", "# T\n\n## Decision\n\n- FORBID_LITERAL: x\n").problems
    assert (problem.is_error, problem.line) == (False, 5)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "trailing space": lambda text: text.replace("\n", " \n"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "case": lambda text: text.replace("FORBID_LITERAL", "forbid_literal").replace("Constraints", "CONSTRAINTS"),
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them(folder, mneme, saved):
    files = {"x/1.md": "---\nid: X-1\n---\n" + adr(SCOPED_RULE), ".mneme/config.toml": 'adr_dirs = ["x"]\n'}
    files[".mneme/project_memory.json"] = json.dumps({"decisions": [{"id": "m", "decision": "M"}]}, indent=4)
    folder.write(files)
    clean = mneme("list", "--json")
    folder.write({name: saved(text) for name, text in files.items()})
    assert mneme("list", "--json") == clean
    assert [len(decision["rules"]) for decision in clean.json] == [1, 0]


BOMB = (
    "---\na: &a [x, x]\n"
    + "".join(f"{chr(98 + n)}: &{chr(98 + n)} [*{chr(97 + n)}, *{chr(97 + n)}]\n" for n in range(24))
    + "---\n"
)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("adrs/0002-x.md", BOMB, "0002-x.md:3: YAML aliases"),
        ("adrs/0002-x.md", "---\nid: ADR-2\nstat", "never closed"),
        ("adrs/0002-x.md", "", "empty"),
        ("adrs/0002-x.md", b"# T\n\ncaf\xe9", "0002-x.md:3: the file is not UTF-8"),
        ("adrs/0002-x.md", "# T".encode("utf-16"), "UTF-8"),
        (".mneme/project_memory.json", '{"meta": {},\n}', "project_memory.json:2"),
        (".mneme/project_memory.json", '{"decisions": [{"id": 1}]}', "decisions[0].id"),
        (".mneme/config.toml", '\nmdoe = "warn"', "config.toml:2: there is no setting 'mdoe' here. Did you mean mode?"),
        (".mneme/config.toml", "mode = warn", "config.toml:1"),
        (".mneme/config.toml", 'adr_dirs = ["gone"]', "no folder gone"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_fails_the_check_and_leaves_the_others_in_force(project, mneme, name, content, words):
    project.write({name: content, "src/n.py": "legacy_client"})
    outcome = mneme("check", "--json")
    assert (outcome.code, outcome.places) == (3, ["src/n.py:1"])
    assert words in outcome.err


def test_shared_decisions_have_a_namespace(project, mneme):
    config = 'adr_dirs = [{path = "../common", namespace = "org"}, "../platform/docs/adr"]'
    project.write({"../common/0001-a.md": adr("FORBID_LITERAL: x"), "../platform/docs/adr/0001-b.md": adr()})
    project.write({".mneme/config.toml": config, "a.py": "x\nx  # mneme: allow org/ADR-0001 why\n"})
    assert [decision["id"] for decision in mneme("list", "--json").json] == [
        "org/ADR-0001",
        "platform/ADR-0001",
        "ADR-0001",
    ]
    assert mneme("check", "--json").places == ["a.py:1"]


def test_an_adr_with_a_folder_to_itself(folder, mneme):
    folder.commit(
        dict.fromkeys(["adr/0001-a/README.md", "adr/0001-a/notes.md", "adr/README.md", "adr/AGENTS.md"], adr())
    )
    assert [decision["path"] for decision in mneme("list", "--json").json] == ["adr/0001-a/README.md"]


def test_adr_dir_file(folder, mneme):
    folder.commit({".adr-dir": "notes/arch\r\n", "notes/arch/ui/0001-a.md": adr()})
    assert [decision["path"] for decision in mneme("list", "--json").json] == ["notes/arch/ui/0001-a.md"]


PIECES = [
    "---\n",
    "# ",
    "## Constraints\n",
    "## Status\n",
    "- FORBID_LITERAL:",
    "- FORBID_PATTERN: ",
    "    value: ",
    "\n",
    "status: ",
    "id: ",
    "Supersedes ",
    "| Status |",
    "|---|\n",
    "[",
    "]",
    "{",
    "}",
    ": ",
    "`",
    "<!--",
    "*a",
    "(",
    "1",
    "x",
    "\t",
    "    examples: ",
    "? ",
    "tags: ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_loads_or_says_why_not(text):
    loaded = read_adr("0001-a.md", text)
    assert loaded.decisions or loaded.problems[0].remedy


@given(
    st.lists(
        st.sampled_from(
            ["mode", "adr_dirs", "context", "max_chars", "path", " = ", "[", "]", "{", "}", '"a"', "1", "\n", "."]
        )
    )
)
def test_any_configuration_loads_or_says_why_not(pieces):
    with suppress(MnemeError):
        assert read_config("".join(pieces)).mode == "strict"
