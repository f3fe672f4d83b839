"""What a check found, and what it could not tell."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from mneme.errors import place
from mneme.model.decision import Decision, Problem, Rule, Severity

COMMAND_PATH = "<command>"  # The path of a finding in a command line, or in another call.
COMMIT_PATH, BRANCH_PATH, PULL_REQUEST_PATH = "<commit>", "<branch>", "<pull request>"
_NO_FILE = (COMMAND_PATH, COMMIT_PATH, BRANCH_PATH, PULL_REQUEST_PATH)


class Verdict(StrEnum):
    PASS = "PASS"
    WARN = "WARN"
    FAIL = "FAIL"


class Finding(NamedTuple):
    """One breach of one rule, at one place."""

    decision: Decision
    rule: Rule
    path: str
    key: str  # What matched, in the form by which old debt is counted.
    trigger: str
    line: int | None = None
    column: int | None = None
    snippet: str = ""
    selector: str | None = None
    chain: tuple[str, ...] = ()  # For an indirect import or a circle, the files along it.
    advice: str = ""  # What the rule itself can say about mending this finding.

    @property
    def source(self) -> str:
        return place(self.decision.path, self.rule.line)

    @property
    def is_in_a_file(self) -> bool:
        return self.path not in _NO_FILE

    @property
    def identity(self) -> tuple[str, ...]:
        """What stays the same while lines move."""
        return (self.decision.id, self.rule.kind, self.rule.value, self.path, self.key)

    def to_dict(self) -> dict[str, Any]:
        chain = {"chain": list(self.chain)} if self.chain else {}
        return {
            "decision_id": self.decision.id,
            "decision_text": self.decision.title,
            "severity": self.rule.severity.value,
            "rule": self.rule.value,
            "trigger": self.trigger,
            "kind": "typed_rule" if self.rule.typed else self.rule.kind,
            "rule_type": self.rule.kind if self.rule.typed else None,
            "input_path": self.path,
            "selector": self.selector,
            "line": self.line,
            "column": self.column,
            "snippet": self.snippet,
            "instead": self.rule.instead or None,
            "source": self.source,
            **chain,
        }


class Waived(NamedTuple):
    """A finding that a waiver excuses. `line` is the waiver's."""

    finding: Finding
    reason: str
    until: str | None
    line: int


class Unevaluated(NamedTuple):
    """A file, or with no path a step of a command, that was not checked in full."""

    path: str | None
    reason: str
    fault: bool = False  # Nothing else will check it, so the user must be told.
    lacks_reader: bool = False  # A rule covers the file, but mneme cannot read its language or format.
    harmless: bool = False  # No rule needed its text, or it has none, as with a picture or a link.


class PolicyChange(NamedTuple):
    """A weakening of the policy, and what would be lost."""

    kind: str
    path: str
    message: str
    decision_id: str | None = None

    @property
    def is_personal(self) -> bool:
        """It concerns what is the person's and not the project's, so it needs them whatever the project's mode."""
        return self.kind == "personal"


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome of one check. A file is in `checked` only if every rule that covers it has read it."""

    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    unevaluated: tuple[Unevaluated, ...] = ()
    waived: tuple[Waived, ...] = ()
    policy_changes: tuple[PolicyChange, ...] = ()
    errors: tuple[Problem, ...] = ()
    applicability: tuple[dict[str, Any], ...] = ()
    old_debt: int = 0
    mode: str = "strict"
    fails_on_weakening: bool = False  # The policy was weakened, and the check was asked to fail for that.

    @property
    def violations(self) -> tuple[Finding, ...]:
        return self._of_severity(Severity.FAIL, Severity.WARN)

    @property
    def needs_approval(self) -> tuple[Finding, ...]:
        return self._of_severity(Severity.ASK)

    @property
    def notes(self) -> tuple[Finding, ...]:
        return self._of_severity(Severity.NOTE)

    def _of_severity(self, *severities: Severity) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.rule.severity in severities)

    @property
    def verdict(self) -> Verdict:
        severities = {finding.rule.severity for finding in self.violations}
        if Severity.FAIL in severities or self.fails_on_weakening:
            return Verdict.FAIL
        return Verdict.WARN if severities else Verdict.PASS

    @classmethod
    def joined(cls, parts: Iterable["Report"]) -> "Report":
        reports = [report for report in parts if report != _EMPTY]
        if len(reports) == 1:
            return reports[0]
        return cls(
            findings=tuple(finding for report in reports for finding in report.findings),
            checked=tuple(path for report in reports for path in report.checked),
            unevaluated=tuple(gap for report in reports for gap in report.unevaluated),
            waived=tuple(waived for report in reports for waived in report.waived),
            policy_changes=tuple(change for report in reports for change in report.policy_changes),
            errors=tuple(error for report in reports for error in report.errors),
            old_debt=sum(report.old_debt for report in reports),
        )

    def under(self, folder: str) -> "Report":
        """An inner project's report, with paths from the outer root."""

        def moved(finding: Finding) -> Finding:
            decision = finding.decision
            if not decision.is_personal:
                decision = replace(decision, path=f"{folder}/{decision.path}")
            return finding._replace(path=f"{folder}/{finding.path}", decision=decision)

        return replace(
            self,
            findings=tuple(map(moved, self.findings)),
            checked=tuple(f"{folder}/{path}" for path in self.checked),
            unevaluated=tuple(gap._replace(path=gap.path and f"{folder}/{gap.path}") for gap in self.unevaluated),
            waived=tuple(waived._replace(finding=moved(waived.finding)) for waived in self.waived),
            policy_changes=tuple(change._replace(path=f"{folder}/{change.path}") for change in self.policy_changes),
            errors=tuple(error._replace(path=f"{folder}/{error.path or ''}") for error in self.errors),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": "mneme.check/v1",
            "verdict": self.verdict.value,
            "mode": self.mode,
            "evaluation_complete": not self.unevaluated and not self.errors,
            "applicability": list(self.applicability),
            "violations": [finding.to_dict() for finding in self.violations],
            "needs_approval": [finding.to_dict() for finding in self.needs_approval],
            "notes": [finding.to_dict() for finding in self.notes],
            "freshness": [],
            "checked": list(self.checked),
            "unevaluated": [{"path": gap.path, "reason": gap.reason} for gap in self.unevaluated],
            "waived": [{**w.finding.to_dict(), "reason": w.reason, "until": w.until} for w in self.waived],
            "policy_changes": [change._asdict() for change in self.policy_changes],
            "errors": [{"path": e.path, "line": e.line, "message": e.message, "remedy": e.remedy} for e in self.errors],
        }


_EMPTY = Report()
