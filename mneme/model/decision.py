"""A decision, its rules, and what can be wrong with them."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from mneme.errors import MnemeError, describe


class Severity(StrEnum):
    FAIL = "FAIL"
    WARN = "WARN"
    ASK = "ASK"  # A person must approve. It does not alter a verdict.
    NOTE = "NOTE"  # It is told and listed, and stops nothing.


class Status(StrEnum):
    ACCEPTED = "accepted"
    PROPOSED = "proposed"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"
    REJECTED = "rejected"


class Rule(NamedTuple):
    kind: str
    value: str  # As it is shown. A kind whose value is a list or a mapping keeps that in `options`.
    options: Any = None  # The kind's own fields, as a hashable value that only the kind's module looks into.
    include_paths: tuple[str, ...] = ()
    exclude_paths: tuple[str, ...] = ()
    severity: Severity = Severity.FAIL
    instead: str = ""
    bad_examples: tuple[str, ...] = ()
    good_examples: tuple[str, ...] = ()
    line: int | None = None
    before: tuple[str, ...] = ()  # If it names commands, what the rule requires is owed at those, and at no other time.

    @property
    def typed(self) -> bool:
        """False for the peer's `anti_pattern` and `constraint`, whose kinds are in lower case."""
        return self.kind.isupper()

    @property
    def is_scoped(self) -> bool:
        return bool(self.include_paths or self.exclude_paths)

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
    proposed_rules: tuple[Rule, ...] = ()  # Those that wait for a person, in a decision that is in force.
    rejected_rules: tuple[Rule, ...] = ()
    source: str = ""  # In a rule sheet: where the decision was first written down, and its words there.
    quotation: str = ""
    is_stale: bool = False  # Those words are gone.
    is_personal: bool = False  # It is one person's, and not the project's.

    @property
    def in_force(self) -> bool:
        return self.status is Status.ACCEPTED

    def as_proposal(self) -> "Decision":
        """Only what waits for a person. In a decision that is in force, that is its proposed rules."""
        return replace(self, status=Status.PROPOSED, rules=self.proposed_rules) if self.in_force else self

    def to_dict(self) -> dict[str, Any]:
        rules = [rule.to_dict() for rule in self.rules]
        return {"id": self.id, "title": self.title, "status": self.status.value, "path": self.path, "rules": rules}


@lru_cache(maxsize=16384)
def id_key(decision_id: str) -> str:
    """One spelling for `ADR-0007`, `adr 7` and `7`."""
    written = decision_id.strip().lower()
    parts = re.fullmatch(r"(?P<namespace>.*/)?(?P<prefix>[a-z]*)[-_ #]*0*(?P<number>\d+)", written)
    if parts is None:
        return written
    return f"{parts['namespace'] or ''}{parts['prefix'] or 'adr'}-{parts['number']}"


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
