"""The comments in which a linter may be told to look away."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.languages.comments import in_comment
from mneme.languages.source import Source


class Directive(NamedTuple):
    line: int
    stands_alone: bool  # There is no code before it on its line.
    match: re.Match[str]


def directives(source: Source, pattern: re.Pattern[str]) -> Iterator[Directive]:
    """The pattern starts with what opens the comment."""
    text = source.data.decode("latin-1")  # One character for each byte, so that offsets agree.
    for match in pattern.finditer(text):
        if in_comment(source, match.start() + 1):
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            yield Directive(source.line_of(match.start()), not before.strip(" \t{"), match)


def statement_lines(source: Source, line: int) -> range:
    """The line, and those that an open bracket on it carries on to."""
    depth, last = 0, line
    for last in range(line, len(source.lines) + 1):
        text = source.lines[last - 1]
        depth += text.count(b"(") + text.count(b"{") - text.count(b")") - text.count(b"}")
        if depth <= 0:
            break
    return range(line, last + 1)


def next_code_line(source: Source, line: int, opener: bytes) -> int:
    """The first line after this one that is neither blank nor a comment."""
    for number in range(line + 1, len(source.lines) + 1):
        text = source.lines[number - 1].strip()
        if text and not text.startswith(opener):
            return number
    return line
