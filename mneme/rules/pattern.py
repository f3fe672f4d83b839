"""FORBID_PATTERN and REQUIRE_PATTERN, on RE2 so that no pattern can hang a check."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from mneme.errors import MnemeError
from mneme.model import Rule
from mneme.rules.kind import Hit
from mneme.syntax.source import Source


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


def validate(rule: Rule) -> None:
    compiled(rule.value)
    compiled(rule.when)


def find(rule: Rule, source: Source) -> Iterator[Hit]:
    for match in compiled(rule.value).finditer(source.data):
        start, end = match.span()
        if end > start:
            # Without its blank space, a match stays the same debt when it is re-indented or re-wrapped.
            yield Hit("".join(source.text(start, end).split()), start, end)


def find_missing(rule: Rule, source: Source) -> Iterator[Hit]:
    applies = not source.unknowns and compiled(rule.when).search(source.data)
    if applies and not compiled(rule.value).search(source.data):
        yield Hit("missing")
