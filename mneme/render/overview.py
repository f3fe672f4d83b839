"""The state of a project's decisions, as values that a report is written from."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mneme.check.linting.coverage import Coverage
from mneme.check.waivers import waivers_in
from mneme.decisions.corpus import Corpus
from mneme.languages.source import Source
from mneme.model import Decision, Finding, Report, Rule
from mneme.render.diagram import mermaid
from mneme.workspace.tree import Tree


class Excuse(NamedTuple):
    """A waiver in the code."""

    path: str
    line: int
    until: str | None
    reason: str
    flaw: str = ""  # Why it waives nothing, as when it has expired.


class Standing(NamedTuple):
    """How one decision stands."""

    decision: Decision
    coverage: list[Coverage]
    debt: list[Finding]
    waivers: list[Excuse]
    stops: dict[str, int]  # For each outcome of the gate, how many calls had it.
    diagrams: list[str]

    @property
    def is_enforced(self) -> bool:
        return any(not entry.is_blind for entry in self.coverage)

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.decision.to_dict(),
            "enforced": self.is_enforced,
            "unreadable_files": len({path for entry in self.coverage for path in entry.unreadable}),
            "debt": [finding.to_dict() for finding in self.debt],
            "waivers": [waiver._asdict() for waiver in self.waivers],
            **self.stops,
            "diagrams": self.diagrams,
        }


def standings(
    corpus: Corpus, tree: Tree, covered: Sequence[Coverage], audit: Report, stops: Mapping[str, Mapping[str, int]]
) -> list[Standing]:
    """`stops` has, for each outcome, the number of calls by decision."""
    found = []
    for decision in corpus.decisions:
        debt = [finding for finding in audit.findings if _is_of(finding, decision)]
        found.append(
            Standing(
                decision,
                [entry for entry in covered if entry.decision is decision],
                debt,
                _waivers(decision, audit, debt, tree),
                {outcome: calls.get(decision.id, 0) for outcome, calls in stops.items()},
                diagrams(decision.rules, debt, tree) if decision.in_force else [],
            )
        )
    return found


def _is_of(finding: Finding, decision: Decision) -> bool:
    """A finding that another process made holds a copy of its decision."""
    return finding.decision.id == decision.id and finding.decision.path == decision.path


def diagrams(rules: Sequence[Rule], findings: Sequence[Finding], tree: Tree) -> list[str]:
    drawn = (mermaid(rule, [finding for finding in findings if finding.rule == rule], tree) for rule in rules)
    return [diagram for diagram in drawn if diagram]


def _waivers(decision: Decision, audit: Report, debt: Sequence[Finding], tree: Tree) -> list[Excuse]:
    """Those that excuse something, and then those that would if they had not lapsed."""
    found = [Excuse(w.finding.path, w.line, w.until, w.reason) for w in audit.waived if _is_of(w.finding, decision)]
    for path in dict.fromkeys(finding.path for finding in debt):
        for waiver in waivers_in(Source(path, tree.text(path) or "")):
            if waiver.flaw and waiver.is_for(decision.id):
                found.append(Excuse(path, waiver.line, waiver.until, waiver.reason, waiver.flaw))
    return list(dict.fromkeys(found))
