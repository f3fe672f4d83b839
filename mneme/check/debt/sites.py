"""A hit in its place, with what is needed to recognise it again. Each feature is worked out when first asked for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from mneme import limits
from mneme.check.files import statements
from mneme.check.waivers import Waiver
from mneme.errors import CannotTell
from mneme.languages.imports import imports_of
from mneme.languages.source import Source
from mneme.rules.kind import Hit

_NEIGHBOURING_LINES = 4

Words = tuple[bytes, ...]

_WORD = re.compile(rb"[\w$\x80-\xff]+")
# Formatters add, drop and swap quotes, commas and semicolons, so those are not tokens.
_TOKEN = re.compile(rb"[\w$\x80-\xff]+|[^\s,;'\"`]")
FORMATTING = b" \t\n\\,;()'\""
_BARE_CONTEXT_BYTES = 40
_IMPORT_LINE = re.compile(rb"(?:@?import|using|use|require|require_relative|alias|#\s*include)[\s(]")


def words_of(text: bytes) -> Words:
    return tuple(_WORD.findall(text))


def tokens_of(text: bytes) -> Words:
    return tuple(_TOKEN.findall(text))


def stripped_lines(source: Source) -> list[bytes]:
    return [line.strip() for line in source.lines]


def line_counts(source: Source) -> Counter[bytes]:
    return Counter(source.derive(stripped_lines))


def lines_only_in(source: Source | None, other: Source | None) -> Counter[bytes]:
    """The lines with a word in them that one version of a file has and another lacks."""
    if source is None:
        return Counter()
    lines = source.derive(line_counts) - other.derive(line_counts) if other else source.derive(line_counts)
    return Counter({line: count for line, count in lines.items() if _WORD.search(line)})


class ImportStatement(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]


def import_statements(source: Source) -> list[ImportStatement]:
    if not statements.has_statements(source):
        return []
    try:
        found = [entry for entry in imports_of(source).found if not entry.mention]
    except CannotTell:
        return []
    spans = (statements.statement_span(source, entry.start) for entry in found)
    return [ImportStatement(*span, entry.local_names) for span, entry in zip(spans, found, strict=True)]


def import_lines(source: Source) -> set[int]:
    """Many files have the same imports, so their lines say nothing of where code came from."""
    if not statements.has_statements(source):
        return {number for number, line in enumerate(source.derive(stripped_lines), 1) if _IMPORT_LINE.match(line)}
    spans = [(source.line_of(start), source.line_of(end - 1)) for start, end, _ in source.derive(import_statements)]
    return {number for first, last in spans for number in range(first, last + 1)}


class Site:
    """One hit in one version of a file. `counterpart` is the file's other version, if it has one."""

    def __init__(self, source: Source, hit: Hit, counterpart: Source | None, waiver: Waiver | None = None) -> None:
        self.source, self.hit, self.counterpart, self.waiver = source, hit, counterpart, waiver
        self.start = hit.start or 0
        self.is_whole_file = hit.start is None
        # A hit is only ever the same debt as one that is waived for just as long, or like it is not waived.
        self.standing = None if waiver is None else waiver.until or "for good"

    @cached_property
    def line_number(self) -> int:
        return self.source.line_of(self.start)

    @cached_property
    def line(self) -> bytes:
        """Its line, with the next one if a bracket or a list runs on into it."""
        if self.is_whole_file:
            return b""
        line = self.source.lines[self.line_number - 1]
        if len(line) > 2 * limits.COMPARED_BYTES:
            return self._near(0, len(self.source.data), limits.COMPARED_BYTES // 4)
        line = line.strip()
        runs_on = line.endswith((b"(", b"[")) and self.line_number < len(self.source.lines)
        return line + self.source.lines[self.line_number][: limits.COMPARED_BYTES].strip() if runs_on else line

    @cached_property
    def bare_context(self) -> tuple[bytes, bytes]:
        """The text on each side of its start, less all that a formatter adds or drops. It needs no parse."""
        before = self._near(0, self.start).translate(None, FORMATTING)
        after = self._near(self.start, len(self.source.data)).translate(None, FORMATTING)
        return before[-_BARE_CONTEXT_BYTES:], after[:_BARE_CONTEXT_BYTES]

    def _near(self, start: int, end: int, reach: int = limits.COMPARED_BYTES) -> bytes:
        return self.source.data[max(start, self.start - reach) : min(end, self.start + reach)]

    @cached_property
    def plain_key(self) -> Words | str:
        """Its key, less what a formatter changes."""
        return self.hit.key if self.hit.is_import else words_of(self.hit.key.encode(errors="replace"))

    @cached_property
    def span(self) -> tuple[int, int]:
        """Where its statement starts and ends."""
        return (0, 0) if self.is_whole_file else statements.statement_span(self.source, self.start)

    @cached_property
    def words(self) -> Words:
        return words_of(self._near(*self.span))

    @cached_property
    def tokens(self) -> Words:
        return tokens_of(self._near(*self.span))

    @cached_property
    def statement_lines(self) -> range:
        start, end = self.span
        return range(self.source.line_of(start), self.source.line_of(max(start, end - 1)) + 1)

    @cached_property
    def above(self) -> list[bytes]:
        """The lines before its statement that came or went with it, nearest first."""
        return self._changed_among(range(self.statement_lines.start - 2, -1, -1))

    @cached_property
    def below(self) -> list[bytes]:
        return self._changed_among(range(self.statement_lines.stop - 1, len(self.source.lines)))

    def _changed_among(self, indexes: Iterable[int]) -> list[bytes]:
        lines, counts = self.source.derive(stripped_lines), self.source.derive(line_counts)
        other_counts = self.counterpart.derive(line_counts) if self.counterpart else Counter()
        imports = self.source.derive(import_lines)
        nearest = []
        for index in indexes:
            if _WORD.search(lines[index]) and index + 1 not in imports:
                nearest.append(lines[index])
            if len(nearest) == _NEIGHBOURING_LINES:
                break
        return [line[: limits.COMPARED_BYTES] for line in nearest if counts[line] > other_counts[line]]

    @cached_property
    def definition(self) -> str:
        """The name of the function or class that it is in, or "" at the top level."""
        return statements.definition_at(self.source, self.start)[0]

    @cached_property
    def definition_lines(self) -> range:
        """The lines of its function or class. At the top level, those of the whole file."""
        _, start, end = statements.definition_at(self.source, self.start)
        return range(self.source.line_of(start), self.source.line_of(max(start, end - 1)) + 1)

    @cached_property
    def definition_in_counterpart(self) -> bytes | None:
        """The text that its function or class has in the other version. None if that has no such thing."""
        if self.counterpart is None:
            return None
        spans = statements.definitions_named(self.counterpart, self.definition)
        return b"\n".join(self.counterpart.data[start:end] for start, end in spans) if spans else None

    @cached_property
    def imported_names(self) -> tuple[str, ...] | None:
        """The names that it binds, if it is an import or text within one. None if it is neither."""
        if self.hit.is_import:
            return self.hit.names
        if self.is_whole_file:
            return None
        if not statements.has_statements(self.source):
            return () if _IMPORT_LINE.match(self.line) else None
        around = [found for found in self.source.derive(import_statements) if found.start <= self.start < found.end]
        return tuple(name for found in around for name in found.names) if around else None

    @property
    def is_import(self) -> bool:
        return self.imported_names is not None

    @property
    def is_code(self) -> bool:
        return not self.is_whole_file and not self.is_import
