"""How a rule cuts a project into parts: its layers, its independent members, or the units of a circle."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterator
from difflib import get_close_matches
from typing import NamedTuple, Protocol

from mneme.languages import table as languages
from mneme.languages.reader import Origin, Target
from mneme.model import Rule
from mneme.rules import exemptions, names
from mneme.rules.exemptions import Exemptions
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt
from mneme.workspace import globs
from mneme.workspace.tree import EmptyTree, Tree, folders_of

FIELDS = (*exemptions.FIELDS, "indirect")

Matcher = Callable[[str], str | None]  # What a rule's name stands for in one file or target, if it covers that.

_SEPARATOR = re.compile(r"::|[./\\]")
_FOLDERS_OWN_FILE = re.compile(r"(^|/)((__init__|index|mod|package-info)\.[^/]+|lib\.rs)$")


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
    if entry.name.endswith("*") and _FOLDERS_OWN_FILE.search(path):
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


def _successor(old: Entry, entries: tuple[Entry, ...]) -> Entry | None:
    """The entry that still makes the parts that an old one did."""
    for entry in entries:
        if entry.is_by_file != old.is_by_file:
            continue
        if entry.is_by_file:
            if globs.contains(entry.name, old.name):
                return entry
        elif names.plain(entry.name) == names.plain(old.name):
            return entry if entry.is_split >= old.is_split else None
        elif entry.is_split and "*" not in old.name and globs.matches(as_path(entry.name), as_path(old.name)):
            return entry
    return None


def is_as_strict(new_rule: Rule, old_rule: Rule) -> bool:
    new: Options = new_rule.options
    old: Options = old_rule.options
    if new.indirect < old.indirect or not new.exemptions.are_within(old.exemptions):
        return False
    successors = {entry: successor for entry in old.entries if (successor := _successor(entry, new.entries))}
    if len(successors) < len(old.entries):
        return False
    for added in set(new.entries) - set(successors.values()):
        if any(names.covers_name(entry.name, added.name) for entry in old.entries):
            return False  # It takes files out of an old part.
    ranks = [(entry.rank, successor.rank) for entry, successor in successors.items()]
    return all(now >= other_now for was, now in ranks for other_was, other_now in ranks if was >= other_was)


def doubts(rule: Rule) -> Iterator[Doubt]:
    yield from names.doubts(rule.kind, [entry.name for entry in rule.options.entries])
    yield from rule.options.exemptions.doubts(rule.kind)


def doubts_in(rule: Rule, tree: Tree) -> Iterator[Doubt]:
    options: Options = rule.options
    paths = sorted(tree.paths())
    for entry in options.entries:
        alone = options._replace(entries=(entry,))
        if not any(alone.of_file(tree, path) for path in paths):
            yield Doubt(f"{rule.kind}: {entry.name} names nothing in this project", _remedy(entry.name, paths))
    for name in (*options.exemptions.excepted, *(name for edge in options.exemptions.ignored for name in edge)):
        # A name may end in something that a module defines, which is no file.
        shorter = name.rpartition(".")[0] if "/" not in name and name.count(".") > 1 else name
        if not any(names.match_file(shorter, tree, path) for path in paths):
            yield Doubt(f"{rule.kind}: the exception {name} names nothing in this project", _remedy(name, paths))


def _remedy(name: str, paths: list[str]) -> str:
    *above, last = as_path(name).split("/")
    ending = "/" + "/".join(above)
    folders = [children for folder, children in folders_of(paths).items() if f"/{folder}".endswith(ending)]
    siblings = {posixpath.splitext(child)[0] for children in folders for child in children}
    close = get_close_matches(last, sorted(siblings - {last}), n=1)
    if close:
        return f"Did you mean {close[0].join(name.rsplit(last, 1))}?"
    return "Name a module, or a path from the project's root."


def seems_to_hold(options: Options, path: str) -> bool:
    """Whether a file lies where a part's module would, for a language whose modules are not known."""
    return any(f"/{as_path(entry.name)}/" in f"/{path}" for entry in options.entries)


def can_read(rule: Rule, path: str) -> bool:
    """False for source code with no reader that seems to be in a part."""
    if languages.has_reader(path) or not languages.is_source(path):
        return True
    return not (rule.options.of_file(EmptyTree(""), path) or seems_to_hold(rule.options, path))


def _example_imports(options: Options, example: str, tree: Tree) -> list[tuple[Part | None, Part | None] | None]:
    """The parts at both ends of each import in `a -> b -> c`, or None for one that is let through."""
    ends = [end.strip() for end in example.split("->")]

    def matcher(end: str) -> Matcher:
        path = as_path(end) if languages.is_source(end) else f"{as_path(end)}/_"
        return lambda name: names.match_file(name, tree, end) or names.match_file(as_path(name), EmptyTree(""), path)

    def judged(importer: str, imported: str) -> tuple[Part | None, Part | None] | None:
        source, target = matcher(importer), matcher(imported)
        is_ignored = any(source(left) and target(right) for left, right in options.exemptions.ignored)
        if is_ignored or any(map(target, options.exemptions.excepted)):
            return None
        return options.part_for(source, importer), options.part_for(target, imported)

    return list(map(judged, ends, ends[1:]))


def example_routes(options: Options, example: str, tree: Tree) -> Iterator[tuple[Part, Part]]:
    """The routes from one part to another that an example spells out."""
    start = None
    for step in _example_imports(options, example, tree):
        importer, imported = step or (None, None)
        start = importer or (start if step and options.indirect else None)
        if start and imported:
            yield start, imported
