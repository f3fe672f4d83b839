"""FORBID_CALL: a call of a dotted name, under whatever alias."""

import re
from collections.abc import Iterator

from mneme.errors import CannotTell, MnemeError
from mneme.model import Rule
from mneme.rules.kind import Hit
from mneme.syntax import languages
from mneme.syntax.calls import calls_of, split_name
from mneme.syntax.imports import Name
from mneme.syntax.source import Source


def _name(rule: Rule) -> Name:
    return split_name(rule.value.removesuffix("()").removesuffix("!"))


def validate(rule: Rule) -> None:
    if not re.fullmatch(r"[\w$@][\w$@:./-]*!?(\(\))?", rule.value):
        remedy = "Name the function alone, as in os.system. For text, use FORBID_LITERAL or FORBID_PATTERN."
        raise MnemeError(f"{rule.value!r} is not a dotted name", remedy)


def reads(_rule: Rule, path: str) -> bool:
    language = languages.language_of(path)
    return bool(language and language.queries) or languages.lacks_grammar(path) or not languages.extension(path)


def language_to_read(source: Source) -> languages.Language | None:
    """None for a file with no extension that turns out not to be a script."""
    if source.language is None and languages.extension(source.path):
        raise CannotTell(f"there is no grammar for {languages.extension(source.path)} files")
    return source.language


def find(rule: Rule, source: Source) -> Iterator[Hit]:
    name = _name(rule)
    if language_to_read(source) and source.mentions(name[-1]):
        yield from (Hit(rule.value, call.start, call.end) for call in source.derive(calls_of) if name in call.names)
