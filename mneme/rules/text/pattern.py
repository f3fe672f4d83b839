"""FORBID_PATTERN: each match of an RE2 pattern."""

from collections.abc import Iterator, Sequence

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, Hit, Screen
from mneme.rules.patterns import compiled
from mneme.rules.text.plain_text import ForbiddenText, Options, quoted_anchors


class ForbidPattern(ForbiddenText):
    def read(self, fields: Fields) -> tuple[str, Options]:
        fields.pattern("value")
        return super().read(fields)

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        return quoted_anchors(rule)

    def describe(self, rule: Rule) -> str:
        return f"do not write text matching `{rule.value}`{self.where(rule)}"

    def matches(self, rule: Rule, source: Source) -> Iterator[Hit]:
        for match in compiled(rule.value).finditer(source.data):
            start, end = match.span()
            if end > start:
                # Without its blank space, a match stays the same debt when it is re-indented or re-wrapped.
                yield Hit("".join(source.text(start, end).split()), start, end)

    def screen(self, rules: Sequence[Rule]) -> Screen:
        """RE2's filter finds in one pass the patterns whose fixed text is in a file."""
        import re2

        patterns = re2.Filter()
        try:
            for rule in rules:
                patterns.Add(b"(?m)" + rule.value.encode())
            patterns.Compile()
        except re2.error:
            return lambda _source: range(len(rules))
        return lambda source: patterns.Match(source.data, potential=True) or ()


KIND = ForbidPattern()
