"""The text that a string or a bare word stands for."""

import re
from collections.abc import Callable

from mneme.predict.powershell import lexing
from mneme.predict.powershell.lexing import DOUBLE_QUOTES, SINGLE_QUOTES
from mneme.predict.powershell.values import Value, as_text, joined

Evaluate = Callable[[str], Value]  # For a variable, or a `$(...)`.

_ESCAPES = {"0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_EXPANDED = rf"`u\{{(?P<code>[\da-fA-F]{{1,5}})\}}|`(?P<escaped>(?s:.))|\$\(|{lexing.VARIABLE.pattern}"
_IN_A_HERE_STRING = re.compile(_EXPANDED)
_IN_DOUBLE_QUOTES = re.compile(rf"{_EXPANDED}|[{DOUBLE_QUOTES}](?P<doubled>[{DOUBLE_QUOTES}])")
_IN_A_BARE_WORD = re.compile(rf"{_EXPANDED}|[{SINGLE_QUOTES}{DOUBLE_QUOTES}]")
_HERE_STRING_BODY = re.compile(r"(?s)@.[ \t]*\r?\n(?:(.*?)\r?\n)?.@")


def of_string(string: str, evaluate: Evaluate) -> str:
    if here := _HERE_STRING_BODY.fullmatch(string):
        body = here[1] or ""
        return body if string[1] == "'" else _expanded(body, _IN_A_HERE_STRING, evaluate)
    if string[0] in SINGLE_QUOTES:
        return re.sub(f"[{SINGLE_QUOTES}]([{SINGLE_QUOTES}])", r"\1", string[1:-1])
    return _expanded(string[1:-1], _IN_DOUBLE_QUOTES, evaluate)


def of_bare_word(word: str, evaluate: Evaluate) -> str:
    return _expanded(word, _IN_A_BARE_WORD, evaluate)


def _expanded(text: str, marks: re.Pattern[str], evaluate: Evaluate) -> str:
    parts: list[Value] = []
    position = 0
    while mark := marks.search(text, position):
        parts.append(text[position : mark.start()])
        part, position = _meaning(text, mark, evaluate)
        parts.append(part)
    return joined("", [*parts, text[position:]])


def _meaning(text: str, mark: re.Match[str], evaluate: Evaluate) -> tuple[str, int]:
    """What a mark stands for, and where that ends."""
    if mark["code"]:
        return chr(int(mark["code"], 16)), mark.end()
    if mark["escaped"]:
        return _ESCAPES.get(mark["escaped"], mark["escaped"]), mark.end()
    if mark.lastgroup == "doubled":
        return mark["doubled"], mark.end()
    if mark[0].startswith("$"):
        end = lexing.end_of_group(text, mark.start()) if mark[0] == "$(" else mark.end()
        return as_text(evaluate(text[mark.start() : end])), end
    end = lexing.end_of_string(text, mark.start())
    return of_string(text[mark.start() : end], evaluate), end
