"""Turning one call's verdicts into entries of a project's journal."""

from collections.abc import Iterable, Sequence

from mneme.gate.project import Project
from mneme.gate.storage.journal import Entry, Recorder, digest, journal_path
from mneme.model import Finding, PolicyChange, Report, Unevaluated

END_OF_TURN = "end of turn"  # In place of a tool's name.


class Records:
    def __init__(self, recorder: Recorder, project: Project, call_id: str, tool: str) -> None:
        self._recorder, self._project = recorder, project
        self._call, self._tool = digest(call_id), tool

    def blocked(self, findings: Sequence[Finding]) -> None:
        self.add(_of_findings("blocked", findings))

    def not_blocked(self, report: Report, is_read_only: bool) -> None:
        entries = _of_findings("waived", (waived.finding for waived in report.waived))
        entries += _of_gaps(report.unevaluated)
        # Only warn mode lets a violation through. One in a file is recorded once it has landed.
        entries += _of_findings("warned", (f for f in report.violations if not f.is_in_a_file))
        has_findings = report.violations or report.needs_approval or report.policy_changes
        if not (entries or is_read_only or has_findings):
            entries.append(Entry("", "", "passed", path=next(iter(report.checked), None)))
        self.add(entries)

    def needs_person(self, outcome: str, report: Report) -> None:
        self.add(entries_for(report, outcome))

    def found_afterwards(self, findings: Sequence[Finding], changes: Sequence[PolicyChange], is_strict: bool) -> None:
        entries = _of_findings("caught" if is_strict else "warned", findings)
        self.add(entries + _of_policy("weakened", changes))

    def unchecked(self, reason: str) -> None:
        self.add(_of_gaps([Unevaluated(None, reason)]))

    def plain(self, outcome: str) -> None:
        self.add([Entry("", "", outcome)])

    def add(self, entries: Sequence[Entry]) -> None:
        if entries:
            stamped = [entry._replace(call=self._call, tool=self._tool) for entry in entries]
            self._recorder.record(journal_path(self._project), stamped)


def entries_for(report: Report, outcome: str) -> list[Entry]:
    """They have no call yet."""
    return _of_policy(outcome, report.policy_changes) + _of_findings(outcome, report.findings)


def _of_findings(outcome: str, findings: Iterable[Finding]) -> list[Entry]:
    return [Entry("", "", outcome, f.decision.id, f.rule.kind, f.path, f.line) for f in findings]


def _of_policy(outcome: str, changes: Iterable[PolicyChange]) -> list[Entry]:
    return [Entry("", "", outcome, c.decision_id, path=c.path, reason=c.kind) for c in changes]


def _of_gaps(gaps: Iterable[Unevaluated]) -> list[Entry]:
    return [Entry("", "", "unevaluated", path=gap.path, reason=gap.reason) for gap in gaps]
