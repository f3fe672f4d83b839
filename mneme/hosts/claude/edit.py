"""How Claude Code's Edit tool finds and replaces text."""

import re

from mneme.hosts.hooks import matching

_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_CURLY = {"'": ("\u2018", "\u2019"), '"': ("\u201c", "\u201d")}


def edited(text: str, old: str, new: str, everywhere: bool) -> str:
    if old not in text:
        start = text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))
        if start >= 0:
            old = text[start : start + len(old)]
            new = _with_quotes_of(old, new)
    matching.require_count(text.count(old), everywhere)
    if not new and not old.endswith("\n") and f"{old}\n" in text:
        old += "\n"
    return text.replace(old, new)


def _with_quotes_of(found: str, new: str) -> str:
    """`new`, with each kind of quote made curly that is curly in the text that it replaces."""
    for straight, (opening, closing) in _CURLY.items():
        if opening in found or closing in found:
            new = re.sub(rf"(?<![^\s(\[{{\u2013\u2014]){straight}", opening, new).replace(straight, closing)
    return new
