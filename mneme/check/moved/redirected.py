"""The unchanged files whose imports a change makes lead somewhere else."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.check.scope import Entry
from mneme.languages import settings
from mneme.languages import table as languages
from mneme.languages.imports import module_names
from mneme.model import FileChange
from mneme.rules.imports import names
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.origins import module_name
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from mneme.index.nodes import Node


def redirected_files(entries: list[Entry], comparison: Comparison) -> list[FileChange]:
    """Each as a change with the same text on both sides. It raises OutOfTime if an agent would have to wait."""
    candidates = sorted({*_under_changed_settings(entries, comparison), *_naming_a_new_file(entries, comparison)})
    if not candidates:
        return []
    from mneme.index import pace  # Most changes do without the index.
    from mneme.index.graph import graph_of

    before, after = graph_of(comparison.before), graph_of(comparison.after)
    is_awaited = comparison.occasion in (Occasion.CALL, Occasion.LOOK)
    with pace.within(pace.Allowance(limits.INDEX_SECONDS) if is_awaited else None):
        after.load(candidates)
        before.load(candidates)
    paths = [path for path in candidates if _ends(before.node(path)) != _ends(after.node(path))]
    return [FileChange(path, text, text) for path, text in comparison.after.read_many(paths).items()]


def _ends(node: "Node") -> list[object]:
    return [(target.origin, target.path, target.module) for found in node.imports for target in found.targets]


def _importers(entries: list[Entry], comparison: Comparison, readers: set[str]) -> list[str]:
    """The unchanged files of these readers whose imports some rule follows."""
    changed = {change.path for change in comparison.changes}
    follows_chains = any(getattr(entry.rule.options, "indirect", False) for entry in entries)
    return [
        path
        for path in comparison.after.paths()
        if _reader_of(path) in readers
        and path not in changed
        and (follows_chains or any(globs.in_scope(entry.rule, path) for entry in entries))
    ]


def _reader_of(path: str) -> str:
    language = languages.language_of(path)
    return language.module if language else ""


def redirecting_changes(comparison: Comparison) -> dict[str, str]:
    """The changed settings, each with the reader whose imports it bears on."""
    return {change.path: reader for change in comparison.changes if (reader := settings.redirected_reader(change))}


def _under_changed_settings(entries: list[Entry], comparison: Comparison) -> list[str]:
    readers = set(redirecting_changes(comparison).values())
    return _importers(entries, comparison, readers) if readers else []


def _naming_a_new_file(entries: list[Entry], comparison: Comparison) -> Iterator[str]:
    """A file that appears where a rule guards may be what an import has long named. The search waits for the end."""
    if comparison.occasion is not Occasion.END:
        return
    tree = comparison.after
    added = [change.path for change in comparison.changes if change.after and (change.moved_from or not change.before)]
    new_files = [path for path in added if _reader_of(path)]
    guarded = {name for entry in entries if new_files for name in entry.kind.guarded_names(entry.rule, tree)}
    new_files = [path for path in new_files if any(names.match_file(name, tree, path) for name in guarded)]
    if not new_files:
        return
    importers = _importers(entries, comparison, {_reader_of(path) for path in new_files})
    if len(importers) > limits.SEARCHED_IMPORTERS:
        return
    words = {word for path in new_files for word in _words_for(tree, path)}
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(words)))})\b")
    for path, text in tree.read_many(importers).items():
        if isinstance(text, str) and any(word in text for word in words) and pattern.search(text):
            yield path


def _words_for(tree: Tree, path: str) -> set[str]:
    """An import of the file has one of these in it."""
    declared = {name[-1] for name in module_names(tree, path) if name}
    return {module_name(path), module_name(path).title().replace("_", ""), *declared} - {""}
