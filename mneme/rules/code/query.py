"""FORBID_SYNTAX: the `@match` capture of a tree-sitter query."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from mneme.errors import CannotTell, MnemeError, did_you_mean
from mneme.languages import unparsed
from mneme.languages.source import Captures, Source
from mneme.languages.table import LANGUAGES, grammar, language_of, may_be_in
from mneme.model import Rule
from mneme.rules.code.syntax_hits import hit_at
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, TextKind
from mneme.rules.patterns import compiled

if TYPE_CHECKING:
    from tree_sitter import Query

_LANGUAGES = [language.name for language in LANGUAGES.values() if language.grammar]
_PREDICATES = ("eq?", "not-eq?", "any-eq?", "any-not-eq?", "any-of?", "not-any-of?", "match?", "not-match?")
_PREDICATE = re.compile(r'\(#([\w?!-]+)((?:"(?:[^"\\]|\\.)*"|[^")])*)')  # Its name and its arguments.


class Options(NamedTuple):
    language: str


@lru_cache(maxsize=1024)
def _query(language: str, text: str) -> "Query":
    import tree_sitter

    # tree-sitter would give `#match?` to Python's backtracking engine, so it is renamed and answered with RE2.
    return tree_sitter.Query(grammar(language), re.sub(r"\(#(not-)?match\?", r"(#\1re2?", text))


def _holds(predicate: str, args: list[tuple[str, Any]], pattern_index: int, captures: Captures) -> bool:
    (capture, _), (pattern, _) = args
    found = all(compiled(pattern).search(node.text or b"") for node in captures.get(capture, ()))
    return not found if predicate.startswith("not-") else found


def _check_predicate(name: str, arguments: str) -> None:
    if name not in _PREDICATES:
        raise MnemeError(f"#{name} is not a known predicate", did_you_mean(name, _PREDICATES))
    if name.endswith("match?"):
        given = re.fullmatch(r'\s*@[\w.-]+\s*"(.*)"\s*', arguments, re.DOTALL)
        if given is None:
            raise MnemeError(f"#{name} has the wrong arguments", "Give it a capture and a quoted pattern.")
        pattern = re.sub(r"\\(.)", r"\1", given[1])
        compiled(pattern)


class ForbidSyntax(TextKind):
    fields = ("language",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        value, language = fields.text("value"), fields.text("language").lower()
        if language not in _LANGUAGES:
            message = f"{language!r} is not a known language" if language else "FORBID_SYNTAX needs a language"
            raise MnemeError(message, did_you_mean(language, _LANGUAGES))
        for name, arguments in _PREDICATE.findall(value):
            _check_predicate(name, arguments)
        try:
            query = _query(language, value)
        except ValueError as error:
            remedy = f"Check its brackets, and its node names against the {language} grammar."
            raise MnemeError(f"the query is not valid ({error})", remedy) from error
        if "match" not in map(query.capture_name, range(query.capture_count)):
            raise MnemeError("the query has no @match capture", "Put @match after the node that is forbidden.")
        return value, Options(language)

    def describe(self, rule: Rule) -> str:
        return f"do not write syntax matching `{rule.value}`"

    def in_text(self, rule: Rule, source: Source) -> list[Hit]:
        import tree_sitter

        if source.language is None or not source.language.is_one_of((rule.options.language,)):
            return []
        try:
            query = _query(source.grammar, rule.value)
        except ValueError as error:
            raise CannotTell(f"the query does not fit the {source.grammar} grammar") from error

        def find(code: bytes) -> list[tuple[int, int]]:
            tree = source.tree if code is source.code else source.parse(code)
            matches = tree_sitter.QueryCursor(query).matches(tree, _holds)
            return [node.byte_range for _, captures in matches for node in captures.get("match", ())]

        return [hit_at(source, start, end) for start, end in unparsed.in_every_reading(source, find)]

    def concerns(self, rule: Rule, path: str) -> bool:
        return may_be_in(path, (rule.options.language,))

    def can_read(self, rule: Rule, path: str) -> bool:
        language = language_of(path)
        return language is None or bool(language.grammar)


KIND = ForbidSyntax()
