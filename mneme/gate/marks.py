"""Recognising a finding from one moment to the next."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from mneme import limits
from mneme.model import Finding


class Mark(NamedTuple):
    """What is remembered of a finding. It has no line number, so it stays the same while lines move."""

    decision_id: str
    kind: str
    value: str
    path: str
    key: str
    line_text: str  # It comes last, so that `mark[:-1]` is the mark whatever its line holds.


Marked = TypeVar("Marked", Finding, Mark)


def mark_of(item: Finding | Mark) -> Mark:
    if isinstance(item, Mark):
        return item
    return Mark(
        item.decision.id,
        item.rule.kind,
        item.rule.value,
        item.path,
        item.key,
        item.snippet.strip()[: limits.MARKED_LINE_CHARS],
    )


def marks_of(items: Iterable[Finding | Mark]) -> list[Mark]:
    return [mark_of(item) for item in items]


def in_its_file(item: Finding | Mark) -> Mark:
    """The mark, whatever else its line holds."""
    return mark_of(item)._replace(line_text="")


def subtract(items: Iterable[Marked], others: Iterable[Finding | Mark]) -> list[Marked]:
    """Each of `others` takes away one item like it: on an equal line if there is one, and else in the same file."""
    candidates, available = list(items), Counter(marks_of(others))
    if not candidates or not available:
        return candidates
    unmatched = _untaken(candidates, marks_of(candidates), available)
    available_in_file: Counter[Hashable] = Counter()
    for mark, count in available.items():
        available_in_file[mark[:-1]] += count
    return _untaken(unmatched, [mark[:-1] for mark in marks_of(unmatched)], available_in_file)


def subtract_moved(items: Iterable[Marked], others: Iterable[Finding | Mark]) -> list[Marked]:
    """Each of `others` takes away one item that is on an equal line, in whatever file."""
    candidates = list(items)
    available = Counter(mark._replace(path="") for mark in marks_of(others))
    if not available:
        return candidates
    return _untaken(candidates, [mark._replace(path="") for mark in marks_of(candidates)], available)


def _untaken(items: list[Marked], keys: Sequence[Hashable], available: Counter[Any]) -> list[Marked]:
    """Each item whose key is available uses one up. The rest are returned."""
    kept = []
    for item, key in zip(items, keys, strict=True):
        if available[key] > 0:
            available[key] -= 1
        else:
            kept.append(item)
    return kept
