"""A script with its commands and strings taken out, for tree-sitter to parse what is left.

The grammar knows statements and expressions well, but misreads everyday arguments: `--format=x`, `-- .`, `a, b` and
`>out`. So each command becomes a name such as `c0`, each string becomes `'0'`, and their words are read here.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from mneme import limits
from mneme.errors import OverLimit
from mneme.predict.powershell import lexing

_BLANK = re.compile(r"(?:[^\S\r\n]|`\r?\n|(?s:<#.*?#>))++")
_LINE_BREAKS = re.compile(r"(?:\s|#[^\r\n]*)++")
_KEYWORD = re.compile(
    r"(?i)(?:function|filter)\s+[\w:-]+|(?:if|elseif|else|foreach|for|while|do|until|switch|try|catch|finally|trap"
    r"|param|begin|process|end|class|enum|using|(?P<leaves>return|throw|exit|break|continue))(?![^\s({;})\[])"
)
_NUMBER = re.compile(r"(?i)(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgtp]b)?(?![a-z\d_\\])")
_COMMAND_START = re.compile(r"[\w./\\%?~`]|&(?!&)")
_CALL_OPERATOR = re.compile(r"&|\.(?=[\s\"'$({])")
_COMMAND_END = re.compile(r"[\r\n;|&)}#]|\Z")
_REDIRECT = re.compile(r"[1-6*]?>>?(?:&[12])?")
_NAMED_WITH_A_COLON = re.compile(r"-[A-Za-z]\w*:")
_TOKEN = re.compile(rf"(?s){lexing.VARIABLE.pattern}|&&|\|\||\w+|.")
_BEFORE_A_STATEMENT = ("\n", "\r", ";", "(", "{", "}", "=", "|", "&&", "||", "in")
_NEVER_SET = "$mneme_unknown"


class Word(NamedTuple):
    text: str
    is_expression: bool = False  # Otherwise it is bare, as `src\$name.py` is.

    @property
    def is_block(self) -> bool:
        return self.is_expression and self.text.startswith("{") and self.text.endswith("}")


class Argument(NamedTuple):
    words: list[Word]  # Several, if there are commas between them.
    label: str = ""  # As in `-Path:a.py`.


class Redirect(NamedTuple):
    operator: str
    target: Word | None


class Invocation(NamedTuple):
    name: Word
    arguments: list[Argument]
    redirects: list[Redirect]


@dataclass
class Skeleton:
    text: str = ""
    commands: list[Invocation] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)  # With their quotation marks.


def skeleton_of(code: str) -> Skeleton:
    if len(code) > limits.COMMAND_BYTES:
        raise OverLimit(f"the command is larger than {limits.COMMAND_BYTES // limits.MIB} MiB")
    return _Scanner(code).scan()


class _Scanner:
    def __init__(self, code: str) -> None:
        self._code = code
        self._position = 0
        self._skeleton = Skeleton()
        self._tokens: list[str] = []
        self._words = 0
        self._previous = "\n"  # The last token that is not blank.

    def scan(self) -> Skeleton:
        while self._position < len(self._code):
            self._count()
            if self._take(_BLANK) or self._take(lexing.COMMENT):
                self._tokens.append(" ")
            elif not self._takes_a_broken_line():
                self._previous = self._token()
                self._tokens.append(self._previous)
        self._skeleton.text = "".join(self._tokens) + "\n"
        return self._skeleton

    def _count(self) -> None:
        self._words += 1
        if self._words > limits.COMMAND_TOKENS:
            raise OverLimit(f"the command has more than {limits.COMMAND_TOKENS:,} words")

    def _sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._code, self._position)

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = self._sees(pattern)
        return self._take_up_to(match.end()) if match else ""

    def _take_up_to(self, end: int) -> str:
        text = self._code[self._position : end]
        self._position = end
        return text

    def _takes_a_broken_line(self) -> bool:
        """A statement goes on after a pipe, a comma or an `=`, and before a pipe."""
        breaks = self._sees(_LINE_BREAKS)
        if breaks is None:
            return False
        goes_on = self._previous in ("|", "&&", "||", ",", "=", "+") or self._code.startswith("|", breaks.end())
        self._take_up_to(breaks.end())
        if not goes_on:
            self._previous = "\n"
        self._tokens.append(" " if goes_on else "\n")
        return True

    def _token(self) -> str:
        starts_a_statement = self._previous.lower() in _BEFORE_A_STATEMENT or self._follows_a_leaving_keyword()
        if self._sees(lexing.STRING_START):
            self._skeleton.strings.append(self._take_up_to(lexing.end_of_string(self._code, self._position)))
            return f"'{len(self._skeleton.strings) - 1}'"
        if self._code.startswith("@{", self._position):
            self._take_up_to(lexing.end_of_group(self._code, self._position))
            return _NEVER_SET
        if self._sees(_REDIRECT):  # After an expression.
            return " | " + self._command(Word("Write-Output"))
        if starts_a_statement and self._previous != "|" and self._sees(_KEYWORD):
            return self._take(_KEYWORD)
        if starts_a_statement and self._sees(_COMMAND_START) and not self._sees(_NUMBER):
            self._take(_CALL_OPERATOR)
            self._take(_BLANK)
            return self._command(self._word())
        return self._take(_TOKEN)

    def _follows_a_leaving_keyword(self) -> bool:
        keyword = _KEYWORD.fullmatch(self._previous)
        return bool(keyword and keyword["leaves"])

    def _command(self, name: Word) -> str:
        command = Invocation(name, [], [])
        self._take(_BLANK)
        while not self._sees(_COMMAND_END):
            self._count()
            self._add_to(command)
            self._take(_BLANK)
        self._skeleton.commands.append(command)
        return f"c{len(self._skeleton.commands) - 1} "

    def _add_to(self, command: Invocation) -> None:
        if operator := self._take(_REDIRECT):
            self._take(_BLANK)
            command.redirects.append(Redirect(operator, None if "&" in operator else self._word()))
        elif self._code.startswith("--% ", self._position):  # The rest of the line is passed on as it is.
            rest = self._take(re.compile(r"[^\r\n|]*"))
            command.arguments.extend(Argument([Word(word)]) for word in re.findall(r'(?:"[^"]*"|[^\s"])+', rest)[1:])
        elif self._code.startswith(",", self._position):
            self._position += 1
            self._take(_LINE_BREAKS)
            if not command.arguments:
                command.arguments.append(Argument([]))
            command.arguments[-1].words.append(self._word())
        else:
            label = self._take(_NAMED_WITH_A_COLON)
            self._take(_BLANK)
            command.arguments.append(Argument([self._word()], label))

    def _word(self) -> Word:
        code, start = self._code, self._position
        end = lexing.end_of_bare_word(code, start)
        variable = self._sees(lexing.VARIABLE)
        if self._sees(lexing.STRING_START):
            value_end = lexing.end_of_string(code, start)
        elif self._sees(lexing.GROUP_START):
            value_end = lexing.end_of_group(code, start)
        elif variable and (variable.end() == end or lexing.end_of_members(code, variable.end()) > variable.end()):
            value_end = variable.end()
        else:
            is_stuck = end == start and not self._sees(_COMMAND_END)
            return Word(self._take_up_to(start + 1 if is_stuck else end))
        return Word(self._take_up_to(lexing.end_of_members(code, value_end)), is_expression=True)
