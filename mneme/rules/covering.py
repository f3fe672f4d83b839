"""Whether one rule makes another needless."""

from collections.abc import Sequence

from mneme.model import Rule, Severity
from mneme.rules import kind_named
from mneme.workspace import globs

_SERIOUSNESS = (Severity.NOTE, Severity.ASK, Severity.WARN, Severity.FAIL)


def covers(new: Rule, old: Rule) -> bool:
    """Whether `new` plainly finds all that `old` does, and takes it as seriously."""
    return (
        new.kind == old.kind
        and kind_named(new.kind).is_as_strict(new, old)
        and (set(old.before) <= set(new.before) if old.before else not new.before)
        and _within(old.include_paths or ("**",), new.include_paths or ("**",))
        and _within(new.exclude_paths, old.exclude_paths)
        and _SERIOUSNESS.index(new.severity) >= _SERIOUSNESS.index(old.severity)
    )


def _within(inner: Sequence[str], outer: Sequence[str]) -> bool:
    return all(any(globs.contains(wide, narrow) for wide in outer) for narrow in inner)
