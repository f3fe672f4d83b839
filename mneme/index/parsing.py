"""Reading a file's imports into the form that is stored."""

from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.languages.imports import imports_of, reader_of
from mneme.languages.reader import Import
from mneme.languages.source import Source


class Parsed(NamedTuple):
    imports: tuple[Import, ...] = ()
    gap: str = ""  # Why there may be more.


def parse(source: Source) -> Parsed:
    try:
        found, gap = imports_of(_part_with_imports(source))
    except CannotTell as error:
        return Parsed(gap=str(error))
    known = tuple(entry for entry in found if source.is_known(entry.start, entry.end))
    return Parsed(known, gap)


def _part_with_imports(source: Source) -> Source:
    """Most files have their imports at the top, and the rest need not be parsed."""
    reader = reader_of(source)
    if reader is None or source.unknowns or source.language is None or source.language.container:
        return source
    end = reader.imports_end(source.code)
    if end == len(source.code):
        return source
    top = Source(source.path, source.text(0, end))
    # A cut within a string or a statement shows as a syntax error.
    return top if len(top.code) == end and not top.tree.has_error else source
