"""Reading one shell word: its quotes, escapes and expansions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.predict.shell.syntax import escapes
from mneme.predict.shell.syntax.nodes import Computed, Node, Parameter, Part, Substitution, Template, Text, Word

SYNTAX_ERROR = "the command is not valid bash"
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[[^]]*\])?(\+?)=")
VARIABLE = r"\$[A-Za-z_][A-Za-z0-9_]*+|\$[0-9@*#?$!-]|\$\{[A-Za-z_][A-Za-z0-9_]*+\}"  # With no operator.

_PLAIN = re.compile(r"""[^ \t\n;&|()<>'"\\$`]+""")
_PLAIN_IN_BRACKETS = re.compile(r"""[^"'\\$`(){}]+|.""", re.DOTALL)
_QUOTED_TEXT = re.compile(r"""(?:[^"\\$`]++|\\.?)++""", re.DOTALL)
_QUOTED_ESCAPE = re.compile(r"""\\(?:\n|(["\\$`]))""")
_VARIABLE = re.compile(VARIABLE)
_TEMPLATE = re.compile(rf"(?:[^\\$`]++|\\.?|{VARIABLE}|\$(?![({{\[]))++", re.DOTALL)
_BRACED = re.compile(r"([A-Za-z_][A-Za-z0-9_]*(?:\[@\](?=\}))?|[0-9]+|[@*])(:?[-+]|##?|%%?|//?|(?=\}))")
_SINGLE_QUOTED = re.compile(r"'([^']*)'")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]++|\\.)*+)'", re.DOTALL)
_BACKQUOTED = re.compile(r"`((?:[^`\\]++|\\.)*+)`", re.DOTALL)
_ARRAY_GAP = re.compile(r"(?:\s|\\\n|#.*)*+")


class Allowance:
    """How many more tokens may be read. The readers of one command line share it."""

    def __init__(self) -> None:
        self._tokens = self._scripts = 0

    def count_token(self) -> None:
        self._tokens += 1
        if self._tokens > limits.COMMAND_TOKENS:
            raise OverLimit(f"the command has more than {limits.COMMAND_TOKENS:,} words")

    def count_script(self) -> None:
        """Each substitution costs a parse, and would take at least two steps."""
        self._scripts += 1
        if self._scripts * 2 > limits.COMMAND_STEPS:
            raise OverLimit(f"it takes more than {limits.COMMAND_STEPS:,} steps")


class WordReader(ABC):
    """A position in some text. Each method reads one thing, and moves past it."""

    def __init__(self, text: str, allowance: Allowance, depth: int = 0) -> None:
        self.text, self.allowance, self.depth = text, allowance, depth
        self.position = 0

    @abstractmethod
    def script(self, nested: bool = False) -> Node:
        """Read commands to the end or, if `nested`, past the bracket that closes them."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def skip(self, *texts: str) -> bool:
        for text in texts:
            if self.text.startswith(text, self.position):
                self.position += len(text)
                return True
        return False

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
        return type(self)(text, self.allowance, self.depth)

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
        """A quoted text, an escape or an expansion."""
        self.allowance.count_token()
        if self.skip("\\\n"):
            return ()
        if self.skip("\\"):
            escaped = self.text[self.position : self.position + 1]
            self.position += 1
            return (Text(escaped or "\\", quoted=True),)
        if self.skip('"', '$"'):
            return self._double_quoted()
        if self.text.startswith("'", self.position):
            return (Text(self.require(_SINGLE_QUOTED)[1], quoted=True),)
        if ansi := self.take(_ANSI_QUOTED):
            return (Text(escapes.unescape(ansi[1], escapes.ANSI_C), quoted=True),)
        return (self._expansion(quoted=False),)

    def _double_quoted(self) -> Word:
        parts: list[Part] = []
        while not self.skip('"'):
            if self.text.startswith(("$", "`"), self.position):
                parts.append(self._expansion(quoted=True, in_double_quotes=True))
            else:
                parts.append(Text(_QUOTED_ESCAPE.sub(r"\1", self.require(_QUOTED_TEXT)[0]), quoted=True))
        return tuple(parts) or (Text("", quoted=True),)

    def heredoc(self) -> Word:
        """All of the text, as the body of an unquoted heredoc."""
        parts: list[Part] = []
        while self.position < len(self.text):
            if plain := self.take(_TEMPLATE):
                parts.append(Template(plain[0]))
            else:
                parts.append(self._expansion(quoted=True))
        return tuple(parts)

    def _expansion(self, quoted: bool, in_double_quotes: bool = False) -> Part:
        self.allowance.count_token()
        if variable := self.take(_VARIABLE):
            return plain_parameter(variable[0], quoted)
        if self.text.startswith("`", self.position):
            escaped = r'\\([\\$`"])' if in_double_quotes else r"\\([\\$`])"
            script = re.sub(escaped, r"\1", self.require(_BACKQUOTED)[1])
            return Substitution(self.reader_of(script).script(), quoted)
        self.position += 1
        if arithmetic := self.arithmetic():
            return arithmetic
        if self.skip("("):
            return Substitution(self.script(nested=True), quoted)
        if self.skip("{"):
            head = self.take(_BRACED)
            operand = self._balanced("{", "}")
            return Parameter(head[1], quoted, head[2], operand) if head else Computed(operand)
        if self.text.startswith("[", self.position):
            raise CannotTell("the command uses the old form of arithmetic")
        return Text("$", quoted)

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
                self.allowance.count_token()
                if self.text.startswith(tuple("'\"\\$`"), self.position):
                    parts += self._special()
                    continue
                text = self.require(_PLAIN_IN_BRACKETS)[0]
                if text == opener:
                    open_count += 1
                elif text == closer:
                    open_count -= 1
                if not open_count:
                    return tuple(parts)
                parts.append(Text(text))

    def _array(self) -> Computed:
        items: list[Word] = []
        with self.deeper():
            while self.take(_ARRAY_GAP) and not self.skip(")"):
                self.allowance.count_token()
                items.append(self.word())
        return Computed(tuple(part for item in items for part in item), tuple(items))


def plain_parameter(written: str, quoted: bool) -> Parameter:
    """The parameter in `$name` or `${name}`."""
    return Parameter(written[1:].strip("{}"), quoted)


def _extend(parts: list[Part], more: Word | list[Part]) -> None:
    """Append, joining bare text that a line continuation split."""
    for part in more:
        last = parts[-1] if parts else None
        if isinstance(last, Text) and isinstance(part, Text) and not last.quoted and not part.quoted:
            parts[-1] = Text(last.text + part.text)
        else:
            parts.append(part)
