"""FORBID_DEPENDENCY: an import, a manifest entry or an install command."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mneme import ecosystems
from mneme.ecosystems import Package
from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.imports import reader_of
from mneme.languages.source import Source
from mneme.model import Command, Rule, Unevaluated
from mneme.rules.fields import Fields
from mneme.rules.imports import exemptions, forbidden_imports, import_screen, misspelt_names, names
from mneme.rules.imports.exemptions import Exemptions, in_words
from mneme.rules.imports.forbidden_imports import EVERYTHING
from mneme.rules.kind import Breach, Doubt, Hit, Kind
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    names: tuple[str, ...]
    exemptions: Exemptions = Exemptions()
    indirect: bool = False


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
    """A file such as setup.py is both code and a manifest. If one side cannot be read, the other is still judged."""
    options: Options = rule.options
    gap = None
    is_manifest = ecosystems.is_manifest(source.path)
    try:
        for package in source.derive(ecosystems.declared_in) if is_manifest else ():
            if _forbids_package(options, package):
                yield Hit(package.key, package.start, package.end, is_import=True)
    except CannotTell as error:
        gap = error
    is_code = languages.has_reader(source.path) if is_manifest else reader_of(source) is not None
    if is_code:
        yield from forbidden_imports.find(rule, options.names, options.exemptions, source)
    if gap:
        raise gap


def _find_chains(rule: Rule, comparison: Comparison) -> Iterable[Breach | Unevaluated]:
    from mneme.rules.imports.graph import banned  # It loads the index, which other rules do without.

    options: Options = rule.options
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
    ignores_layout=True,
    screen=import_screen.by_names(lambda rule: rule.options.names),
    in_project=_find_chains,
    needs_project=lambda rule: rule.options.indirect,
    in_command=_find_installs,
    concerns=lambda _rule, path: languages.may_be_source(path) or ecosystems.is_manifest(path),
    can_read=_can_read,
    is_as_strict=_is_as_strict,
    doubts=_doubts,
    doubts_in=_doubts_in,
    as_peer_entry=lambda rule: ("constraints", f"no {rule.value}"),
)
