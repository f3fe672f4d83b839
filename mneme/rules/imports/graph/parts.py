"""How a rule cuts a project into parts: its layers, its independent members, or the units of a circle."""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple, Protocol

from mneme import ecosystems
from mneme.languages import table as languages
from mneme.languages.reader import Origin, Target
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.imports import exemptions, names
from mneme.rules.imports.exemptions import Exemptions
from mneme.workspace import globs
from mneme.workspace.origins import FOLDERS_OWN_FILE
from mneme.workspace.tree import EmptyTree, Tree

FIELDS = (*exemptions.FIELDS, "indirect")

Matcher = Callable[[str], str | None]  # What a rule's name stands for in one file or target, if it covers that.

_SEPARATOR = re.compile(r"::|[./\\]")


class Part(NamedTuple):
    name: str
    rank: int = 0  # The highest layer is 0.

    def may_import(self, other: "Part") -> bool:
        return other == self or other.rank > self.rank


class Partition(Hashable, Protocol):
    """A rule's options, as far as following imports needs them."""

    @property
    def exemptions(self) -> Exemptions: ...

    @property
    def indirect(self) -> bool: ...

    def of_file(self, tree: Tree, path: str) -> Part | None: ...

    def of_target(self, target: Target) -> Part | None:
        """The part of what is imported, where that is not simply the part of its files."""


class Entry(NamedTuple):
    """One name in a rule's value."""

    name: str
    rank: int = 0
    is_split: bool = False  # Each thing that its wildcard stands for is a part of its own.
    is_by_file: bool = False  # Each file that it covers is a part of its own.
    joins_namesakes: bool = True  # Whether cart.test.ts is in one part with cart.ts.


class Options(NamedTuple):
    entries: tuple[Entry, ...]
    exemptions: Exemptions
    indirect: bool

    def of_file(self, tree: Tree, path: str) -> Part | None:
        return self.part_for(lambda name: names.match_file(name, tree, path), path)

    def of_target(self, target: Target) -> Part | None:
        if target.files or target.origin in (Origin.PACKAGE, Origin.STANDARD):
            return None
        part = self.part_for(lambda name: names.match_target(name, target), "")
        if part is None or target.origin is Origin.PROJECT or any(entry.name == part.name for entry in self.entries):
            return part
        # A wildcard would make a part of anything that is missing, so it has to lie inside one.
        return part if f"/{as_path(part.name)}/" in f"/{target.path}" else None

    def part_for(self, match: Matcher, path: str) -> Part | None:
        """Where one name lies within another, the inner one wins."""
        found = [each for entry in self.entries if (each := _part_by(entry, match, path))]
        return max(found, key=lambda pair: len(_SEPARATOR.split(pair[0])))[1] if found else None


def _part_by(entry: Entry, match: Matcher, path: str) -> tuple[str, Part] | None:
    """What the entry stands for here, and the part that this makes."""
    if entry.is_by_file:
        is_covered = match(entry.name) if entry.name.endswith("**") else globs.matches(entry.name, path)
        return (path, Part(path)) if path and is_covered else None
    matched = match(entry.name)
    if matched is None:
        return None
    if not entry.is_split:
        return matched, Part(entry.name, entry.rank)
    if matched != path:
        return matched, Part(matched, entry.rank)
    if entry.name.endswith("*") and FOLDERS_OWN_FILE.search(path):
        return None  # It gathers the folder's children, and is not one of them.
    # With no suffix, cart.rs is in one part with the folder cart.
    suffix = r"(?<=[^/])\.[^/]*$" if entry.joins_namesakes else r"(?<=[^/])\.[^/.]*$"
    return matched, Part(re.sub(suffix, "", path), entry.rank)


def member(name: str, rank: int = 0) -> Entry:
    """An entry whose wildcard or braces stand for several parts."""
    return Entry(name, rank, is_split=re.search(r"[*{]", names.plain(name)) is not None)


def read(fields: Fields, entries: list[Entry]) -> Options:
    seen = set()
    for entry in entries:
        if names.plain(entry.name) in seen:
            raise fields.error("value", f"{entry.name} is listed twice", "Keep one.")
        seen.add(names.plain(entry.name))
    if len(entries) == 1 and not (entries[0].is_split or entries[0].is_by_file):
        remedy = "List at least two, as in `value: [app.web, app.db]`, or use a wildcard where the rule takes one."
        raise fields.error("value", f"{entries[0].name} alone has nothing to be kept apart from", remedy)
    return Options(tuple(entries), exemptions.read(fields), fields.flag("indirect"))


def describe_options(options: Options) -> str:
    """What follows the demand itself."""
    indirectly = ", directly or through other files" if options.indirect else ""
    return indirectly + options.exemptions.describe()


def as_path(name: str) -> str:
    """A module's name with slashes, so that it can be compared as a path."""
    plain = names.plain(name)
    return plain if "/" in plain else _SEPARATOR.sub("/", plain)


def bears_on(options: Options, tree: Tree, path: str) -> bool:
    """Whether the file is in a part, and there can be another part for it to import."""
    return (
        not ecosystems.is_manifest(path)
        and options.of_file(tree, path) is not None
        and tree.derive(_has_several_parts, options)
    )


def _has_several_parts(tree: Tree, options: Options) -> bool:
    if any(entry.is_split or entry.is_by_file for entry in options.entries):
        return True
    parts = (options.of_file(tree, path) for path in tree.paths() if languages.is_source(path))
    first = next(filter(None, parts), None)
    return any(part not in (None, first) for part in parts)


def can_read(rule: Rule, path: str) -> bool:
    """False for source code with no reader that seems to be in a part."""
    if not languages.lacks_reader(path):
        return True
    # Its module is not known, but it may lie where a part's module would.
    is_in_place = any(f"/{as_path(entry.name)}/" in f"/{path}" for entry in rule.options.entries)
    return not (is_in_place or rule.options.of_file(EmptyTree(""), path))
