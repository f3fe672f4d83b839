"""POSIX's regular expressions, as RE2 has them."""

import re
from itertools import pairwise
from typing import Any

from mneme.errors import CannotTell

_TOKEN = re.compile(r"(?s)\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\.|.")
_CLASS = re.compile(r"(\[:[a-z]+:\])")
_OPERATORS = "(){}|+?"  # In a basic expression these are plain, and with a backslash they are operators.
_GNU_OPERATORS = "|+?"
_GNU_ESCAPES = "ntwWsSbB"


def _not_followed() -> CannotTell:
    return CannotTell("the script of `sed` has a pattern that is not followed on this system")


def compiled(pattern: str, is_extended: bool, is_gnu: bool, ignores_case: bool = False) -> Any:
    import re2

    if not pattern:  # It stands for the last one used.
        raise _not_followed()
    pieces = [_translated(token, is_extended, is_gnu) for token in _TOKEN.findall(pattern)]
    if not is_extended:
        pieces = [_in_its_place(pieces, index) for index in range(len(pieces))]
    if any(piece in ("?", "+") and before in ("(", "*", "+", "?", "}") for before, piece in pairwise(pieces)):
        raise _not_followed()  # RE2 would take it for a flag, or for a lazy repeat.
    if any(before in (r"\b", r"\B", "^", "$") and piece in ("*", "+", "?", "{") for before, piece in pairwise(pieces)):
        raise _not_followed()
    options = re2.Options()
    options.log_errors = False
    options.longest_match = True
    options.dot_nl = True
    options.case_sensitive = not ignores_case
    try:
        return re2.compile("".join(pieces), options)
    except (re2.error, UnicodeError) as error:
        raise _not_followed() from error


def _translated(token: str, is_extended: bool, is_gnu: bool) -> str:
    if token.startswith("[") and len(token) > 1:
        return _bracket(token)
    if len(token) == 1:
        return "\\" + token if token in _OPERATORS and not is_extended else token
    escaped = token[1]
    if escaped in _OPERATORS and not is_extended:
        if escaped in _GNU_OPERATORS and not is_gnu:
            raise _not_followed()
        return escaped
    if (escaped.isalnum() or escaped in "<>`'") and not (is_gnu and escaped in _GNU_ESCAPES):
        raise _not_followed()
    return token


def _bracket(token: str) -> str:
    """There, the seds differ about a backslash."""
    if "\\" in token or "[." in token or "[=" in token:
        raise _not_followed()
    parts = _CLASS.split(token[1:-1])
    return "[" + "".join(part if _CLASS.fullmatch(part) else part.replace("[", r"\[") for part in parts) + "]"


def _in_its_place(pieces: list[str], index: int) -> str:
    """In a basic expression, `^`, `$` and `*` are plain where they can have no other meaning."""
    piece = pieces[index]
    is_first = index == 0 or pieces[index - 1] in ("(", "|")
    is_last = index == len(pieces) - 1 or pieces[index + 1] in (")", "|")
    follows_the_anchor = index == 1 and pieces[0] == "^"
    is_plain = {"^": not is_first, "$": not is_last, "*": is_first or follows_the_anchor}.get(piece, False)
    return "\\" + piece if is_plain else piece
