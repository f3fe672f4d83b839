"""Reading the part of sed's language that edits one line at a time: `s`, `d`, `p`, `a`, `i` and `c`, with addresses.

Whatever else there is, and whatever the versions of BSD's sed differ about, is refused as not known.
"""

import re
from typing import Any, NamedTuple

from mneme.errors import CannotTell
from mneme.predict.shell.sed import patterns

Address = Any  # A line's number, "$", or a compiled pattern.

_BETWEEN_COMMANDS = re.compile(r"[\s;]*")
_BLANK = re.compile(r"[ \t]*")
_LINE = re.compile(r"[1-9]\d{0,8}|\$")
_END = re.compile(r"[ \t]*(?=[;\n]|\Z)")
_END_IN_GNU = re.compile(r"[ \t]*(?=[;\n}]|\Z)")
_FLAGS = re.compile(r"[gpIi]*")
_TEXT = re.compile(r"\\\n(?P<text>(?:[^\\\n]|\\[\\\n])+)(?=\n|\Z)")
_BEFORE_TEXT_IN_GNU = r"\\\n|[ \t]*\\(?=[^ntr\\\n])|[ \t]*(?=[^\\\s])"
_TEXT_IN_GNU = re.compile(rf"(?:{_BEFORE_TEXT_IN_GNU})(?P<text>(?:[^\\\n]|\\[\\\nnt])+)(?=\n|\Z)")
_ESCAPES_IN_GNU = {"n": "\n", "t": "\t"}


class Substitution(NamedTuple):
    pattern: Any
    replacement: list[str | int]  # A number stands for that group.
    is_global: bool
    prints: bool


class Command(NamedTuple):
    first: Address
    last: Address
    is_negated: bool
    letter: str
    text: str = ""
    substitution: Substitution | None = None
    block: "tuple[Command, ...]" = ()


def parse(script: str, is_extended: bool, is_gnu: bool) -> tuple[Command, ...]:
    return _Reader(script, is_extended, is_gnu).commands(until="")


def _not_followed() -> CannotTell:
    return CannotTell("the script of `sed` is not followed on this system")


class _Reader:
    def __init__(self, script: str, is_extended: bool, is_gnu: bool) -> None:
        self._script, self._position = script, 0
        self._is_extended, self._is_gnu = is_extended, is_gnu

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        match = pattern.match(self._script, self._position)
        if match is None:
            raise _not_followed()
        self._position = match.end()
        return match

    def _next(self) -> str:
        return self._script[self._position : self._position + 1]

    def _takes(self, character: str) -> bool:
        self._take(_BLANK)
        is_next = self._next() == character
        self._position += is_next
        return is_next

    def commands(self, until: str) -> tuple[Command, ...]:
        commands = []
        while self._take(_BETWEEN_COMMANDS) and not self._takes(until):
            commands.append(self._command())
        return tuple(commands)

    def _command(self) -> Command:
        first = self._address()
        last = self._address() if first and self._takes(",") else None
        command = Command(first, last, self._takes("!"), self._take(re.compile(r" *([sdpaic{])"))[1])
        if command.letter in "aic":
            if command.letter == "c" and last:
                raise _not_followed()
            return command._replace(text=self._text())
        if command.letter == "s":
            command = command._replace(substitution=self._substitution())
        elif command.letter == "{":
            command = command._replace(block=self.commands(until="}"))
        self._take(_END_IN_GNU if self._is_gnu else _END)
        return command

    def _address(self) -> Address:
        if self._takes("/"):
            return patterns.compiled(self._up_to("/"), self._is_extended, self._is_gnu)
        if not _LINE.match(self._script, self._position):
            return None
        line = self._take(_LINE)[0]
        return line if line == "$" else int(line)

    def _up_to(self, delimiter: str) -> str:
        """An escaped delimiter that is an operator too means different things to different seds."""
        text = self._take(re.compile(rf"(?s)((?:\\.|[^\\\n{re.escape(delimiter)}])*){re.escape(delimiter)}"))[1]
        if delimiter not in "/#@,:!%~=" and "\\" + delimiter in text:
            raise _not_followed()
        return text

    def _substitution(self) -> Substitution:
        delimiter = self._take(re.compile(r"[^\w\s\\]"))[0]
        pattern, replacement = self._up_to(delimiter), self._up_to(delimiter)
        flags = self._take(_FLAGS)[0].lower()
        if len(set(flags)) < len(flags) or ("i" in flags and not self._is_gnu):
            raise _not_followed()
        regex = patterns.compiled(pattern, self._is_extended, self._is_gnu, ignores_case="i" in flags)
        pieces = [self._replacing(piece) for piece in re.findall(r"(?s)\\.|&|[^\\&]+", replacement)]
        if any(isinstance(piece, int) and piece > regex.groups for piece in pieces):
            raise _not_followed()
        return Substitution(regex, pieces, "g" in flags, "p" in flags)

    def _replacing(self, piece: str) -> str | int:
        if not piece.startswith("\\"):
            return 0 if piece == "&" else piece
        if piece[1] in "123456789":
            return int(piece[1])
        if self._is_gnu and piece[1] in _ESCAPES_IN_GNU:
            return _ESCAPES_IN_GNU[piece[1]]
        if piece[1].isalnum():
            raise _not_followed()
        return piece[1]

    def _text(self) -> str:
        written = self._take(_TEXT_IN_GNU if self._is_gnu else _TEXT)["text"]
        text = re.sub(r"(?s)\\(.)", lambda escape: _ESCAPES_IN_GNU.get(escape[1], escape[1]), written)
        if not self._is_gnu and re.search(r"(?m)^[ \t]", text):  # Some versions take the indentation off.
            raise _not_followed()
        return text
