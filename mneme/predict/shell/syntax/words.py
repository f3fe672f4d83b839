"""Reading one shell word: its quotes, escapes and expansions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.predict.shell.syntax import escapes
from mneme.predict.shell.syntax.nodes import Computed, Node, Parameter, Part, Substitution, Text, Word

SYNTAX_ERROR = "the command is not valid bash"
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[[^]]*\])?(\+?)=")

_PLAIN = re.compile(r"""[^ \t\n;&|()<>'"\\$`]+""")
_PLAIN_IN_BRACKETS = re.compile(r"""[^"'\\$`(){}]+|.""", re.DOTALL)
_PLAIN_BEFORE = {
    closer: re.compile(rf"(?:[^{closer}\\$`]++|\\[^{closer}\\$`\n])++|.", re.DOTALL) for closer in ('"', "")
}
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(r"([A-Za-z_][A-Za-z0-9_]*(?:\[@\](?=\}))?|[0-9]+|[@*])(:?[-+]|##?|%%?|//?|(?=\}))")
_SINGLE_QUOTED = re.compile(r"'([^']*)'")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]++|\\.)*+)'", re.DOTALL)
_BACKQUOTED = re.compile(r"`((?:[^`\\]++|\\.)*+)`", re.DOTALL)
_ARRAY_GAP = re.compile(r"(?:\s|\\\n|#.*)*+")


class WordReader(ABC):
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text, self.position, self.depth = text, 0, depth

    @abstractmethod
    def script(self, nested: bool = False) -> Node:
        """Read commands to the end or, if `nested`, past the bracket that closes them."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def skip(self, *texts: str) -> bool:
        found = next((text for text in texts if self.text.startswith(text, self.position)), "")
        self.position += len(found)
        return bool(found)

    def require(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise CannotTell(SYNTAX_ERROR)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > limits.COMMAND_DEPTH:
            raise OverLimit(f"the command is nested more than {limits.COMMAND_DEPTH} deep")
        yield
        self.depth -= 1

    def reader_of(self, text: str) -> Self:
        return type(self)(text, self.depth)

    def word(self) -> Word:
        parts: list[Part] = []
        start = self.position
        while self.position < len(self.text):
            if plain := self.take(_PLAIN):
                _extend(parts, [Text(plain[0])])
            elif self.skip("<(", ">("):
                parts.append(Computed((Substitution(self.script(nested=True), quoted=True),)))
            elif self.text[self.position] in "'\"\\$`":
                _extend(parts, self._special())
            elif ASSIGNMENT.fullmatch(self.text, start, self.position) and self.skip("("):
                parts.append(self._array())
            else:
                break
        if self.position == start:
            raise CannotTell(SYNTAX_ERROR)
        return tuple(parts)

    def _special(self) -> Word:
        if self.skip("\\\n"):
            return ()
        if self.skip("\\"):
            self.position += 1
            return (Text(self.text[self.position - 1 : self.position] or "\\", quoted=True),)
        if self.skip('"', '$"'):
            return self.quoted('"')
        if self.text.startswith("'", self.position):
            return (Text(self.require(_SINGLE_QUOTED)[1], quoted=True),)
        if ansi := self.take(_ANSI_QUOTED):
            return (Text(escapes.unescape(ansi[1], escapes.ANSI_C), quoted=True),)
        return (self._expansion(quoted=False),)

    def quoted(self, closer: str) -> Word:
        """Text in double quotes or, with no closer, the body of an unquoted heredoc."""
        parts: list[Part] = []
        while not (self.skip(closer) if closer else self.position == len(self.text)):
            if self.skip("\\\n"):
                continue
            if self.skip("\\\\", "\\$", "\\`", *(['\\"'] if closer else [])):
                parts.append(Text(self.text[self.position - 1], quoted=True))
            elif self.text.startswith(("$", "`"), self.position):
                parts.append(self._expansion(quoted=True, in_double_quotes=bool(closer)))
            else:
                parts.append(Text(self.require(_PLAIN_BEFORE[closer])[0], quoted=True))
        return tuple(parts) or (Text("", quoted=True),)

    def _expansion(self, quoted: bool, in_double_quotes: bool = False) -> Part:
        if self.text.startswith("`", self.position):
            escaped = r'\\([\\$`"])' if in_double_quotes else r"\\([\\$`])"
            return Substitution(self.reader_of(re.sub(escaped, r"\1", self.require(_BACKQUOTED)[1])).script(), quoted)
        self.position += 1
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.skip("("):
            return Substitution(self.script(nested=True), quoted)
        if self.skip("{"):
            head, operand = self.take(_BRACED), self._balanced("{", "}")
            return Parameter(head[1], quoted, head[2], operand) if head else Computed(operand)
        if self.text.startswith("[", self.position):
            raise CannotTell("the command uses the old form of arithmetic")
        name = self.take(_NAME)
        return Parameter(name[0], quoted) if name else Text("$", quoted)

    def arithmetic(self) -> Computed | None:
        start = self.position
        if self.skip("(("):
            inner = self._balanced("(", ")")
            if self.skip(")"):
                return Computed(inner)
            self.position = start  # Two subshells after all.
        return None

    def _balanced(self, opener: str, closer: str) -> Word:
        parts: list[Part] = []
        open_count = 1
        with self.deeper():
            while True:
                if self.text.startswith(tuple("'\"\\$`"), self.position):
                    parts += self._special()
                    continue
                text = self.require(_PLAIN_IN_BRACKETS)[0]
                open_count += (text == opener) - (text == closer)
                if not open_count:
                    return tuple(parts)
                parts.append(Text(text))

    def _array(self) -> Computed:
        items: list[Word] = []
        with self.deeper():
            while self.take(_ARRAY_GAP) and not self.skip(")"):
                items.append(self.word())
        return Computed(tuple(part for item in items for part in item), tuple(items))


def _extend(parts: list[Part], more: Word | list[Part]) -> None:
    """Append, joining bare text that a line continuation split."""
    for part in more:
        last = parts[-1] if parts else None
        if isinstance(last, Text) and isinstance(part, Text) and not last.quoted and not part.quoted:
            parts[-1] = Text(last.text + part.text)
        else:
            parts.append(part)
