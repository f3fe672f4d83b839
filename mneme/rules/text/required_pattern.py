"""REQUIRE_PATTERN: a file that lacks a pattern. With `when`, only a file that matches that one."""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import instructions
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, Kind
from mneme.rules.text.pattern import compiled


class Options(NamedTuple):
    when: str = ""


def _read(fields: Fields) -> tuple[str, Options]:
    pattern, when = fields.text("value"), fields.text("when")
    compiled(pattern)
    compiled(when)
    return pattern, Options(when)


def _describe(rule: Rule) -> str:
    options: Options = rule.options
    condition = f" if it matches `{options.when}`" if options.when else ""
    return f"each file must match `{rule.value}`{condition}"


def _find(rule: Rule, source: Source) -> Iterator[Hit]:
    options: Options = rule.options
    applies = not source.unknowns and compiled(options.when).search(source.data)
    if applies and not compiled(rule.value).search(source.data):
        yield Hit("missing")


def _is_as_strict(new: Rule, old: Rule) -> bool:
    return new.value == old.value and new.options in (Options(), old.options)


KIND = Kind(
    describe=_describe,
    fields=("when",),
    read=_read,
    in_text=_find,
    concerns=instructions.is_for_text_rule,
    is_as_strict=_is_as_strict,
)
