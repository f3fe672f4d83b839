"""A command's words, read into one spelling."""

import posixpath
from collections import deque
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mneme.commands.options import Definitions, Option, definitions, in_full, is_option, split_word
from mneme.commands.programs import PROGRAMS, Program, usual_name

_UNLISTED = Program()
# An option that is not in the table may take the next word as its value. Each guess names those that do, by prefix.
_GUESSES: tuple[tuple[str, ...], ...] = ((), ("--",), ("-",))


class Invocation(NamedTuple):
    """One way to read a command's arguments."""

    subcommand: tuple[str, ...]  # One word, or none.
    operands: tuple[str, ...]
    options: frozenset[Option]
    has_separator: bool  # Whether `--` ends its options.
    operands_are_a_list: bool


def program_of(words: Sequence[str]) -> Program:
    return PROGRAMS.get(usual_name(words[0]), _UNLISTED)


def readings(words: Sequence[str]) -> list[Invocation]:
    """The ways to read a command. There are several only where an option that is not known is followed by a word."""
    return list(dict.fromkeys(_Reader(words, guess).read() for guess in _GUESSES))


@cache
def subcommands_of(name: str) -> dict[str, tuple[str, str]]:
    """Each spelling of a program's subcommands, with the usual one and its options."""
    by_spelling: dict[str, tuple[str, str]] = {}
    for written, options in PROGRAMS[name].subcommands.items():
        spellings = written.split("|")
        by_spelling |= dict.fromkeys(spellings, (spellings[0], options))
    return by_spelling


class _Reader:
    def __init__(self, words: Sequence[str], guess: tuple[str, ...]) -> None:
        self._program = program_of(words)
        self._is_listed = self._program is not _UNLISTED
        self._subcommands = subcommands_of(usual_name(words[0])) if self._is_listed else {}
        self._guess = guess
        self._remaining = deque(words[1:])
        self._known: Definitions = definitions(self._program.options)
        self._subcommand = ""
        self._operands: list[str] = []
        self._options: set[Option] = set()

    @property
    def _awaits_subcommand(self) -> bool:
        return self._is_listed and self._program.has_subcommands and not self._subcommand

    def read(self) -> Invocation:
        has_separator = False
        while self._remaining:
            word = self._remaining.popleft()
            if word == "--" and not has_separator:
                has_separator = True
            elif is_option(word) and not has_separator:
                self._read_options(word)
            elif not self._awaits_subcommand:
                self._read_operand(word)
            elif not word.startswith("+"):  # `cargo +nightly fmt` chooses a toolchain.
                self._read_subcommand(word)
        is_list = (self._subcommand or "*") in self._program.has_lists.split()
        subcommand = (self._subcommand,) if self._subcommand else ()
        return Invocation(subcommand, tuple(self._operands), frozenset(self._options), has_separator, is_list)

    def _read_subcommand(self, word: str) -> None:
        name, options = self._subcommands.get(word, (word, ""))
        shortcuts = self._program.script_shortcuts.split()
        if name in shortcuts or ("*" in shortcuts and word not in self._subcommands):
            self._subcommand = "run"
            self._operands.append(name)
        else:
            self._subcommand = name
            self._known = definitions(f"{self._program.options} {options}")

    def _read_operand(self, word: str) -> None:
        read = self._program.operand_readers.get(self._subcommand)
        if read is not None:
            word, implied = read(word)
            self._options.update(map(Option, implied))
        self._operands.append(posixpath.normpath(word) if "/" in word else word)

    def _read_options(self, word: str) -> None:
        word = self._program.synonyms.get(word, word)
        *clustered, last = split_word(word, self._known, self._program.has_clusters if self._is_listed else None)
        if self._program.has_abbreviations:
            last = Option(in_full(last.name, self._known), last.value)
        if last.value is None and self._takes_next_word(last.name):
            last = Option(last.name, self._remaining.popleft())
        for spelling, value in (*clustered, last):
            names = self._known[spelling].names if spelling in self._known else (spelling,)
            self._options.update(Option(name, value) for name in names)

    def _takes_next_word(self, spelling: str) -> bool:
        if not self._remaining:
            return False
        if spelling in self._known:
            return self._known[spelling].needs_value
        if self._awaits_subcommand or self._remaining[0].startswith("-"):
            return False
        return spelling.startswith(self._guess)
