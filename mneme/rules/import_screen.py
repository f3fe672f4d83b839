"""Cheap tests that tell, with no parse, which names a file cannot import."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mneme import ecosystems
from mneme.languages.imports import reader_of
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import names, screens
from mneme.workspace import globs

_Clue = tuple[str, bytes]
_FIRST, _LAST = "the first segment of a path or an alias", "the last word of a name"
_WORD = re.compile(rb"[a-z0-9]+")


def may_import(source: Source, name: str) -> bool:
    assert source.language
    reader = source.language.reader
    if names.may_be_a_path(name, source.project):
        return True
    spellings = names.spellings(name, source.language.name)
    for spelling in spellings:
        words = [segment for segment in spelling if "*" not in segment]
        # A relative import takes a part of its name from the file's own path.
        if not words or words[-1] in source.path or reader.spells(source, words[-1]):
            return True
    aliased = source.project.derive(reader.aliased, source.path)
    return any(spelling[0] in aliased for spelling in spellings)


def by_names(names_of: Callable[[Rule], Iterable[str]]) -> Callable[[Sequence[Rule]], screens.Screen]:
    """The same test for many rules at once. Each language spells a name its own way, so each has its own screen."""

    def build(rules: Sequence[Rule]) -> screens.Screen:
        @cache
        def screen_for(language: str) -> screens.Screen:
            return screens.by_clues(lambda rule: _clues_of(names_of(rule), language), _clues_in)(rules)

        def screen(source: Source) -> Iterable[int]:
            if ecosystems.is_manifest(source.path):
                return range(len(rules))
            return screen_for(source.language.name)(source) if source.language and reader_of(source) else ()

        return screen

    return build


def _clues_of(written: Iterable[str], language: str) -> list[_Clue]:
    clues = []
    for name in written:
        spellings = names.spellings(name, language)
        firsts = [path.partition("/")[0] for path in globs.alternatives(names.plain(name))]
        firsts += [spelling[0] for spelling in spellings]
        lasts = [_words(" ".join(part for part in spelling if "*" not in part).encode())[-1:] for spelling in spellings]
        if not all(lasts) or any("*" in first for first in firsts):
            return []
        clues += [(_FIRST, first.encode()) for first in firsts]
        clues += [(_LAST, word) for (word,) in lasts]
    return clues


def _clues_in(source: Source) -> set[_Clue]:
    assert source.language
    tree = source.project
    firsts = [*(tree.children("") or ()), *tree.derive(source.language.reader.aliased, source.path)]
    words = _words(source.path.encode(errors="replace") + b" " + source.code)
    return {(_FIRST, first.encode(errors="replace")) for first in firsts} | {(_LAST, word) for word in set(words)}


def _words(text: bytes) -> list[bytes]:
    return _WORD.findall(text.lower().translate(None, b"_-"))
