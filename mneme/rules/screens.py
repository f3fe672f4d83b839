"""Screens, which pick from many rules of one kind the few that may have a hit in a file."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.kind import Screen

_WORD = re.compile(rb"[a-z0-9]+")


def by_clues(
    rules: Sequence[Rule],
    clues_of: Callable[[Rule], Collection[Hashable]],
    clues_in: Callable[[Source], Iterable[Hashable]],
) -> Screen:
    """For a kind whose rule can only have a hit in a file that shares a clue with it. A rule with none always runs."""
    always = []
    by_clue: dict[Hashable, list[int]] = {}
    for position, rule in enumerate(rules):
        clues = clues_of(rule)
        if not clues:
            always.append(position)
        for clue in clues:
            by_clue.setdefault(clue, []).append(position)

    def screen(source: Source) -> list[int]:
        shared = by_clue.keys() & clues_in(source)
        return always + [position for clue in shared for position in by_clue[clue]]

    return screen


def by_words(rules: Sequence[Rule], text_of: Callable[[Rule], str]) -> Screen:
    """For a kind whose hits need each run of letters and digits in some text of the rule, whole and in any case."""
    uses = Counter(word for rule in rules for word in _words(text_of(rule).encode()))

    def rarest_word(rule: Rule) -> list[bytes]:
        return sorted(_words(text_of(rule).encode()), key=lambda word: (uses[word], -len(word)))[:1]

    return by_clues(rules, rarest_word, words_of)


def words_of(source: Source) -> set[bytes]:
    return source.derive(_words_in)


def _words(data: bytes) -> set[bytes]:
    return set(_WORD.findall(data.lower()))


def _words_in(source: Source) -> set[bytes]:
    return _words(source.data)
