"""FORBID_CALL: a call of a dotted name, under whatever alias."""

import re
from collections.abc import Iterator

from mneme.errors import MnemeError, NoReader
from mneme.languages import table as languages
from mneme.languages.calls import calls_of, split_name
from mneme.languages.imports import Name
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, Kind


def _name(rule: Rule) -> Name:
    return split_name(rule.value.removesuffix("()").removesuffix("!"))


def _read(fields: Fields) -> tuple[str, None]:
    value = fields.text("value")
    if not re.fullmatch(r"[\w$@][\w$@:./-]*!?(\(\))?", value):
        remedy = "Name the function alone, as in os.system. For text, use FORBID_LITERAL or FORBID_PATTERN."
        raise MnemeError(f"{value!r} is not a dotted name", remedy)
    return value, None


def reads(_rule: Rule, path: str) -> bool:
    language = languages.language_of(path)
    return bool(language and language.queries) or languages.lacks_grammar(path) or not languages.extension(path)


def language_to_read(source: Source) -> languages.Language | None:
    """None for a file with no extension that turns out not to be a script."""
    if source.language is None and languages.extension(source.path):
        raise NoReader(f"there is no grammar for {languages.extension(source.path)} files")
    return source.language


def find(rule: Rule, source: Source) -> Iterator[Hit]:
    name = _name(rule)
    if language_to_read(source) and source.mentions(name[-1]):
        yield from (Hit(rule.value, call.start, call.end) for call in source.derive(calls_of) if name in call.names)


KIND = Kind(describe=lambda rule: f"do not call `{rule.value}`", read=_read, in_text=find, concerns=reads)
