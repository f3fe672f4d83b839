"""ADRs as teams keep them: other markup, other languages, wrapped prose."""

# ruff: noqa: RUF001

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mneme.decisions import markup
from mneme.decisions.adrs.adr import read_adr
from tests.support.projects import adr


def read(text, name="0007-x.md"):
    loaded = read_adr(name, text)
    assert loaded.problems == ()
    return loaded.decisions[0]


RST = """\
.. _no-cache:

==================
7. Keep no cache
==================

:Date: 2026-01-05
:Status: Accepted

Decision
--------

Read from ``db`` each time, because `stale prices <https://example.invalid>`_ cost us. For example::

    * FORBID_LITERAL: an example

.. code-block:: yaml

   - FORBID_LITERAL: another

.. Status: Rejected

Constraints
-----------

* FORBID_DEPENDENCY: ``redis``
* FORBID_LITERAL:
    value: cache.get
    include_paths: [src/**]

.. code-block:: mneme
   :caption: More

   - FORBID_PATH: **/*.rdb

Consequences
------------

Slower.
"""
ASCIIDOC = """\
= 7. Keep no cache
:toc:
:adr-status: Accepted

// Status: Rejected
////
Status: Rejected
////

== Decision

Read from `db` each time, because link:https://example.invalid[stale prices] cost us. For example:

== Constraints

[source,yaml]
----
* FORBID_LITERAL: an example
----

* FORBID_DEPENDENCY: `+redis+`
* FORBID_LITERAL:
    value: cache.get
    include_paths: [src/**]

[source,mneme]
----
- FORBID_PATH: **/*.rdb
----

== Consequences

Slower.
"""


@pytest.mark.parametrize(("name", "text"), [("0007-x.rst", RST), ("0007-x.adoc", ASCIIDOC)])
def test_other_markup_gives_the_same_decision_with_true_lines(name, text):
    decision = read(text, name)
    assert (decision.id, decision.title, decision.status) == ("ADR-0007", "Keep no cache", "accepted")
    assert decision.why == "Read from `db` each time, because stale prices cost us."
    assert [rule.value for rule in decision.rules] == ["redis", "cache.get", "**/*.rdb"]
    assert all(rule.kind in text.split("\n")[rule.line - 1] for rule in decision.rules)
    assert (decision.guidance, read_adr(name, text).hints) == ((), ())


@pytest.mark.parametrize(
    ("suffix", "text", "status"),
    [
        ("rst", "T\n###\n\nStatus\n******\n\n**Rejected** *2020-01-01*", "rejected"),
        ("rst", "T\n===\n\nStatus\n======\n\n    Draft", "proposed"),
        (
            "rst",
            "T\n===\n\n.. list-table::\n   :widths: 25 75\n\n   * - Title\n     - T\n   * - Status\n     - Replaced\n",
            "superseded",
        ),
        (
            "rst",
            "T\n===\n\n+--------+----------+\n| Date   | 2020     |\n+--------+----------+\n| Status | Rejected |\n+--------+----------+\n",
            "rejected",
        ),
        ("rst", "T\n===\n\n======  ========\nDate    2020\nStatus  Rejected\n======  ========\n", "rejected"),
        ("rst", "T\n===\n\n.. note::\n\n   Status: Deprecated\n", "deprecated"),
        ("rst", "T\n===\n\n..\n   Status: Rejected\n", "accepted"),
        ("adoc", "= T\n\n== Status\n\n*Rejected*", "rejected"),
        ("adoc", "= T\n:status: draft\n\n== Status\n\n{status}", "proposed"),
        ("adoc", "= T\n\nStatus:: Rejected", "rejected"),
        ("adoc", "= T\n\n.Status\nRejected", "rejected"),
        ("adoc", '= T\n\n[cols="1,3"]\n|===\n|Date\n|2020\n\nh|Status\n|Rejected\n|===', "rejected"),
        ("adoc", "= T\n\n|===\n|Date |Status |Author\n\n|2020 |Proposed |us\n|===", "proposed"),
        ("adoc", "Title\n=====\n\nStatus\n------\nRejected", "rejected"),
        ("md", "# T\n\n##\u00a0Status\n\nRejected", "rejected"),
        ("md", "# T\n\n## Estado\n\nRechazado", "rejected"),
        ("md", "# T\n\n## Status\n\nAccepted\n\nOld wiki\nsuperseded by ADR-3.", "accepted"),
        ("md", "# T\n\n## Estado (Status)\n\nAceptada\n\nReemplazada por ADR-9", "superseded"),
        ("md", "# T\n\n* Situação: Rejeitada", "rejected"),
        ("md", "# T\n\n**Statut\u00a0:** Proposé", "proposed"),
        ("md", "# T\n\n## E\u0301tat\n\nRejete\u0301e", "rejected"),
        ("md", "# T\n\n## Status\n\nAngenommen am 3.1.2020", "accepted"),
        ("md", "# T\n\n| Stato | Rifiutata |\n|---|---|", "rejected"),
        ("md", "# T\n\n## Статус\n\nОтклонен", "rejected"),
        ("md", "# T\n\n状态\uff1a已接受", "accepted"),
        ("md", "# T\n\n## 状态\uff1a已废弃", "deprecated"),
        ("md", "# T\n\n## ステータス\n\n承認済み", "accepted"),
        ("md", "# T\n\n## ステータス\n\n承認待ち", "proposed"),
        ("md", "# T\n\n## 상태\n\n거부됨", "rejected"),
        ("md", "---\nestado: propuesto\n---\n# T", "proposed"),
        ("md", "---\nstate: Reviewing\n---\n# T", "proposed"),
        ("md", "---\nstate: draft\nstatus: accepted\n---\n# T", "accepted"),
        ("md", "# T\n\n## Status\n\nAccepted\n\nThe wiki page on this was\nsuperseded by this record.", "accepted"),
        ("md", "# T\n\n## Status\n\nAccepted\n\nThe first plan, from May, was\nrejected.", "accepted"),
        ("md", "# T\n\n## Status\n\nAccepted\nSuperseded by ADR-9", "superseded"),
        ("md", "# T\n\n## Status\n\naccepted 2020-01-01\ndeprecated 2021-01-01", "deprecated"),
    ],
)
def test_status(suffix, text, status):
    assert read(text, f"0007-x.{suffix}").status == status


def test_an_unknown_word_under_a_foreign_label_is_not_in_force():
    loaded = read_adr("a.md", "# T\n\n## Estado\n\nMadurando")
    assert (loaded.decisions[0].in_force, "'Madurando' is not known" in loaded.problems[0].message) == (False, True)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Architecture Decision Record (ADR)\n\n## Title\nUse uv\n\n## Status\nAccepted", "Use uv"),
        ("# ADR 7\n\n**Title:** Use uv", "Use uv"),
        ("## Título\n\nADR-7: Usar uv", "Usar uv"),
        ("# Use uv\n\n## Title\n\nEach page has one.", "Use uv"),
    ],
)
def test_title(text, title):
    assert read(text).title == title


@pytest.mark.parametrize(
    ("second", "text", "in_force"),
    [
        ("0002-b.rst", "B\n===\n\nStatus\n------\n\nAccepted\n\nSupersedes :doc:`0001-a`", ["ADR-0002"]),
        ("0002-b.adoc", "= B\n\n== Status\n\nAccepted\n\nSupersedes link:0001-a.md[1. A]", ["ADR-0002"]),
        ("0002-b.md", "# B\n\n## Estado\n\nAceptado\n\nReemplaza a [1. A](0001-a.md)", ["ADR-0002"]),
        (
            "0002-b.md",
            adr(status="Accepted\n\n## Notes\n\nThe wiki's advice was\nsuperseded by ADR-0001."),
            ["ADR-0001", "ADR-0002"],
        ),
    ],
)
def test_supersession(folder, mneme, second, text, in_force):
    folder.commit({"adr/0001-a.md": adr(), f"adr/{second}": text, "adr/index.rst": "Index\n=====\n"})
    assert [decision["id"] for decision in mneme("list", "--json").json] == in_force


def test_an_adr_in_other_markup_is_a_policy_file(folder, mneme):
    folder.commit({"adr/0007-x.rst": RST.replace("[src/**]", "['**']")})
    assert mneme("check", "--all", "--json").places == []
    folder.write({"adr/0007-x.rst": RST.replace("Accepted", "Deprecated")})
    assert [change["kind"] for change in mneme("check", "--json").json["policy_changes"]] == ["retired"]


@pytest.mark.parametrize(
    ("sections", "why"),
    [
        ("## Context\n\nWe met in May.\n\n## Decision\n\nUse SQLite.", "We met in May."),
        ("## Decision\n\nUse SQLite.", ""),
        ("## Context\n\nWe met.\n\n## Decision\n\nUse SQLite.\n\n## Rationale\n\nIt is one file.", "It is one file."),
        (
            f"## Decision\n\n{'We looked at many. ' * 20}We chose SQLite because it is one file.",
            "We chose SQLite because it is one file.",
        ),
        ("## Context\n\nThe old client has no timeouts.", "The old client has no timeouts."),
    ],
)
def test_the_why_is_a_reason_and_never_the_decision_alone(sections, why):
    assert read(f"# T\n\n{sections}").why == why


PIECES = [
    "\n",
    "\n\n",
    "====",
    "----",
    "|===",
    "| a ",
    ".. ",
    "code:: mneme",
    "list-table::",
    "   ",
    "* - ",
    "::",
    ":a: b",
    "+--+",
    "== ==",
    "x",
    "[mneme]",
    "```",
    "[cols=0]",
]


@given(st.sampled_from(["a.rst", "a.adoc"]), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_conversion_keeps_every_line_in_its_place(name, text):
    assert markup.as_markdown(name, text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "# T\n\n## Estado de la decisión\n\nRechazado"),
        ("md", "# T\n\n## Entscheidungsstatus\n\nAbgelehnt"),
        ("md", "# T\n\n## 当前状态\n\n已拒绝"),
        ("md", "# T\n\n| Fecha | Estado | Autor |\n|--|--|--|\n| 2020 | Rechazado | Ana |"),
        ("md", "---\nmetadata:\n  status: rejected\n---\n# T"),
        ("md", "# T\n\n## Status\n\n### Rejected"),
        ("md", "# T\n\n## Status\n\n```\nRejected\n```"),
        ("md", "# T\n\n![](https://example.invalid/badge/status-rejected-red)"),
        ("md", "# T\n\nStatus\n: Rejected"),
        ("md", "# T\n\n## Status\n\nAccepted | **Rejected** | Deprecated"),
        ("md", "# T\n\n## Status\n\nAccepted, then rejected in 2023"),
        ("md", "# [REJECTED] T"),
        ("md", "<h1>T</h1>\n\n<h2>Status</h2>\n\nRejected"),
        ("rst", "Title\n=====\n\nStatus\n   Rejected"),
        ("rst", "Title\n=====\n\n.. csv-table::\n\n   Status, Rejected\n   Date, 2020"),
        ("rst", "Title\n=====\n\nStatus\n------\n\n:bdg-danger:`Rejected`"),
        ("adoc", "= T\n:page-status: rejected"),
        ("adoc", "= T\n\n== Status\n\n[line-through]#Accepted# [.red]#Rejected#"),
    ],
)
def test_further_ways_to_say_rejected(suffix, text):
    assert read(text + "\n", f"0007-x.{suffix}").status == "rejected"


@pytest.mark.parametrize(
    "more",
    [
        "Superseded by: none",
        "- Superseded by: -",
        "This relies on ADR-0003\nsuperseded by ADR-0009.",
        "It builds on ADR-0003 (superseded by ADR-0009).",
        "### Rejected",
        "```\nRejected\n```",
    ],
)
def test_what_follows_a_status_and_does_not_change_it(more):
    decision = read(f"# T\n\n## Status\n\nAccepted\n\n{more}\n")
    assert (decision.status, decision.superseded_by) == ("accepted", ())


@pytest.mark.parametrize("lead", ["Supersedes ADR-0003,", "Amended by ADR-0003, later", "Builds on ADR-0003, and"])
def test_a_record_may_name_another_before_its_own_successor(lead):
    assert read(f"# T\n\n## Status\n\nAccepted. {lead} superseded by ADR-0009.\n").superseded_by == ("ADR-0009",)


def test_a_section_on_the_systems_state_does_not_outrank_the_status():
    assert read("# T\n\nStatus: accepted\n\n## State\n\nDraft orders stay in memory.\n").status == "accepted"


def test_rules_in_restructured_text_may_be_inside_a_list():
    text = "Title\n=====\n\nConstraints\n-----------\n\n- Keep:\n\n  .. code:: mneme\n\n     - FORBID_CALL: eval\n"
    assert [rule.value for rule in read(text, "0007-x.rst").rules] == ["eval"]


@pytest.mark.parametrize(
    "text", ["# Title: No cache", "---\ntitulo: No cache\n---", "# ADR template\n## Title\nNo cache"]
)
def test_further_ways_to_give_a_title(text):
    assert read(text + "\n").title == "No cache"
