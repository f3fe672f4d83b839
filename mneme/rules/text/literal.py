"""FORBID_LITERAL: exact text that is not part of a longer identifier."""

from collections.abc import Iterator, Sequence
from string import ascii_letters, digits

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import screens
from mneme.rules.kind import Hit, Screen
from mneme.rules.text.plain_text import ForbiddenText

_IDENTIFIER = frozenset(f"{ascii_letters}{digits}_-".encode())


class ForbidLiteral(ForbiddenText):
    def describe(self, rule: Rule) -> str:
        return f"do not write `{rule.value}`{self.where(rule)}"

    def matches(self, rule: Rule, source: Source) -> Iterator[Hit]:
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

    def screen(self, rules: Sequence[Rule]) -> Screen:
        return screens.by_words(rules, lambda rule: rule.value)


KIND = ForbidLiteral()
