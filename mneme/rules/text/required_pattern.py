"""REQUIRE_PATTERN: a file that lacks a pattern. With `when`, only a file that matches that one."""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit
from mneme.rules.text.pattern import compiled
from mneme.rules.text.plain_text import AnyText


class Options(NamedTuple):
    when: str = ""


class RequirePattern(AnyText):
    fields = ("when",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        pattern, when = fields.text("value"), fields.text("when")
        compiled(pattern)
        compiled(when)
        return pattern, Options(when)

    def describe(self, rule: Rule) -> str:
        options: Options = rule.options
        condition = f" if it matches `{options.when}`" if options.when else ""
        return f"each file must match `{rule.value}`{condition}"

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        options: Options = rule.options
        applies = not source.unknowns and compiled(options.when).search(source.data)
        if applies and not compiled(rule.value).search(source.data):
            yield Hit("missing")

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return new.value == old.value and new.options in (Options(), old.options)


KIND = RequirePattern()
