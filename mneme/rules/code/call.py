"""FORBID_CALL: a call of a dotted name, under whatever alias."""

import re
from collections.abc import Iterator, Sequence

from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.calls import calls_of, split_name, syntax_of, unread_call
from mneme.languages.imports import imports_of, reader_of
from mneme.languages.reader import WILDCARD, Name
from mneme.languages.scopes import SEPARATOR
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import screens
from mneme.rules.fields import Fields
from mneme.rules.imports import own_names
from mneme.rules.imports.exemptions import in_words
from mneme.rules.kind import Hit, Screen, TextKind
from mneme.workspace import globs
from mneme.workspace.tree import Tree

_DOTTED_NAME = re.compile(r"[\w$@\\*](?:[\w$@:./\\*-]|->)*[!?]?(\(\))?")
_PROSE = ("comment", "line_comment", "block_comment", "string_content", "string_fragment")


class ForbidCall(TextKind):
    """Its options are the names, as they are written."""

    ignores_layout = True

    def read(self, fields: Fields) -> tuple[str, tuple[str, ...]]:
        names = tuple(name.strip() for name in fields.texts("value"))
        for name in (choice for written in names for choice in globs.alternatives(written)):
            if not _DOTTED_NAME.fullmatch(name) or not re.search(r"\w", name) or "**" in name:
                remedy = (
                    "Name the function alone, as in os.system or subprocess.*, and give several as a list. "
                    "For text, use FORBID_LITERAL or FORBID_PATTERN."
                )
                raise fields.error("value", f"{name!r} is not a dotted name", remedy)
        return ", ".join(names), names

    def describe(self, rule: Rule) -> str:
        return f"do not call {in_words([f'`{name}`' for name in rule.options], 'or')}"

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        if reader_of(source) is None or not syntax_of(source).calls:
            return
        syntax = syntax_of(source)
        patterns = {split_name(name.removesuffix("()"), syntax): written for written, name in _names(rule)}
        mentioned = {pattern: written for pattern, written in patterns.items() if _is_mentioned(source, pattern)}
        hits: dict[int, Hit] = {}
        for pattern, written in mentioned.items():
            for callee, name in calls_of(source, pattern):
                key = ".".join(name) if WILDCARD in written else written
                hits.setdefault(callee.last.end_byte, Hit(key, callee.first.start_byte, callee.last.end_byte))
        yield from sorted(hits.values(), key=lambda hit: hit.start or 0)
        if mentioned and (gap := imports_of(source).gap):
            raise CannotTell(gap)
        for pattern in mentioned:
            if line := unread_call(source, pattern):
                raise CannotTell(f"line {line} may hold the call, in code that could not be parsed")

    def screen(self, rules: Sequence[Rule]) -> Screen:
        return screens.by_clues(rules, _needed_words, screens.words_of)

    def concerns(self, rule: Rule, path: str) -> bool:
        language = languages.language_of(path)
        is_a_project_file = language is not None and bool(language.module) and not language.grammar
        return languages.may_be_source(path) and not is_a_project_file

    def can_read(self, rule: Rule, path: str) -> bool:
        return not languages.lacks_reader(path)

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return own_names.among(rule.options, tree)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        wider = [_as_glob(name) for name in new.options]
        return all(any(globs.contains(glob, _as_glob(name)) for glob in wider) for name in old.options)


def _names(rule: Rule) -> list[tuple[str, str]]:
    """Each name as it is written, with each choice that its braces stand for."""
    return [(written, name) for written in rule.options for name in globs.alternatives(written)]


def _as_glob(written: str) -> str:
    return SEPARATOR.sub("/", written.removesuffix("()"))


def _is_mentioned(source: Source, pattern: Name) -> bool:
    """A cheap test that spares most files a parse, and most others a search for calls."""
    if not pattern or WILDCARD in pattern[-1]:
        return bool(pattern) and _longest_word(pattern[-1]) in source.data.lower()
    if syntax_of(source).ignores_case:
        return pattern[-1].encode() in source.data.lower()
    return source.mentions(pattern[-1]) and not _is_only_in_prose(source, pattern[-1])


def _is_only_in_prose(source: Source, word: str) -> bool:
    """Whether a word stands only in comments and in strings of several words. Finding every call takes far longer."""
    if source.data != source.code or source.tree.has_error:
        return False
    for match in re.finditer(re.escape(word.encode(errors="replace")) + rb"(?!\w)", source.code):
        node = source.tree.descendant_for_byte_range(*match.span())
        is_part_of_a_name = source.code[match.start() - 1 : match.start()].isalnum()
        if not is_part_of_a_name and not (node and node.type in _PROSE and b" " in (node.text or b"")):
            return False
    return True


def _longest_word(segment: str) -> bytes:
    return max(re.findall(rb"[a-z0-9]+", segment.lower().encode()), key=len, default=b"")


def _needed_words(rule: Rule) -> list[bytes]:
    """One word for each name, or none at all if a name may be called without any."""
    last_segments = [SEPARATOR.split(name)[-1] for _, name in _names(rule)]
    words = [b"" if WILDCARD in segment else _longest_word(segment) for segment in last_segments]
    return words if all(words) else []


KIND = ForbidCall()
