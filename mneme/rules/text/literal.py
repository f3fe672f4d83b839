"""FORBID_LITERAL: exact text that is not part of a longer identifier."""

from collections.abc import Iterator
from string import ascii_letters, digits

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import instructions, screens
from mneme.rules.kind import Hit, Kind
from mneme.rules.text import plain_text as text

_IDENTIFIER = frozenset(f"{ascii_letters}{digits}_-".encode())


def _occurrences(rule: Rule, source: Source) -> Iterator[Hit]:
    literal, data = rule.value.encode(), source.data
    start = data.find(literal)
    while start >= 0:
        end = start + len(literal)
        runs_back = start > 0 and literal[0] in _IDENTIFIER and data[start - 1] in _IDENTIFIER
        runs_on = end < len(data) and literal[-1] in _IDENTIFIER and data[end] in _IDENTIFIER
        if runs_back or runs_on:
            start = data.find(literal, start + 1)
        else:
            yield Hit(rule.value, start, end)
            start = data.find(literal, end)


KIND = Kind(
    describe=lambda rule: f"do not write `{rule.value}`",
    fields=text.FIELDS,
    read=text.read,
    in_text=lambda rule, source: text.counted_hits(rule, source, _occurrences(rule, source)),
    screen=screens.by_words(lambda rule: rule.value),
    concerns=instructions.is_for_text_rule,
    is_as_strict=text.is_as_strict,
)
