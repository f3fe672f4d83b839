"""REQUIRE_PATTERN: a file or a message that lacks a pattern. With `when`, only one that matches that."""

from collections.abc import Iterator

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, Hit
from mneme.rules.patterns import compiled
from mneme.rules.text.plain_text import (
    FilesOrMessages,
    Options,
    options_of,
    places_in_words,
    quoted_anchors,
    read_places,
)


class RequirePattern(FilesOrMessages):
    fields = ("when", "in")

    def read(self, fields: Fields) -> tuple[str, Options]:
        return fields.pattern("value"), Options(read_places(fields), when=fields.pattern("when"))

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        return quoted_anchors(rule)

    def describe(self, rule: Rule) -> str:
        when = options_of(rule).when
        condition = f" if it matches `{when}`" if when else ""
        return f"{places_in_words(rule, 'and') or 'each file'} must match `{rule.value}`{condition}"

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        applies = not source.unknowns and compiled(options_of(rule).when).search(source.data)
        if applies and not compiled(rule.value).search(source.data):
            yield Hit("missing")


KIND = RequirePattern()
