"""FORBID_DEPENDENCY: an import, a manifest entry or an install command."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mneme import ecosystems
from mneme.ecosystems import Package, scripts
from mneme.errors import CannotTell
from mneme.languages import table as languages
from mneme.languages.imports import reader_of
from mneme.languages.source import Source
from mneme.model import Command, Rule, Unevaluated
from mneme.rules.fields import Fields
from mneme.rules.imports import exemptions, forbidden_imports, import_screen, misspelt_names, names, own_names
from mneme.rules.imports.exemptions import Exemptions, in_words
from mneme.rules.imports.forbidden_imports import EVERYTHING
from mneme.rules.kind import Breach, CommandKind, Doubt, Hit, ProjectKind, Screen, TextKind
from mneme.rules.working_ahead import Preparation, WorksAhead
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    names: tuple[str, ...]
    exemptions: Exemptions = Exemptions()
    indirect: bool = False


def _without_last_wildcard(name: str) -> str:
    """`requests.*` has always covered `import requests` too."""
    if name.strip("\"'") in (EVERYTHING, "**"):
        return EVERYTHING
    return re.sub(r"(\.|/|::|:|\\)\*+$", "", name)


def _named(rule: Rule) -> tuple[str, ...]:
    options: Options = rule.options
    return tuple(name for name in options.names if name != EVERYTHING)


def _forbids_package(options: Options, package: Package) -> bool:
    if _is_among(package, options.exemptions.excepted):
        return False
    return _is_among(package, options.names) or (EVERYTHING in options.names and not package.is_local)


def _is_among(package: Package, written: Iterable[str]) -> bool:
    return any(package.is_named(each) for name in written if name != EVERYTHING for each in globs.alternatives(name))


def _as_committed(tree: Tree) -> Tree:
    from mneme.workspace.git.git_tree import GitTree

    repository = tree.checkout()
    return GitTree.of_head(tree.root, repository) if repository else tree


class ForbidDependency(TextKind, ProjectKind, CommandKind, WorksAhead):
    fields = (*exemptions.FIELDS, "indirect")
    ignores_layout = True
    follows_imports = True

    def read(self, fields: Fields) -> tuple[str, Options]:
        written = names.read(fields, "value")
        forbidden = tuple(map(_without_last_wildcard, written))
        return ", ".join(written), Options(forbidden, exemptions.read(fields), fields.flag("indirect"))

    def describe(self, rule: Rule) -> str:
        options: Options = rule.options
        if EVERYTHING in options.names:
            own = "these files" if rule.include_paths else "this project"
            what = f"anything from outside the standard library and {own}"
        else:
            what = in_words([f"`{name}`" for name in rule.value.split(", ")], "or")
        how = ", directly or through other files" if options.indirect else ""
        return f"do not import, declare or install {what}{how}{options.exemptions.describe()}"

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        """A file such as setup.py is both code and a manifest. If one side cannot be read, the other is judged."""
        options: Options = rule.options
        gap = None
        is_manifest = ecosystems.is_manifest(source.path)
        # A script also installs tools, which an allow-list is not about.
        installed = [package for package in source.derive(scripts.installed_by) if _is_among(package, options.names)]
        entries = []
        try:
            for package in chain(installed, source.derive(ecosystems.declared_in) if is_manifest else ()):
                if _forbids_package(options, package):
                    entries.append(Hit(package.key, package.start, package.end, is_import=True))
        except CannotTell as error:
            gap = error
        yield from entries
        is_code = languages.has_reader(source.path) if is_manifest else reader_of(source) is not None
        for hit in forbidden_imports.find(rule, options.names, options.exemptions, source) if is_code else ():
            # A reference to a project is an entry and an import at once.
            if not any((hit.start or 0) < entry.end <= hit.end for entry in entries):
                yield hit
        if gap:
            raise gap

    def screen(self, rules: Sequence[Rule]) -> Screen:
        return import_screen.by_names(rules, lambda rule: rule.options.names)

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterable[Breach | Unevaluated]:
        from mneme.rules.imports.graph import banned  # It loads the index, which other rules do without.

        return banned.chains(rule, _named(rule), rule.options.exemptions, comparison)

    def preparation(self, rule: Rule) -> Preparation | None:
        if not self.needs_project(rule):
            return None
        from mneme.rules.imports.graph import banned

        return banned.preparation(rule, _named(rule), rule.options.exemptions)

    def needs_project(self, rule: Rule) -> bool:
        options: Options = rule.options
        return options.indirect

    def in_command(self, rule: Rule, command: Command, tree: Tree) -> Iterator[str]:
        for install in ecosystems.installs_of(command, tree):
            # A scoped rule is a boundary, not a ban: it covers an install only where it covers the manifest.
            is_covered = any(globs.in_scope(rule, manifest) for manifest in install.manifests)
            if not is_covered or not _forbids_package(rule.options, install.package):
                continue
            # Another version of a package that is there already is nothing new.
            if not ecosystems.is_declared(install, _as_committed(tree)):
                yield install.package.name

    def concerns(self, rule: Rule, path: str) -> bool:
        return languages.may_be_source(path) or ecosystems.is_manifest(path) or scripts.may_hold_commands(path)

    def can_read(self, rule: Rule, path: str) -> bool:
        if ecosystems.is_manifest(path):
            return ecosystems.can_read(path)
        return not languages.lacks_reader(path)

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return own_names.among([name for name in rule.options.names if name != EVERYTHING], tree)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        is_as_wide = all(
            any(names.covers_name(wider, name) for wider in new.options.names) for name in old.options.names
        )
        reaches_as_far = new.options.indirect or not old.options.indirect
        return is_as_wide and reaches_as_far and new.options.exemptions.are_within(old.options.exemptions)

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        yield from names.doubts(rule.kind, rule.options.names)
        yield from rule.options.exemptions.doubts(rule.kind)
        if rule.options.indirect and not rule.include_paths and not rule.exclude_paths:
            yield Doubt("indirect changes nothing in a rule that covers every file", "Give the rule include_paths.")

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        return misspelt_names.doubts_in(rule.kind, [*rule.options.names, *rule.options.exemptions.excepted], tree)


KIND = ForbidDependency()
