"""Finding the command that another one starts, as `npx`, `sudo`, `mise exec` and `ssh` do."""

import re
from collections import deque
from functools import lru_cache
from typing import NamedTuple

from mneme.commands.invocation import Words, options_of, subcommands_of
from mneme.commands.options import Definitions, Option, definitions, is_option, split_word
from mneme.commands.programs import PROGRAMS, usual_name
from mneme.commands.wrappers.table import GUESS, SHORTCUTS, WRAPPERS, Sort, Wrapper

__all__ = ["Sort", "Started", "guessed_from", "is_wrapper", "started_by"]

_BY_SPELLING = {
    tuple(spelling.split()): (written.partition("|")[0], wrapper)
    for written, wrapper in WRAPPERS.items()
    for spelling in written.split("|")
}
_PROGRAMS = {spelling[0] for spelling in _BY_SPELLING}
_PYTHON_OPTIONS = definitions("-W= -X= -c= -m=")


class Started(NamedTuple):
    """What a wrapper starts: one command's words, or lines for a shell. With neither, it starts nothing."""

    wrapper: str  # Its usual name, such as `npx` for `npm exec`.
    sort: Sort
    options: tuple[Option, ...] = ()  # The wrapper's own.
    operands: Words = ()
    words: Words = ()
    lines: tuple[str, ...] = ()

    def has(self, *names: str) -> bool:
        return any(option.name in names for option in self.options)

    def value(self, *names: str) -> str | None:
        return next((option.value for option in reversed(self.options) if option.name in names), None)


def is_wrapper(program: str) -> bool:
    return usual_name(program) in _PROGRAMS


@lru_cache(maxsize=256)
def started_by(words: Words) -> Started | None:
    """None if the command is no wrapper."""
    program = usual_name(words[0])
    if program == "python":
        return _module_of(words)
    if program not in _PROGRAMS:
        return None
    for spelling in sorted((each for each in _BY_SPELLING if each[0] == program), key=len, reverse=True):
        name, wrapper = _BY_SPELLING[spelling]
        reader = _Reader(words, wrapper.options)
        if all(map(reader.takes, spelling[1:])):
            return _read(name, wrapper, reader)
    return _shortcut_of(words) if program in SHORTCUTS else None


def guessed_from(words: Words) -> Started | None:
    """A program in no table is taken for a wrapper if it is run as `NAME run ... -- COMMAND`, or with `exec`."""
    if usual_name(words[0]) in PROGRAMS or "--" not in words[:-1]:
        return None
    end = words.index("--")
    if {"run", "exec"}.isdisjoint(words[1:end][:2]) or words[end + 1].startswith("-"):
        return None
    return Started(f"{words[0]} {words[1]}", GUESS, words=words[end + 1 :])


class _Reader:
    """A wrapper's words, from the left."""

    def __init__(self, words: Words, options: str) -> None:
        self._program = usual_name(words[0])
        self._known: Definitions = {**options_of(self._program), **definitions(options)}
        self.remaining = deque(words[1:])
        self.options: list[Option] = []

    def take_options(self) -> None:
        while self.remaining and is_option(self.remaining[0]):
            word = self.remaining.popleft()
            *clustered, last = [Option(word)] if word in self._known else split_word(word, self._known, True)
            needs_value = last.name in self._known and self._known[last.name].needs_value
            if last.value is None and needs_value and self.remaining:
                last = Option(last.name, self.remaining.popleft())
            for name, value in (*clustered, last):
                self.options.append(Option(self._known[name].names[0] if name in self._known else name, value))

    def takes(self, subcommand: str) -> bool:
        """Pass the next word, if it is this subcommand."""
        self.take_options()
        word = self.remaining[0] if self.remaining else ""
        is_next = subcommand in (word, subcommands_of(self._program).get(word))
        if is_next:
            self.remaining.popleft()
        return is_next

    def take_operands(self, count: int) -> Words:
        """Also the options around them."""
        operands: list[str] = []
        for _ in range(count + 1):
            self.take_options()
            if self.remaining and self.remaining[0] in ("--", "-"):
                self.remaining.popleft()
            if self.remaining and len(operands) < count:
                operands.append(self.remaining.popleft())
        return tuple(operands)

    def cut_at(self, markers: list[str]) -> Words:
        """Remove and return the command that follows a marker. What starts with a dash is no command."""
        words = list(self.remaining)
        for position, word in enumerate(words[:-1]):
            if word in markers and not words[position + 1].startswith("-"):
                self.remaining = deque(words[:position])
                return tuple(words[position + 1 :])
        return ()


def _read(name: str, wrapper: Wrapper, reader: _Reader) -> Started:
    words = reader.cut_at(wrapper.markers.split())
    if words or wrapper.needs_marker or wrapper.takes_lines:
        operands = reader.take_operands(len(reader.remaining))
    else:
        operands = reader.take_operands(wrapper.operands)
        words = tuple(reader.remaining)
    started = Started(name, wrapper.sort, tuple(reader.options), operands)
    if started.has("--help", "--version", *wrapper.runs_nothing.split()):
        return started
    if wrapper.takes_lines:
        return started._replace(operands=(), lines=operands)
    if line := started.value(*wrapper.line_options.split()):
        return started._replace(lines=(line,))
    return _with_command(started, words, wrapper.joins_words)


def _with_command(started: Started, words: Words, joins_words: bool) -> Started:
    if entry_point := started.value("--entrypoint"):
        words = (*entry_point.split(), *words)
    if start := started.value("--split-string"):
        return started._replace(lines=(" ".join([start, *words]),))
    if started.wrapper in ("npx", "pnpm exec") and started.has(
        "--filter", "--recursive", "--workspace", "--workspaces"
    ):
        started = started._replace(sort=GUESS)  # It runs in the members' folders, so its writes are not followed.
    if words and (joins_words or (started.wrapper == "pnpm exec" and started.has("-c", "--shell-mode"))):
        return started._replace(lines=(" ".join(words),))
    if started.wrapper in ("npx", "pnpm exec", "composer exec") and "--" in words:
        position = words.index("--")  # The wrapper's own, as in `npm exec jest -- --ci`.
        words = (*words[:position], *words[position + 1 :])
    return started._replace(words=words)


def _shortcut_of(words: Words) -> Started | None:
    """`yarn jest`, `yarn run jest` and `yarn workspace web jest` may start jest."""
    program = usual_name(words[0])
    reader = _Reader(words, "")
    operands = reader.take_operands(1) if reader.takes("workspace") else ()
    is_explicit = reader.takes("exec") or (program != "pnpm" and reader.takes("run"))
    reader.take_options()
    if not reader.remaining or (reader.remaining[0] in subcommands_of(program) and not is_explicit):
        return None
    if program == "bun" and "." in reader.remaining[0]:  # It is a file, which bun runs itself.
        return None
    return Started(SHORTCUTS[program], GUESS, tuple(reader.options), operands, tuple(reader.remaining))


def _module_of(words: Words) -> Started | None:
    """`python -m pip` starts pip."""
    remaining = deque(words[1:])
    while remaining and re.fullmatch(r"-\w.*", remaining[0]):
        name, value = split_word(remaining.popleft(), _PYTHON_OPTIONS, has_clusters=True)[-1]
        if name in _PYTHON_OPTIONS and value is None and remaining:
            value = remaining.popleft()
        if name == "-m" and value:
            return Started("python -m", Sort.PLAIN, words=(value, *remaining))
        if name == "-c":
            break
    return None
