"""The members that a file reaches through an import, by a wildcard or by attribute."""

import re
from collections.abc import Iterator

from mneme.languages.calls import reached_through_imports
from mneme.languages.comments import in_comment
from mneme.languages.imports import resolve
from mneme.languages.reader import Import, Name, Target
from mneme.languages.source import Source
from mneme.rules.imports import names
from mneme.rules.imports.exemptions import Exemptions


def is_a_way_to_an_exception(statement: Import, target: Target, allowed: Exemptions, source: Source) -> bool:
    """Whether an import is only used to reach its members, some of them excepted. Each use is then judged alone."""
    if not allowed.excepted or statement.mention:
        return False
    uses = [use for found, use in source.derive(reached_through_imports) if found == statement]
    for_exceptions = [use for use in uses if _is_excepted_within(target, use, allowed, source)]
    for local in {re.split(r"\W", source.text(use.start, use.end))[0] for use in for_exceptions}:
        alone = re.finditer(rb"(?<![\w./:\"'])%b(?![\w.:])" % local.encode(), source.code)
        elsewhere = [word for word in alone if not statement.start <= word.start() < statement.end]
        if any(not in_comment(source, word.start()) for word in elsewhere):
            return False
    return bool(for_exceptions)


def _is_excepted_within(outer: Target, use: Import, allowed: Exemptions, source: Source) -> bool:
    targets = filter(allowed.allow_target, resolve(source.project, source.path, use, source.language))
    return any(name[: len(start)] == start for target in targets for name in target.names for start in outer.names)


def reached(source: Source, imports: list[Import], wanted: list[str], allowed: Exemptions) -> Iterator[Import]:
    """What the file reaches through its imports, by a wildcard or by attribute, where the rule may name it."""
    assert source.language
    reader = source.language.reader
    spellings = [spelling for name in wanted for spelling in names.spellings(name, source.language.name)]
    inner_segments = {segment for spelling in spellings for segment in spelling[1:]}
    for found in imports:
        for use in sorted(inner_segments.intersection(found.uses)):
            if not reader.shadows(source.project, source.path, use):
                yield found._replace(members=(use,), uses=(), mention=True)
        if found.bare and found.module in inner_segments:
            yield from _from_namespaces_in_sight(source, found, spellings)
    # An import of what is excepted can bring its parent along, as `import unittest.mock` does.
    if allowed.excepted or any(_may_reach(source, name) for name in wanted):
        for found, mention in source.derive(reached_through_imports):
            if not allowed.allow_form(found, source.path):
                yield mention


def _from_namespaces_in_sight(source: Source, word: Import, spellings: list[Name]) -> Iterator[Import]:
    """A word as the class that a rule names, if the file sees that class's namespace with no import of its own."""
    assert source.language
    reader = source.language.reader
    ambient = [found.module for _, found in reader.ambient(source.project, source.path)]
    for namespace in [*map(reader.separator.join, reader.calls.implicit), *ambient]:
        is_named = (*namespace.split(reader.separator), word.module) in spellings
        if is_named and not reader.shadows(source.project, source.path, word.module):
            yield word._replace(module=namespace, members=(word.module,), bare=False, within="")


def _may_reach(source: Source, name: str) -> bool:
    """A cheap test: some word of the name after its first must follow a dot or a colon."""
    inner_words = re.findall(r"(?<=[./:])\w+", name)
    return any(mark + word.encode() in source.code for word in inner_words for mark in (b".", b":"))
