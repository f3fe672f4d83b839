"""Turning one call's verdicts into entries of a project's journal."""

from collections.abc import Iterable, Sequence

from mneme.gate.project import Project
from mneme.gate.storage.journal import Entry, Recorder, digest, journal_path
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report, Unevaluated

END_OF_TURN = "end of turn"  # In place of a tool's name.


class Records:
    def __init__(self, recorder: Recorder, project: Project, call_id: str, tool: str) -> None:
        self._recorder, self._project = recorder, project
        self._call, self._tool = digest(call_id), tool

    def blocked(self, findings: Sequence[Finding]) -> None:
        self._record(self._of_findings("blocked", findings))

    def not_blocked(self, report: Report, is_strict: bool, is_read_only: bool) -> None:
        entries = self._of_findings("waived", (waived.finding for waived in report.waived))
        entries += self._of_gaps(report.unevaluated)
        if not is_strict:  # A file's finding is recorded once it has landed.
            entries += self._of_findings("warned", (f for f in report.violations if f.path == COMMAND_PATH))
        has_findings = report.violations or report.needs_approval or report.policy_changes
        if not (entries or is_read_only or has_findings):
            entries.append(Entry(self._call, self._tool, "passed", path=next(iter(report.checked), None)))
        self._record(entries)

    def needs_person(self, outcome: str, report: Report) -> None:
        self._record(
            self._of_policy(outcome, report.policy_changes) + self._of_findings(outcome, report.needs_approval)
        )

    def found_afterwards(self, findings: Sequence[Finding], changes: Sequence[PolicyChange], is_strict: bool) -> None:
        entries = self._of_findings("caught" if is_strict else "warned", findings)
        self._record(entries + self._of_policy("weakened", changes))

    def unchecked(self, reason: str) -> None:
        self._record(self._of_gaps([Unevaluated(None, reason)]))

    def plain(self, outcome: str) -> None:
        self._record([Entry(self._call, self._tool, outcome)])

    def _record(self, entries: list[Entry]) -> None:
        if entries:
            self._recorder.record(journal_path(self._project), entries)

    def _of_findings(self, outcome: str, findings: Iterable[Finding]) -> list[Entry]:
        return [Entry(self._call, self._tool, outcome, f.decision.id, f.rule.kind, f.path, f.line) for f in findings]

    def _of_policy(self, outcome: str, changes: Iterable[PolicyChange]) -> list[Entry]:
        return [Entry(self._call, self._tool, outcome, c.decision_id, path=c.path, reason=c.kind) for c in changes]

    def _of_gaps(self, gaps: Iterable[Unevaluated]) -> list[Entry]:
        return [Entry(self._call, self._tool, "unevaluated", path=gap.path, reason=gap.reason) for gap in gaps]
