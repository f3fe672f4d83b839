"""Turning one conversation's verdicts into journal events."""

from collections.abc import Iterable
from typing import NamedTuple

from mneme.gate.journal import Event, Recorder, digest, journal_path
from mneme.gate.news import News
from mneme.gate.project import Project
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report, Unevaluated


class Call(NamedTuple):
    id: str
    tool: str
    agent: str  # Who reads the result. Empty for a call from a script, whose result no model sees.
    cwd: str


class Ledger:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._news: dict[str, News] = {}

    def foreseen(self, project: Project, call: Call, report: Report, strict: bool, read_only: bool) -> None:
        # In warn mode, a file's finding is recorded once it has landed.
        findings = [finding for finding in report.violations if strict or finding.path == COMMAND_PATH]
        events = _of_findings(call, "blocked" if strict else "warned", findings)
        if not (strict and findings):
            events += _of_findings(call, "waived", (waived.finding for waived in report.waived))
            events += _of_policy(call, "approval_asked", report.policy_changes if strict else ())
            events += _of_gaps(call, report.unevaluated)
        if not (events or read_only or report.violations):
            events.append(Event(digest(call.id), call.tool, "passed", path=next(iter(report.checked), None)))
        self._record(project, events)

    def seen(self, project: Project, call: Call, report: Report, strict: bool) -> None:
        findings, lost = self._news.setdefault(project.root, News()).among(report.violations, report.policy_changes)
        events = _of_findings(call, "caught" if strict else "warned", findings)
        self._record(project, events + _of_policy(call, "weakened", lost))

    def unchecked(self, project: Project, call: Call, reason: str) -> None:
        self._record(project, _of_gaps(call, [Unevaluated(None, reason)]))

    def consulted(self, project: Project, call: Call) -> None:
        self._record(project, [Event(digest(call.id), call.tool, "consulted")])

    def failure(self, project: Project) -> str:
        """Why the journal could not be written, or ""."""
        self._recorder.flush(0.25)
        cause = self._recorder.failures.get(path := journal_path(project))
        return f"calls were checked, but {path} could not be written ({cause}). Free or mend it." if cause else ""

    def _record(self, project: Project, events: list[Event]) -> None:
        if events:
            self._recorder.record(journal_path(project), events)


def _of_findings(call: Call, outcome: str, findings: Iterable[Finding]) -> list[Event]:
    return [Event(digest(call.id), call.tool, outcome, f.decision.id, f.rule.kind, f.path, f.line) for f in findings]


def _of_policy(call: Call, outcome: str, changes: Iterable[PolicyChange]) -> list[Event]:
    return [Event(digest(call.id), call.tool, outcome, c.decision_id, path=c.path, reason=c.kind) for c in changes]


def _of_gaps(call: Call, gaps: Iterable[Unevaluated]) -> list[Event]:
    return [Event(digest(call.id), call.tool, "unevaluated", path=gap.path, reason=gap.reason) for gap in gaps]
