"""Running one rule over one version of one file."""

from typing import NamedTuple

from mneme.check.files import conflicts
from mneme.errors import CannotTell
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import kind_named
from mneme.rules.kind import Hit, TextKind


class Reading(NamedTuple):
    hits: list[Hit]
    stop: CannotTell | None = None  # Why the rule could not read all of the file. The hits still count.


def read(rule: Rule, source: Source) -> Reading:
    """A rule's hits in the part of a file that is known text."""
    as_written = _read_plainly(rule, source)
    if source.unknowns or not source.derive(conflicts.conflicts_in):
        return as_written
    ours, theirs = (_read_plainly(rule, side) for side in source.derive(conflicts.sides_of))
    return Reading(conflicts.joined(source, ours.hits, theirs.hits, as_written.hits), ours.stop or theirs.stop)


def _read_plainly(rule: Rule, source: Source) -> Reading:
    kind = kind_named(rule.kind)
    hits = []
    try:
        for hit in kind.in_text(rule, source) if isinstance(kind, TextKind) else ():
            if source.is_known(hit.start or 0, hit.end):
                hits.append(hit)
    except CannotTell as error:
        return Reading(hits, error.with_traceback(None))
    return Reading(hits)
