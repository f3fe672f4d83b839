"""FORBID_DEPENDENCY: an import, a manifest entry or an install command."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mneme import ecosystems
from mneme.ecosystems import Package
from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.calls import reached_through_imports
from mneme.languages.imports import imports_of, reader_of, resolve
from mneme.languages.reader import WILDCARD, Import, Origin, Target
from mneme.languages.source import Source
from mneme.model import Command, Rule, Unevaluated
from mneme.rules import exemptions, import_screen, misspelt_names, names
from mneme.rules.exemptions import Exemptions, in_words
from mneme.rules.fields import Fields
from mneme.rules.kind import Breach, Doubt, Hit, Kind
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree

EVERYTHING = "*"


class Options(NamedTuple):
    names: tuple[str, ...]
    exemptions: Exemptions = Exemptions()
    indirect: bool = False


class _Match(NamedTuple):
    found: Import
    target: Target
    named: str  # What the rule's name stood for.


def _read(fields: Fields) -> tuple[str, Options]:
    written = names.read(fields, "value")
    forbidden = tuple(map(_without_last_wildcard, written))
    return ", ".join(written), Options(forbidden, exemptions.read(fields), fields.flag("indirect"))


def _without_last_wildcard(name: str) -> str:
    """`requests.*` has always covered `import requests` too."""
    if name.strip("\"'") in (EVERYTHING, "**"):
        return EVERYTHING
    return re.sub(r"(\.|/|::|:|\\)\*+$", "", name)


def _describe(rule: Rule) -> str:
    options: Options = rule.options
    if EVERYTHING in options.names:
        own = "these files" if rule.include_paths else "this project"
        what = f"anything from outside the standard library and {own}"
    else:
        what = in_words([f"`{name}`" for name in rule.value.split(", ")], "or")
    how = ", directly or through other files" if options.indirect else ""
    return f"do not import, declare or install {what}{how}{options.exemptions.describe()}"


def _find(rule: Rule, source: Source) -> Iterator[Hit]:
    if ecosystems.is_manifest(source.path):
        for package in source.derive(ecosystems.declared_in):
            if _forbids_package(rule.options, package):
                yield Hit(package.key, package.start, package.end, is_import=True)
        if not languages.has_reader(source.path):
            return
    if reader_of(source):
        yield from _find_imports(rule, source)


def _find_chains(rule: Rule, comparison: Comparison) -> Iterable[Breach | Unevaluated]:
    options: Options = rule.options
    if not options.indirect:
        return ()
    from mneme.rules.graph import banned  # It loads the index, which other rules do without.

    forbidden = tuple(name for name in options.names if name != EVERYTHING)
    return banned.chains(rule, forbidden, options.exemptions, comparison)


def _find_installs(rule: Rule, command: Command, tree: Tree) -> Iterator[str]:
    for install in ecosystems.installs_of(command, tree):
        # A scoped rule is a boundary, not a ban: it covers an install only where it covers the manifest.
        is_covered = any(globs.in_scope(rule, manifest) for manifest in install.manifests)
        if not is_covered or not _forbids_package(rule.options, install.package):
            continue
        # Under an allow-list, another version of a package that is there already is nothing new.
        if _is_among(install.package, rule.options.names) or not ecosystems.is_declared(install, tree):
            yield install.package.name


def _forbids_package(options: Options, package: Package) -> bool:
    if _is_among(package, options.exemptions.excepted):
        return False
    return _is_among(package, options.names) or (EVERYTHING in options.names and not package.is_local)


def _is_among(package: Package, written: Iterable[str]) -> bool:
    return any(package.is_named(each) for name in written if name != EVERYTHING for each in globs.alternatives(name))


def _find_imports(rule: Rule, source: Source) -> Iterator[Hit]:
    options: Options = rule.options
    wanted = [name for name in options.names if import_screen.may_import(source, name)]
    if not wanted:
        return
    imports = imports_of(source)
    matches, unresolved = [], []
    for found in _candidates(source, wanted, options.exemptions):
        for target in resolve(source.project, source.path, found, source.language):
            if _is_exempt(options.exemptions, source, target):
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


def _candidates(source: Source, wanted: list[str], allowed: Exemptions) -> Iterator[Import]:
    """The file's imports, and then what it reaches through them with no import of its own."""
    assert source.language
    imports = [found for found in imports_of(source).found if not allowed.allow_form(found, source.path)]
    yield from imports
    spellings = [spelling for name in wanted for spelling in names.spellings(name, source.language.name)]
    inner_segments = {segment for spelling in spellings for segment in spelling[1:]}
    for found in imports:
        for use in sorted(inner_segments.intersection(found.uses)):
            yield found._replace(members=(use,), uses=(), mention=True)
    last_words = {re.split(r"\W", names.plain(name))[-1] for name in wanted if re.search(r"[./:]\w", name)}
    if any(re.search(rf"[.:]{word}\b".encode(), source.code) for word in last_words):
        for found, mention in source.derive(reached_through_imports):
            if not allowed.allow_form(found, source.path):
                yield mention


def _is_exempt(allowed: Exemptions, source: Source, target: Target) -> bool:
    return allowed.allow_target(target) or allowed.ignore_edge(source.project, source.path, target)


def _named(rule: Rule, wanted: list[str], source: Source, found: Import, target: Target) -> str | None:
    """What the rule forbids this target as, if it does."""
    for name in wanted:
        if name == EVERYTHING:
            match = target.module if _is_from_outside(rule, source, found, target) else None
        elif found.relative and re.fullmatch(r"[\w-]+", name) and _is_part_of(name, source):
            match = None  # A folder may share a package's name, and its files do not import that package.
        else:
            match = names.match_target(name, target)
        if match:
            return match
    return None


def _is_part_of(name: str, source: Source) -> bool:
    return name in source.path.split("/")[:-1] or names.match_file(name, source.project, source.path) is not None


def _is_from_outside(rule: Rule, source: Source, found: Import, target: Target) -> bool:
    if target.origin in (Origin.STANDARD, Origin.PACKAGE):
        # What is reached through an import was judged with that import.
        return target.origin is Origin.PACKAGE and not (found.mention and found.members)
    if not rule.include_paths or not target.path or (found.mention and found.members):
        return False
    suffix = languages.extension(source.path)
    places = target.files or (target.path, target.path + suffix, f"{target.path}/file{suffix}")
    return not any(globs.first_match(rule.include_paths, place) for place in places)


def _hits(matches: list[_Match]) -> Iterator[Hit]:
    """One for each import and module. A name that is only written out is one dependency, however often it is."""
    hits: dict[tuple[int, str], Hit] = {}
    named = {match.named for match in matches if not match.found.mention}
    for found, target, name in sorted(matches, key=lambda match: match.found.start):
        if found.mention and name in named:
            continue
        named.add(name)
        is_member = name.startswith(target.module)
        key = name if found.mention or is_member else target.module
        weight = len(found.bindings) or 1
        local_names = found.uses or tuple(name for name in found.local_names if name != WILDCARD)
        hit = Hit(key, found.start, found.end, weight, is_import=True, target=target.path, names=local_names)
        hits.setdefault((found.start, key), hit)
    return iter(hits.values())


def _can_read(_rule: Rule, path: str) -> bool:
    if ecosystems.is_manifest(path):
        return ecosystems.can_read(path)
    return languages.has_reader(path) or not languages.is_source(path)


def _is_as_strict(new: Rule, old: Rule) -> bool:
    is_as_wide = all(any(names.covers_name(wider, name) for wider in new.options.names) for name in old.options.names)
    reaches_as_far = new.options.indirect or not old.options.indirect
    return is_as_wide and reaches_as_far and new.options.exemptions.are_within(old.options.exemptions)


def _doubts(rule: Rule) -> Iterator[Doubt]:
    yield from names.doubts(rule.kind, rule.options.names)
    yield from rule.options.exemptions.doubts(rule.kind)
    if rule.options.indirect and not rule.include_paths and not rule.exclude_paths:
        yield Doubt("indirect changes nothing in a rule that covers every file", "Give the rule include_paths.")


def _doubts_in(rule: Rule, tree: Tree) -> Iterator[Doubt]:
    return misspelt_names.doubts_in(rule.kind, [*rule.options.names, *rule.options.exemptions.excepted], tree)


KIND = Kind(
    describe=_describe,
    fields=(*exemptions.FIELDS, "indirect"),
    read=_read,
    in_text=_find,
    screen=import_screen.by_names(lambda rule: rule.options.names),
    in_project=_find_chains,
    in_command=_find_installs,
    concerns=lambda _rule, path: languages.may_be_source(path) or ecosystems.is_manifest(path),
    can_read=_can_read,
    is_as_strict=_is_as_strict,
    doubts=_doubts,
    doubts_in=_doubts_in,
    as_peer_entry=lambda rule: ("constraints", f"no {rule.value}"),
)
