"""FORBID_PATTERN, on RE2 so that no pattern can hang a check."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, Screen
from mneme.rules.text import plain_text as text
from mneme.rules.text.plain_text import AnyText


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(b"(?m)" + pattern.encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        remedy = "Use RE2 syntax, which has no lookaround or backreferences, and escape literal punctuation."
        raise MnemeError(f"the pattern is not valid ({cause.replace('(?m)', '', 1)})", remedy) from error


def _matches(rule: Rule, source: Source) -> Iterator[Hit]:
    for match in compiled(rule.value).finditer(source.data):
        start, end = match.span()
        if end > start:
            # Without its blank space, a match stays the same debt when it is re-indented or re-wrapped.
            yield Hit("".join(source.text(start, end).split()), start, end)


class ForbidPattern(AnyText):
    fields = text.FIELDS

    def read(self, fields: Fields) -> tuple[str, text.Options]:
        compiled(fields.text("value"))
        return text.read(fields)

    def describe(self, rule: Rule) -> str:
        return f"do not write text matching `{rule.value}`"

    def in_text(self, rule: Rule, source: Source) -> Iterable[Hit]:
        return text.counted_hits(rule, source, _matches(rule, source))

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

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return text.is_as_strict(new, old)


KIND = ForbidPattern()
