"""Backslash escapes, which differ a little between `$'...'`, printf and echo."""

import re

from mneme.errors import CannotTell

_LETTERS = dict(zip("abeEfnrtv\\", "\a\b\x1b\x1b\f\n\r\t\v\\", strict=True))
_CODES = r"x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[abeEfnrtv\\]"

ANSI_C = re.compile(rf"""\\([0-7]{{1,3}}|{_CODES}|['"?c])""")
PRINTF_FORMAT = re.compile(rf"""\\([0-7]{{1,3}}|{_CODES}|['"?])""")
PRINTF_ARGUMENT = re.compile(rf"\\(0?[0-7]{{1,3}}|{_CODES}|c)")
ECHO = re.compile(rf"\\(0[0-7]{{0,3}}|{_CODES}|c)")


def unescape(text: str, dialect: re.Pattern[str]) -> str:
    return dialect.sub(lambda match: _character(match[1]), text)


def _character(escape: str) -> str:
    if escape.isdigit():
        code = int(escape, 8)
    elif escape.startswith(("x", "u", "U")):
        code = int(escape[1:], 16)
    elif escape == "c":
        code = 0
    else:
        return _LETTERS.get(escape, escape)
    if not 0 < code < 128:
        raise CannotTell("an escape depends on the locale, or ends the text")
    return chr(code)
