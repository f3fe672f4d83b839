"""The parts of a file that may hold code, and that its grammar has not read as code."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from mneme.languages.containers.contents import Span
from mneme.languages.reader import Rereading
from mneme.languages.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node


def _rereadings(source: Source) -> list[Rereading]:
    """Other texts of the file, each of which shows a grammar some code that it passes over in the real one."""
    if source.language is None or not source.language.module:
        return []
    return list(source.language.reader.rereadings(source))


def in_every_reading(source: Source, find: Callable[[bytes], Iterable[Span]]) -> list[Span]:
    """What a search finds in the file's code, and in the parts that only a rereading shows."""
    found = set(find(source.code))
    for rereading in source.derive(_rereadings):
        shown = sorted(rereading.shown)
        for start, end in find(rereading.code):
            nearest = bisect_right(shown, start, key=lambda span: span[0]) - 1
            if nearest >= 0 and start < shown[nearest][1]:
                found.add((start, end))
    return sorted(found)


def line_with(source: Source, words: list[bytes], found: Iterable[Span]) -> int | None:
    """The line of a stretch that is not parsed, has all of these words, and holds nothing that was found."""
    patterns = [re.compile(rb"(?<!\w)" + re.escape(word) + rb"(?!\w)") for word in words]
    spans = list(found)
    for start, end in source.derive(_stretches) if words else ():
        matches = [pattern.search(source.data, start, end) for pattern in patterns]
        if matches[0] and all(matches) and not any(first < end and start < last for first, last in spans):
            return source.line_of(matches[0].start())
    return None


def _stretches(source: Source) -> list[Span]:
    if source.language is None or not source.language.module:
        return []
    stretches = [*source.unparsed, *_errors(source.tree)]
    for kind in source.language.reader.calls.unparsed:
        stretches += [node.byte_range for node in source.nodes(f"({kind}) @text")]
    for rereading in source.derive(_rereadings):
        errors = list(_errors(source.parse(rereading.code)))
        stretches += [(start, end) for start, end in rereading.shown if any(a < end and start < b for a, b in errors)]
    return sorted(stretches)


def _errors(root: "Node") -> Iterator[Span]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error:
            yield node.byte_range
        else:
            pending += [child for child in node.children if child.has_error]
