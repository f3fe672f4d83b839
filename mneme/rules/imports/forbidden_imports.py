"""The imports of one file that a FORBID_DEPENDENCY rule forbids."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.calls import reached_through_imports
from mneme.languages.imports import imports_of, resolve
from mneme.languages.reader import WILDCARD, Import, Origin, Target
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.imports import import_screen, names
from mneme.rules.imports.exemptions import Exemptions
from mneme.rules.kind import Hit
from mneme.workspace import globs

EVERYTHING = "*"


class _Match(NamedTuple):
    found: Import
    target: Target
    named: str  # What the rule's name stood for.


def find(rule: Rule, forbidden: tuple[str, ...], allowed: Exemptions, source: Source) -> Iterator[Hit]:
    """Yields the hits, and then raises CannotTell if there may be more."""
    wanted = [name for name in forbidden if import_screen.may_import(source, name)]
    if not wanted:
        return
    imports = imports_of(source)
    counted = [found for found in imports.found if not allowed.allow_form(found, source.path)]
    reached = _reached(source, counted, wanted, allowed)
    matches, unresolved = [], []
    for found in import_screen.worth_resolving(source, [*counted, *reached], wanted):
        for target in resolve(source.project, source.path, found, source.language):
            if allowed.allow_target(target) or allowed.ignore_edge(source.project, source.path, target):
                continue
            if named := _named(rule, wanted, source, found, target):
                matches.append(_Match(found, target, named))
            elif target.origin is Origin.UNRESOLVED and not found.mention:
                unresolved.append(found)
    yield from _hits(matches)
    if imports.hidden_at:
        raise CannotTell(f"a syntax error may hide an import on line {imports.hidden_at}")
    if unresolved and any(names.may_be_a_path(name, source.project) for name in wanted):
        line = source.line_of(unresolved[0].start)
        raise CannotTell(f"the import on line {line} looks internal, but resolves to no file")


def _reached(source: Source, imports: list[Import], wanted: list[str], allowed: Exemptions) -> Iterator[Import]:
    """What the file reaches through its imports, by a wildcard or by attribute, where the rule may name it."""
    assert source.language
    spellings = [spelling for name in wanted for spelling in names.spellings(name, source.language.name)]
    inner_segments = {segment for spelling in spellings for segment in spelling[1:]}
    for found in imports:
        for use in sorted(inner_segments.intersection(found.uses)):
            if not source.language.reader.shadows(source.project, source.path, use):
                yield found._replace(members=(use,), uses=(), mention=True)
    # An import of what is excepted can bring its parent along, as `import unittest.mock` does.
    if allowed.excepted or any(_may_reach(source, name) for name in wanted):
        for found, mention in source.derive(reached_through_imports):
            if not allowed.allow_form(found, source.path):
                yield mention


def _may_reach(source: Source, name: str) -> bool:
    """A cheap test: some word of the name after its first must follow a dot or a colon."""
    inner_words = re.findall(r"(?<=[./:])\w+", name)
    return any(mark + word.encode() in source.code for word in inner_words for mark in (b".", b":"))


def _named(rule: Rule, wanted: list[str], source: Source, found: Import, target: Target) -> str | None:
    """What the rule forbids this target as, if it does."""
    for name in wanted:
        if name == EVERYTHING:
            if _is_from_outside(rule, source, found, target):
                return target.module
        elif match := names.match_target(name, target):
            is_own_neighbour = found.relative and _lies_in(source, name)
            if not is_own_neighbour:
                return match
    return None


def _lies_in(source: Source, name: str) -> bool:
    """Whether the file is in a folder or crate named as this package. Its neighbours are not that package."""
    if not re.fullmatch(r"[\w-]+", name):
        return False
    return name in source.path.split("/")[:-1] or names.match_file(name, source.project, source.path) is not None


def _is_from_outside(rule: Rule, source: Source, found: Import, target: Target) -> bool:
    if found.mention and found.members:  # It is reached through an import, and was judged with that import.
        return False
    if target.origin is Origin.PACKAGE:
        return True
    if not rule.include_paths or not target.path:
        return False
    suffix = languages.extension(source.path)
    places = target.files or (target.path, target.path + suffix, f"{target.path}/file{suffix}")
    return not any(globs.first_match(rule.include_paths, place) for place in places)


def _hits(matches: list[_Match]) -> list[Hit]:
    """One for each import statement and key. Names that are only written out give one for each key, at the first."""
    by_statement = {match.named for match in matches if not match.found.mention}
    hits: dict[tuple[int | None, str], Hit] = {}
    for match in sorted(matches, key=lambda match: match.found.start):
        found, key = match.found, _key(match)
        if not found.mention:
            hits.setdefault((found.start, key), _hit(match, key))
        elif first := hits.get((None, key)):
            hits[None, key] = first._replace(weight=first.weight + 1)  # Each may become an import of its own.
        elif match.named not in by_statement:
            hits[None, key] = _hit(match, key)
    return list(hits.values())


def _key(match: _Match) -> str:
    """All of an outside package is one dependency, but each module of the project is its own."""
    _, target, named = match
    is_a_member = named.startswith(target.module)
    is_only_a_scope = re.fullmatch(r"@[^/]*", named) is not None
    is_outside = not target.path and not is_only_a_scope
    return named if is_a_member or is_outside else target.module


def _hit(match: _Match, key: str) -> Hit:
    found = match.found
    # A wildcard may be spelt out as one import for each name that the file uses.
    local_names = found.uses or tuple(name for name in found.local_names if name != WILDCARD)
    weight = max(len(local_names), 1)
    return Hit(key, found.start, found.end, weight, is_import=True, target=match.target.path, names=local_names)
