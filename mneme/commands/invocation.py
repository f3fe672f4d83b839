"""A command's words, read into one spelling."""

import posixpath
from collections import deque
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mneme.commands.options import Definitions, Option, definitions, in_full, is_option, split_word
from mneme.commands.programs import PROGRAMS, Program, usual_name

Words = tuple[str, ...]

_UNLISTED = Program()
# An option that is not in the table may take the next word as its value. Each guess names those that do, by prefix.
_GUESSES: tuple[tuple[str, ...], ...] = ((), ("--",), ("-",))


class Invocation(NamedTuple):
    """One way to read a command's arguments."""

    subcommand: tuple[str, ...]
    operands: tuple[str, ...]
    options: frozenset[Option]
    has_separator: bool  # Whether `--` ends its options.
    operands_are_a_list: bool


def program_of(words: Sequence[str]) -> Program:
    return PROGRAMS.get(usual_name(words[0]), _UNLISTED)


@lru_cache(maxsize=1024)  # Each rule asks about the same command in turn.
def _readings(words: Words) -> tuple[Invocation, ...]:
    return tuple(dict.fromkeys(_Reader(words, guess).read() for guess in _GUESSES))


def readings(words: Sequence[str]) -> tuple[Invocation, ...]:
    """The ways to read a command. There are several only where an option that is not known is followed by a word."""
    return _readings(tuple(words))


@cache
def subcommands_of(name: str) -> dict[str, str]:
    """Each spelling of a program's subcommands, with the usual one."""
    spellings = [written.split("|") for written in PROGRAMS.get(name, _UNLISTED).subcommands]
    return {spelling: each[0] for each in spellings for spelling in each}


@lru_cache(maxsize=1024)
def options_of(name: str, subcommand: Words = ()) -> Definitions:
    """The options that a program has once it has read this subcommand, which is in its usual spelling."""
    program = PROGRAMS.get(name, _UNLISTED)
    if not subcommand:
        return definitions(f"{program.options} {program.leading_options}")
    own = {written.partition("|")[0]: options for written, options in program.subcommands.items()}
    groups = [" ".join(subcommand[: length + 1]) for length in range(len(subcommand))]
    return definitions(" ".join([program.options, *(own.get(group, "") for group in groups)]))


class _Reader:
    def __init__(self, words: Words, guess: tuple[str, ...]) -> None:
        self._name = usual_name(words[0])
        self._program = program_of(words)
        self._is_listed = self._program is not _UNLISTED
        self._subcommands = subcommands_of(self._name)
        self._guess = guess
        self._remaining = deque(words[1:])
        self._known = options_of(self._name)
        self._subcommand: Words = ()
        self._operands: list[str] = []
        self._options: set[Option] = set()

    @property
    def _awaits_subcommand(self) -> bool:
        return self._is_listed and self._program.has_subcommands and not self._subcommand

    @property
    def _first_word(self) -> str:
        return self._subcommand[0] if self._subcommand else "*"

    def read(self) -> Invocation:
        has_separator = False
        while self._remaining:
            word = self._remaining.popleft()
            if word == "--" and not has_separator:
                has_separator = True
            elif is_option(word) and not has_separator:
                self._read_options(word)
            elif self._awaits_subcommand:
                self._read_subcommand(word)
            elif not has_separator and self._continues_subcommand(word):
                self._enter(" ".join([*self._subcommand, word]))
            else:
                self._read_operand(word)
        is_list = self._first_word in self._program.has_lists.split()
        return Invocation(self._subcommand, tuple(self._operands), frozenset(self._options), has_separator, is_list)

    def _read_subcommand(self, word: str) -> None:
        if word.startswith("+"):  # `cargo +nightly fmt` chooses a toolchain.
            return
        name = self._subcommands.get(word, word)
        shortcuts = self._program.script_shortcuts.split()
        if name in shortcuts or ("*" in shortcuts and word not in self._subcommands):
            self._subcommand = ("run",)
            self._operands.append(name)
        else:
            self._enter(word)

    def _continues_subcommand(self, word: str) -> bool:
        return not self._operands and " ".join([*self._subcommand, word]) in self._subcommands

    def _enter(self, spelling: str) -> None:
        self._subcommand = tuple(self._subcommands[spelling].split()) if spelling in self._subcommands else (spelling,)
        self._known = options_of(self._name, self._subcommand)

    def _read_operand(self, word: str) -> None:
        read = self._program.operand_readers.get(self._first_word)
        if read is None:
            self._operands.append(posixpath.normpath(word) if "/" in word else word)
            return
        operands, implied = read(word, len(self._operands))
        self._operands += operands
        self._options.update(map(Option, implied))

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
