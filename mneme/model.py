"""The frozen values that every layer shares."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from mneme.errors import MnemeError, describe, place

# Stands for text that is known only once a command runs. Decoding a file never yields a high surrogate.
UNKNOWN = "\ud800"


class Opaque(str):
    """Content that is not text. It compares by fingerprint, and `reason` says what it is."""

    reason: str
    fault: bool

    def __new__(cls, reason: str, fingerprint: object = "", *, fault: bool = False) -> Self:
        content = super().__new__(cls, f"\0{reason}:{fingerprint}")
        content.reason, content.fault = reason, fault
        return content


class Link(Opaque):
    target: str

    def __new__(cls, target: str) -> Self:
        link = super().__new__(cls, "a symbolic link", target)
        link.target = target
        return link


class Verdict(StrEnum):
    PASS = "PASS"
    WARN = "WARN"
    FAIL = "FAIL"


class Status(StrEnum):
    ACCEPTED = "accepted"
    PROPOSED = "proposed"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"
    REJECTED = "rejected"


class Rule(NamedTuple):
    kind: str
    value: str
    include_paths: tuple[str, ...] = ()
    exclude_paths: tuple[str, ...] = ()
    severity: Verdict = Verdict.FAIL
    instead: str = ""
    ignore_comments: bool = False
    allow_type_imports: bool = False
    language: str = ""
    when: str = ""
    bad_examples: tuple[str, ...] = ()
    good_examples: tuple[str, ...] = ()
    line: int | None = None

    @property
    def typed(self) -> bool:
        """False for the peer's `anti_pattern` and `constraint`, whose kinds are in lower case."""
        return self.kind.isupper()

    def to_dict(self) -> dict[str, Any]:
        return {
            "type": self.kind,
            "value": self.value,
            "include_paths": list(self.include_paths),
            "exclude_paths": list(self.exclude_paths),
            "severity": self.severity.value,
            "instead": self.instead or None,
        }


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    title: str
    status: Status
    path: str
    rules: tuple[Rule, ...] = ()
    summary: str = ""
    why: str = ""
    body: str = field(default="", repr=False)
    tags: tuple[str, ...] = ()
    guidance: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()

    @property
    def in_force(self) -> bool:
        return self.status is Status.ACCEPTED

    def to_dict(self) -> dict[str, Any]:
        rules = [rule.to_dict() for rule in self.rules]
        return {"id": self.id, "title": self.title, "status": self.status.value, "path": self.path, "rules": rules}


def id_key(decision_id: str) -> str:
    """One spelling for `ADR-0007`, `adr 7` and `7`."""
    key = re.sub(r"^(.*/)?([a-z]*)[-_ #]*0*(\d+)$", r"\1\2-\3", decision_id.strip().lower())
    return re.sub(r"(^|/)-", r"\1adr-", key)


@dataclass(frozen=True, slots=True)
class FileChange:
    """One file's text before and after; None where it does not exist. For a move, `before` is the old file's."""

    path: str
    before: str | None = None
    after: str | None = None
    moved_from: str | None = None


def final_texts(changes: Sequence[FileChange]) -> dict[str, str | None]:
    """What each path holds after the changes, a path that was moved away from included."""
    return {c.moved_from: None for c in changes if c.moved_from} | {c.path: c.after for c in changes}


class Command(NamedTuple):
    """A program that a command line would run, with wrappers such as `sudo` taken off."""

    words: tuple[str, ...]
    cwd: str | None


class Problem(NamedTuple):
    message: str
    remedy: str
    path: str | None = None
    line: int | None = None
    is_error: bool = True

    @classmethod
    def of(cls, error: MnemeError) -> "Problem":
        return cls(error.message, error.remedy, error.path, error.line)

    def __str__(self) -> str:
        return describe(self.message, self.remedy, self.path, self.line)


class Finding(NamedTuple):
    decision: Decision
    rule: Rule
    path: str
    key: str  # What matched, in the form by which old debt is counted.
    trigger: str
    line: int | None = None
    column: int | None = None
    snippet: str = ""
    selector: str | None = None

    @property
    def source(self) -> str:
        return place(self.decision.path, self.rule.line)

    @property
    def identity(self) -> tuple[str, ...]:
        """What stays the same while lines move."""
        return (self.decision.id, self.rule.kind, self.rule.value, self.path, self.key)

    def to_dict(self) -> dict[str, Any]:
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
        }


class Waived(NamedTuple):
    finding: Finding
    reason: str
    until: str | None
    line: int


class Unevaluated(NamedTuple):
    path: str | None
    reason: str
    fault: bool = False  # Nothing else will check it, so the user must be told.


class PolicyChange(NamedTuple):
    """A weakening of the policy, and what would be lost."""

    kind: str
    path: str
    message: str
    decision_id: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    violations: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    unevaluated: tuple[Unevaluated, ...] = ()
    waived: tuple[Waived, ...] = ()
    policy_changes: tuple[PolicyChange, ...] = ()
    errors: tuple[Problem, ...] = ()
    applicability: tuple[dict[str, Any], ...] = ()
    old_debt: int = 0
    mode: str = "strict"

    @property
    def verdict(self) -> Verdict:
        severities = {finding.rule.severity for finding in self.violations}
        return next((verdict for verdict in (Verdict.FAIL, Verdict.WARN) if verdict in severities), Verdict.PASS)

    @classmethod
    def joined(cls, parts: Iterable["Report"]) -> "Report":
        reports = list(parts)
        lists = ("violations", "checked", "unevaluated", "waived", "policy_changes", "errors")
        fields: dict[str, Any] = {
            name: tuple(item for report in reports for item in getattr(report, name)) for name in lists
        }
        return cls(**fields, old_debt=sum(report.old_debt for report in reports))

    def under(self, folder: str) -> "Report":
        """An inner project's report, with paths from the outer root."""

        def moved(finding: Finding) -> Finding:
            decision = replace(finding.decision, path=f"{folder}/{finding.decision.path}")
            return finding._replace(path=f"{folder}/{finding.path}", decision=decision)

        return replace(
            self,
            violations=tuple(map(moved, self.violations)),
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
            "freshness": [],
            "checked": list(self.checked),
            "unevaluated": [{"path": gap.path, "reason": gap.reason} for gap in self.unevaluated],
            "waived": [{**w.finding.to_dict(), "reason": w.reason, "until": w.until} for w in self.waived],
            "policy_changes": [change._asdict() for change in self.policy_changes],
            "errors": [{"path": e.path, "line": e.line, "message": e.message, "remedy": e.remedy} for e in self.errors],
        }
