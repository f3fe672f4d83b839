"""REQUIRE_FILE: a new file in scope that has no companion, or one that loses it."""

from collections.abc import Iterator

from mneme.model import Rule, final_contents
from mneme.rules.fields import Fields
from mneme.rules.files import companions, new_files, placeholders
from mneme.rules.kind import Breach, ChangeKind, Hit, OwnExamples
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


def _never_had_one(rule: Rule, comparison: Comparison) -> Iterator[Breach]:
    added = [change.path for change in new_files.added(comparison) if companions.needs_one(rule, change.path)]
    lacking = _without_companion(rule, added, comparison.after)
    if not lacking:
        return
    origins = new_files.origins(comparison)
    moved_in_scope = [
        origins[path] for path in lacking if path in origins and companions.needs_one(rule, origins[path])
    ]
    lacked_before = set(_without_companion(rule, moved_in_scope, comparison.before))
    for path in lacking:
        wanted = companions.shown_for(rule, path)
        yield Breach(path, Hit(f"lacks {wanted}"), advice=f"Add {wanted}.", is_old=origins.get(path) in lacked_before)


def _lost_theirs(rule: Rule, comparison: Comparison) -> Iterator[Breach]:
    contents = final_contents(new_files.own_changes(comparison))
    removed = {path for path, content in contents.items() if content is None and companions.could_be_one(rule, path)}
    if not removed:
        return
    lost = {}
    for path in sorted(comparison.after.paths()):
        if companions.needs_one(rule, path):
            gone = [each for glob in companions.wanted_for(rule, path) for each in companions.matching(glob, removed)]
            if gone and comparison.after.is_file(path) and comparison.before.is_file(path):
                lost[path] = min(gone)
    for path in _without_companion(rule, list(lost), comparison.after):
        wanted = companions.shown_for(rule, path)
        yield Breach(path, Hit(f"lacks {wanted}"), advice=f"Put back {lost[path]}, which this file still needs.")


def _without_companion(rule: Rule, paths: list[str], tree: Tree) -> list[str]:
    """A companion that git ignores would never reach CI, so it does not count."""
    found = {path: _companions_of(rule, path, tree) for path in paths}
    all_found = {companion for each in found.values() for companion in each}
    ignored = tree.ignored(all_found) if all_found else set()
    return [path for path in paths if found[path] <= ignored]


def _companions_of(rule: Rule, path: str, tree: Tree) -> set[str]:
    return {companion for glob in companions.wanted_for(rule, path) for companion in tree.derive(_files_named, glob)}


def _files_named(tree: Tree, glob: str) -> list[str]:
    candidates = companions.matching(glob, tree.paths()) if "*" in glob else [glob]
    return [path for path in candidates if tree.is_file(path)]


class RequireFile(ChangeKind, OwnExamples):
    def read(self, fields: Fields) -> tuple[str, None]:
        return companions.read(fields)

    def describe(self, rule: Rule) -> str:
        return f"before you commit, add `{rule.value}`{placeholders.explained(rule.value)} for each new file"

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterator[Breach]:
        yield from _never_had_one(rule, comparison)
        yield from _lost_theirs(rule, comparison)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return companions.is_as_strict(new, old)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        return companions.catches(self.in_project, rule, example, tree)


KIND = RequireFile()
