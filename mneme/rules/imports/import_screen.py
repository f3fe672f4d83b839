"""Cheap tests that tell which names a file cannot import, so that it need not be parsed or resolved."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mneme import ecosystems
from mneme.ecosystems import scripts
from mneme.languages.imports import reader_of
from mneme.languages.reader import COMPUTED, Import
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import screens
from mneme.rules.imports import names
from mneme.rules.kind import Screen
from mneme.workspace import globs

_Clue = tuple[str, bytes]
_FIRST, _LAST = "the first segment of a path or an alias", "the last word of a name"
_WORD = re.compile(rb"[a-z0-9]+")


def may_import(source: Source, name: str) -> bool:
    """Whether the file may import this name. It needs no parse."""
    assert source.language
    words = _last_words(source, name)
    spells = source.language.reader.spells
    return not words or any(spells(source, word) for word in words) or _may_hide(source, name)


def worth_resolving(source: Source, imports: list[Import], wanted: list[str]) -> list[Import]:
    """The imports that may be of one of these names. Resolving the others would read the tree for nothing."""
    words_by_name = [_last_words(source, name) for name in wanted]
    if not all(words_by_name) or any(_may_hide(source, name) for name in wanted):
        return imports
    needed = {_folded(word.encode()) for words in words_by_name for word in words}

    def spells_one(found: Import) -> bool:
        written = _folded(" ".join([found.within, found.module, *found.members, *found.uses]).encode())
        return any(word in written for word in needed)

    return [found for found in imports if found.relative or found.module == COMPUTED or spells_one(found)]


def _last_words(source: Source, name: str) -> list[str]:
    """For each spelling of the name, its last segment with no wildcard. Empty if one of them has none."""
    assert source.language
    last_words = []
    for spelling in names.spellings(name, source.language.name):
        words = [segment for segment in spelling if "*" not in segment]
        if not words:
            return []
        last_words.append(words[-1])
    return last_words


def _may_hide(source: Source, name: str) -> bool:
    """Whether an import could reach the name without spelling it: by a path, by its own place, or by an alias."""
    assert source.language
    if names.may_be_a_path(name, source.project) or any(word in source.path for word in _last_words(source, name)):
        return True
    aliased = source.derive(source.language.reader.aliased)
    return any(spelling[0] in aliased for spelling in names.spellings(name, source.language.name))


def by_names(rules: Sequence[Rule], names_of: Callable[[Rule], Iterable[str]]) -> Screen:
    """The same test for many rules at once. Each language spells a name its own way, so each has its own screen."""

    @cache
    def screen_for(language: str) -> Screen:
        return screens.by_clues(rules, lambda rule: _clues_of(names_of(rule), language), _clues_in)

    def screen(source: Source) -> Iterable[int]:
        if ecosystems.is_manifest(source.path) or source.derive(scripts.installed_by):
            return range(len(rules))
        return screen_for(source.language.name)(source) if source.language and reader_of(source) else ()

    return screen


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
    firsts = [*(tree.children("") or ()), *source.derive(source.language.reader.aliased)]
    words = _words(source.path.encode(errors="replace") + b" " + (source.data if source.unparsed else source.code))
    return {(_FIRST, first.encode(errors="replace")) for first in firsts} | {(_LAST, word) for word in set(words)}


def _words(text: bytes) -> list[bytes]:
    return _WORD.findall(_folded(text))


def _folded(text: bytes) -> bytes:
    return text.lower().translate(None, b"_-")
