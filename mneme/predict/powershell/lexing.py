"""Where PowerShell's strings, brackets and bare words end."""

import re

from mneme.errors import CannotTell

# PowerShell takes typographic quotation marks for plain ones.
SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b"
DOUBLE_QUOTES = '"\u201c\u201d\u201e'

VARIABLE = re.compile(r"\$(?:\{[^}]*\}|(?:\w+:(?=\w))?\w[\w?]*|[?$^])")
COMMENT = re.compile(r"(?s:<#.*?#>)|#[^\r\n]*")
STRING_START = re.compile(rf"@?[{SINGLE_QUOTES}{DOUBLE_QUOTES}]")
GROUP_START = re.compile(r"[$@]?\(|@?\{")

_VERBATIM = re.compile(rf"[{SINGLE_QUOTES}](?:[^{SINGLE_QUOTES}]++|[{SINGLE_QUOTES}]{{2}})*+[{SINGLE_QUOTES}]")
_HERE_STRING = re.compile(r"""(?s)@(['"])[ \t]*(?=\r?\n).*?\n\1@""")
_IN_DOUBLE_QUOTES = re.compile(rf"(?s)`.|\$\(|[{DOUBLE_QUOTES}]{{1,2}}")
_IN_A_GROUP = re.compile(rf"(?s)`.|<#|(?<![^\s;({{|])#|[(){{}}\[\]]|{STRING_START.pattern}")
_PLAIN = re.compile(rf"(?s)(?:[^\s,;|&(){{}}`${SINGLE_QUOTES}{DOUBLE_QUOTES}]|`[^\r\n]|\$\{{[^}}]*\}}|\$(?!\())++")
_MEMBER = re.compile(r"(?:\.|::)[A-Za-z_]\w*")
_CLOSING = {"(": ")", "{": "}", "[": "]"}


def _unclosed() -> CannotTell:
    return CannotTell("PowerShell would refuse it: a string or a bracket is left open")


def end_of_string(code: str, start: int) -> int:
    if code[start] in DOUBLE_QUOTES:
        return _end_of_expandable(code, start + 1)
    string = (_HERE_STRING if code[start] == "@" else _VERBATIM).match(code, start)
    if string is None:
        raise _unclosed()
    return string.end()


def _end_of_expandable(code: str, position: int) -> int:
    while mark := _IN_DOUBLE_QUOTES.search(code, position):
        if len(mark[0]) == 1:
            return mark.end()
        position = end_of_group(code, mark.start()) if mark[0] == "$(" else mark.end()
    raise _unclosed()


def end_of_group(code: str, start: int) -> int:
    """Where the bracket that opens at `start`, perhaps after a `$` or `@`, has closed."""
    position = start + 1 if code[start] in "$@" else start
    closing = _CLOSING[code[position]]
    position += 1
    while mark := _IN_A_GROUP.search(code, position):
        if mark[0] == closing:
            return mark.end()
        if mark[0] in "({":
            position = end_of_group(code, mark.start())
        elif STRING_START.match(mark[0]):
            position = end_of_string(code, mark.start())
        elif comment := COMMENT.match(code, mark.start()):
            position = comment.end()
        else:
            position = mark.end()
    raise _unclosed()


def end_of_bare_word(code: str, position: int) -> int:
    while position < len(code):
        if plain := _PLAIN.match(code, position):
            position = plain.end()
        elif code[position] in SINGLE_QUOTES + DOUBLE_QUOTES:
            position = end_of_string(code, position)
        elif code.startswith("$(", position):
            position = end_of_group(code, position)
        else:
            break
    return position


def end_of_members(code: str, position: int) -> int:
    """Past the properties, method calls and indexes that follow a value."""
    while True:
        if member := _MEMBER.match(code, position):
            position = end_of_group(code, member.end()) if code.startswith("(", member.end()) else member.end()
        elif code.startswith("[", position):
            position = end_of_group(code, position)
        else:
            return position
