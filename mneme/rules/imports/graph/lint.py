"""What lint asks of a rule about parts: the names that cover nothing, and what its examples spell out."""

import posixpath
from collections.abc import Iterator
from difflib import get_close_matches

from mneme.languages import table as languages
from mneme.model import Rule
from mneme.rules.imports import names
from mneme.rules.imports.graph.parts import Matcher, Options, Part, as_path
from mneme.rules.kind import Doubt
from mneme.workspace.tree import EmptyTree, Tree, folders_of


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
