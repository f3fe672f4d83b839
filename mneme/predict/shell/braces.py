"""Brace expansion: `{a,b}` and `{1..3}`."""

import re
from collections.abc import Iterable, Iterator

from mneme import limits
from mneme.errors import OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.syntax.nodes import Part, Text, Word

_OPEN, _COMMA, _CLOSE = Text("{"), Text(","), Text("}")
_RANGE = re.compile(r"(0|-?[1-9]\d{0,8})\.\.(0|-?[1-9]\d{0,8})")


def expanded(word: Word) -> Iterator[Word]:
    """The words that one stands for."""
    if not any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word):
        yield word
        return
    tokens = _tokens(word)
    for start, token in enumerate(tokens):
        end = _closing(tokens, start) if token == _OPEN else None
        if end is None:
            continue
        alternatives = _alternatives(tokens[start + 1 : end])
        if alternatives is not None:
            for alternative in alternatives:
                yield from expanded((*tokens[:start], *alternative, *tokens[end + 1 :]))
            return
    yield word


def _tokens(word: Word) -> list[Part]:
    """The word's parts, with each bare brace and comma as a part of its own."""
    tokens: list[Part] = []
    for part in word:
        if isinstance(part, Text) and not part.quoted:
            tokens += [Text(text) for text in re.split("([{,}])", part.text) if text]
        else:
            tokens.append(part)
    if len(tokens) > limits.BRACE_TOKENS:
        raise OverLimit("a word has too many braces")
    return tokens


def _closing(tokens: list[Part], start: int) -> int | None:
    depth = 0
    for position in range(start, len(tokens)):
        if tokens[position] == _OPEN:
            depth += 1
        elif tokens[position] == _CLOSE:
            depth -= 1
        if depth == 0:
            return position
    return None


def _alternatives(inner: list[Part]) -> Iterable[list[Part]] | None:
    """What the tokens between two braces offer. None if they are plain text."""
    alternatives: list[list[Part]] = [[]]
    depth = 0
    for token in inner:
        if token == _OPEN:
            depth += 1
        elif token == _CLOSE:
            depth -= 1
        if token == _COMMA and depth == 0:
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    if len(alternatives) > 1:
        return alternatives
    match inner:
        case [Text(text, quoted=False)] if ".." in text:
            return _range(text)
    return None


def _range(text: str) -> Iterable[list[Part]]:
    bounds = _RANGE.fullmatch(text)
    if bounds is None:
        return [[Text(UNKNOWN)]]
    first, last = int(bounds[1]), int(bounds[2])
    step = 1 if first <= last else -1
    return ([Text(str(number))] for number in range(first, last + step, step))
