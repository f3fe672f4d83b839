"""A file's imports. A language's reader turns the captures of its query file into `Import` values."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from mneme.languages.source import Source

Name = tuple[str, ...]
WILDCARD = "*"


class Import(NamedTuple):
    module: Name
    start: int
    end: int
    members: tuple[str, ...] = ()  # Taken from the module. Each may be a module itself.
    bindings: tuple[tuple[str, Name], ...] = ()  # Local names (or WILDCARD), with the full names that they stand for.
    type_only: bool = False
    local: bool = False  # `module` is a path from the project's root.
    other_names: tuple[Name, ...] = ()  # What else `module` may be called, where its top package is not certain.
    relative: bool = False
    mention: bool = False  # Not an import, but a fully qualified name that needs none.


def imports_of(source: Source) -> list[Import]:
    return source.derive(_read)


def _read(source: Source) -> list[Import]:
    assert source.language
    reader: Callable[[Source], Iterable[Import]] = import_module(f"{__name__}.{source.language.reader}").read
    return sorted(reader(source), key=lambda found: found.start)
