"""FORBID_CODE: a match of an ast-grep pattern or rule."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from mneme import limits
from mneme.errors import CannotTell, MnemeError, NoReader, OverLimit, did_you_mean
from mneme.languages import table, unparsed
from mneme.languages.imports import no_reader_for
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.code import ast_grep
from mneme.rules.code.syntax_hits import hit_at
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, Hit, TextKind

_RELATIONS = {"inside": "is inside", "has": "holds", "follows": "follows", "precedes": "precedes"}


class Options(NamedTuple):
    languages: tuple[str, ...]
    config: str  # ast-grep's `rule`, with any `constraints` and `utils`, as JSON.


def _language(name: str, fields: Fields) -> str:
    if language := ast_grep.language_named(name):
        return language
    raise fields.error("language", f"{name!r} is not a language of ast-grep", did_you_mean(name, ast_grep.LANGUAGES))


def _in_words(rule: dict[str, Any]) -> str:
    """An ast-grep rule as a noun phrase."""
    subject = f"any {rule['kind'].replace('_', ' ')}" if "kind" in rule else "code"
    clauses = _clauses({name: part for name, part in rule.items() if name != "kind"})
    return f"{subject} that {clauses}" if clauses else subject


def _clauses(rule: dict[str, Any]) -> str:
    clauses = []
    for name, part in rule.items():
        if name == "pattern":
            clauses.append(f"looks like `{part['context'] if isinstance(part, dict) else part}`")
        elif name == "kind":
            clauses.append(f"is of the kind {part.replace('_', ' ')}")
        elif name == "regex":
            clauses.append(f"has text matching `{part}`")
        elif name in _RELATIONS:
            clauses.append(f"{_RELATIONS[name]} ({_in_words(part)})")
        elif name == "not":
            clauses.append(f"is not code that {_clauses(part)}")
        elif name in ("all", "any"):
            clauses.append((" and " if name == "all" else " or ").join(map(_clauses, part)))
        elif name not in ("stopBy", "field"):
            clauses.append(f"has `{name}: {part}`")
    return " and ".join(clauses)


class ForbidCode(TextKind):
    may_seek_quotes = True
    fields = ("language",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        languages = tuple(_language(name, fields) for name in fields.texts("language"))
        if not languages:
            raise MnemeError(
                "FORBID_CODE needs a language", "Use the long form, with `value:` and `language:` below it."
            )
        written = fields.raw("value")
        if isinstance(written, str):
            value, config = written.strip(), {"rule": {"pattern": written.strip()}}
        elif isinstance(written, dict):
            value, config = json.dumps(written, ensure_ascii=False), written if "rule" in written else {"rule": written}
        else:
            remedy = "Quote a pattern that starts with [. For several, write `any: [{pattern: A}, {pattern: B}]`."
            raise fields.error("value", "value is neither a pattern nor an ast-grep rule", remedy)
        options = Options(languages, json.dumps(config))
        for language in languages:
            try:
                ast_grep.validate(options.config, language)
            except MnemeError as error:
                raise fields.error("value", error.message, error.remedy) from error
        return value, options

    def describe(self, rule: Rule) -> str:
        config = json.loads(rule.options.config)
        words = f"in {' or '.join(rule.options.languages)}, do not write {_in_words(config['rule'])}"
        conditions = [f"${name} {_clauses(part)}" for name, part in config.get("constraints", {}).items()]
        if not conditions and re.search(r"\$[A-Z_$]", words):
            conditions = ["each $ name stands for any code"]
        return f"{words}, where {' and '.join(conditions)}" if conditions else words

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        language = source.language
        if language is None or not language.is_one_of(rule.options.languages):
            return
        if not self.can_read(rule, source.path):
            raise no_reader_for(source.path)
        words = ast_grep.needed_words(rule.options.config)
        if not all(word in source.data for word in words):
            return
        if source.flaw:
            raise NoReader(source.flaw)
        grammar = ast_grep.grammar_for(language, rule.options.languages)
        is_about_the_container = bool(language.container) and grammar == language.name
        if len((source.data if is_about_the_container else source.code).strip()) > limits.PARSED_BYTES:
            raise OverLimit(f"larger than the {limits.PARSED_BYTES // limits.MIB} MiB that is parsed")
        find = partial(ast_grep.matches, rule.options.config, grammar)
        spans = list(find(source.data)) if is_about_the_container else unparsed.in_every_reading(source, find)
        yield from (hit_at(source, start, end) for start, end in spans)
        if not is_about_the_container and (line := unparsed.line_with(source, words, spans)):
            raise CannotTell(f"line {line} may hold a match, in code that could not be parsed")

    def concerns(self, rule: Rule, path: str) -> bool:
        return table.may_be_in(path, rule.options.languages)

    def can_read(self, rule: Rule, path: str) -> bool:
        language = table.language_of(path)
        return language is None or language.has_patterns or bool(language.grammar)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return new.options.config == old.options.config and set(new.options.languages) >= set(old.options.languages)

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        if found := re.search(r"\$_(GET|POST|SERVER|SESSION|COOKIE|REQUEST|FILES|ENV)\b", rule.value):
            remedy = f"Write the rule `{{kind: variable_name, regex: '^\\{found[0]}$'}}`."
            yield Doubt(f"{found[0]} is a wildcard in a pattern, so it matches any code", remedy)


KIND = ForbidCode()
