"""FORBID_CALL: a call of a dotted name, under whatever alias."""

import re
from collections.abc import Iterator, Sequence

from mneme.errors import CannotTell, MnemeError
from mneme.languages import table as languages
from mneme.languages.calls import calls_of, split_name, syntax_of, unread_call
from mneme.languages.imports import imports_of, reader_of
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import screens
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, Screen, TextKind


class ForbidCall(TextKind):
    ignores_layout = True

    def read(self, fields: Fields) -> tuple[str, None]:
        value = fields.text("value")
        if not re.fullmatch(r"[\w$@\\](?:[\w$@:./\\-]|->)*[!?]?(\(\))?", value):
            remedy = "Name the function alone, as in os.system. For text, use FORBID_LITERAL or FORBID_PATTERN."
            raise MnemeError(f"{value!r} is not a dotted name", remedy)
        return value, None

    def describe(self, rule: Rule) -> str:
        return f"do not call `{rule.value}`"

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        if reader_of(source) is None:
            return
        syntax = syntax_of(source)
        name = split_name(rule.value.removesuffix("()"), syntax)
        if not name:
            return
        last_word = name[-1]
        is_mentioned = last_word.encode() in source.code.lower() if syntax.ignores_case else source.mentions(last_word)
        if not is_mentioned:
            return
        for callee in calls_of(source, name):
            yield Hit(rule.value, callee.first.start_byte, callee.last.end_byte)
        if line := imports_of(source).hidden_at:
            raise CannotTell(f"a syntax error may hide an import on line {line}")
        if line := unread_call(source, last_word):
            raise CannotTell(f"line {line} may hold the call, in code that could not be parsed")

    def screen(self, rules: Sequence[Rule]) -> Screen:
        return screens.by_words(rules, lambda rule: re.split(r"[./:>\\]", rule.value)[-1])

    def concerns(self, rule: Rule, path: str) -> bool:
        return languages.may_be_source(path)

    def can_read(self, rule: Rule, path: str) -> bool:
        return not languages.lacks_reader(path)


KIND = ForbidCall()
