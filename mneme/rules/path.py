"""FORBID_PATH and FREEZE_PATH: rules about where, not what. A move reaches them as a deletion and a creation."""

from mneme.model import UNKNOWN, FileChange, Rule
from mneme.rules.kind import Committed
from mneme.workspace import globs


def validate(rule: Rule) -> None:
    globs.validate(rule.value)


def reads(rule: Rule, path: str) -> bool:
    return globs.matches(rule.value, path)


def _surely_differs(old: str, new: str) -> bool:
    # git may store LF and check out CRLF.
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    return any(part not in old for part in new.split(UNKNOWN)) if UNKNOWN in new else old != new


def find_written(change: FileChange, committed: Committed) -> str | None:
    if change.after is None or (change.before is not None and not _surely_differs(change.before, change.after)):
        return None
    return "created" if change.before is None else "edited"


def find_thawed(change: FileChange, committed: Committed) -> str | None:
    if change.before is None or (frozen := committed(change.path)) is None:
        return None
    if change.after is None:
        return "moved or deleted"
    return "edited" if all(_surely_differs(old, change.after) for old in (frozen, change.before)) else None
