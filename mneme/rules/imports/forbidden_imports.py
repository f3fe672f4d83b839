"""The imports of one file that a FORBID_DEPENDENCY rule forbids."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.imports import imports_of, refuse_auto_imports, resolve, why_unresolved
from mneme.languages.reader import COMPUTED, WILDCARD, Import, Origin, Target
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.imports import import_screen, members, names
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
    reached = members.reached(source, counted, wanted, allowed)
    matches, unresolved = [], []
    for found in import_screen.worth_resolving(source, [*counted, *reached], wanted):
        for target in resolve(source.project, source.path, found, source.language):
            if _is_let_through(allowed, source, target):
                continue
            if named := _named(rule, wanted, source, found, target):
                matches.append(_Match(found, target, named))
            elif target.origin is Origin.UNRESOLVED and not found.mention:
                unresolved.append((found, target))
    ways = [each for each in matches if members.is_a_way_to_an_exception(each.found, each.target, allowed, source)]
    yield from _hits([match for match in matches if match not in ways])
    if imports.gap:
        raise CannotTell(imports.gap)
    names_a_path = any(names.may_be_a_path(name, source.project) for name in wanted)
    for found, target in unresolved:
        if names_a_path or found.module == COMPUTED:
            raise CannotTell(f"the import on line {source.line_of(found.start)} {why_unresolved(target)}")
    _refuse_if_brought_in(rule, wanted, allowed, source)
    if names_a_path:
        refuse_auto_imports(source, lambda path: any(names.match_file(name, source.project, path) for name in wanted))


def _is_let_through(allowed: Exemptions, source: Source, target: Target) -> bool:
    return allowed.allow_target(target) or allowed.ignore_edge(source.project, source.path, target)


def _refuse_if_brought_in(rule: Rule, wanted: list[str], allowed: Exemptions, source: Source) -> None:
    """Which names come from an outside package is not known, so a `global using` of one hides its uses."""
    assert source.language
    for path, found in source.language.reader.ambient(source.project, source.path):
        if globs.in_scope(rule, path):  # It is judged there.
            continue
        for target in resolve(source.project, source.path, found, source.language):
            is_unknown = target.origin is not Origin.PROJECT and not _is_let_through(allowed, source, target)
            if is_unknown and _named(rule, wanted, source, found, target):
                raise CannotTell(f"{path} imports {found.module} for it, so it may use that without saying so")


def _named(rule: Rule, wanted: list[str], source: Source, found: Import, target: Target) -> str | None:
    """What the rule forbids this target as, if it does."""
    for name in wanted:
        if name == EVERYTHING:
            if _is_from_outside(rule, source, found, target):
                return target.module
        elif match := names.match_target(name, target):
            is_own_neighbour = found.relative and _lies_in(source, name)
            if found.bare:  # No import is needed between the parts of what the rule names.
                is_own_neighbour = names.match_file(name, source.project, source.path) is not None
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
    if target.is_whole_project:  # What is taken from it is judged where it is used.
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
