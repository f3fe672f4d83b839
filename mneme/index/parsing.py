"""Reading a file's imports into the form that is stored."""

from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.languages.imports import imports_of
from mneme.languages.reader import Import
from mneme.languages.source import Source


class Parsed(NamedTuple):
    imports: tuple[Import, ...] = ()
    gap: str = ""  # Why there may be more.


def parse(source: Source) -> Parsed:
    try:
        found, gap = imports_of(source)
    except CannotTell as error:
        return Parsed(gap=str(error))
    known = tuple(entry for entry in found if source.is_known(entry.start, entry.end))
    return Parsed(known, gap)
