"""Recognising a finding from one moment to the next."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from mneme.model import Finding


class Mark(NamedTuple):
    """What is remembered of a finding. It has no line number, so it stays the same while lines move."""

    decision_id: str
    kind: str
    value: str
    path: str
    key: str
    line_text: str


Marked = TypeVar("Marked", Finding, Mark)


def mark_of(item: Finding | Mark) -> Mark:
    if isinstance(item, Mark):
        return item
    return Mark(item.decision.id, item.rule.kind, item.rule.value, item.path, item.key, item.snippet.strip())


def marks_of(items: Iterable[Finding | Mark]) -> list[Mark]:
    return [mark_of(item) for item in items]


def in_its_file(item: Finding | Mark) -> Mark:
    """The mark, whatever else its line holds."""
    return mark_of(item)._replace(line_text="")


def _in_any_file(item: Finding | Mark) -> Mark:
    return mark_of(item)._replace(path="")


def subtract(items: Iterable[Marked], others: Iterable[Finding | Mark]) -> list[Marked]:
    """Each of `others` takes away one item like it: on an equal line if there is one, and else in the same file."""
    candidates, takers = list(items), marks_of(others)
    unmatched = _subtract_by(mark_of, candidates, takers)
    unused_takers = _subtract_by(mark_of, takers, marks_of(candidates))
    return _subtract_by(in_its_file, unmatched, unused_takers)


def subtract_moved(items: Iterable[Marked], others: Iterable[Finding | Mark]) -> list[Marked]:
    """Each of `others` takes away one item that is on an equal line, in whatever file."""
    return _subtract_by(_in_any_file, list(items), marks_of(others))


def _subtract_by(key: Callable[[Finding | Mark], Hashable], items: list[Marked], takers: list[Mark]) -> list[Marked]:
    available = Counter(map(key, takers))
    kept = []
    for item in items:
        if available[key(item)] > 0:
            available[key(item)] -= 1
        else:
            kept.append(item)
    return kept
