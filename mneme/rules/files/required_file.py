"""REQUIRE_FILE: a new file in scope that has no companion, or one that loses it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.model import Rule, final_contents
from mneme.rules.fields import Fields
from mneme.rules.files import companions, new_files, placeholders
from mneme.rules.kind import Breach, ChangeKind, Hit, OwnExamples
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    contains: str = ""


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
        wanted = _wanted(rule, path)
        yield Breach(path, Hit(f"lacks {wanted}"), advice=f"Add {wanted}.", is_old=origins.get(path) in lacked_before)


def _lost_theirs(rule: Rule, comparison: Comparison) -> Iterator[Breach]:
    contents = final_contents(new_files.own_changes(comparison))
    # With `contains`, an edit can take a companion away too.
    changed = (path for path, content in contents.items() if content is None or rule.options.contains)
    removed = {path for path in changed if companions.could_be_one(rule, path)}
    if not removed:
        return
    lost = {}
    for path in sorted(comparison.after.paths()):
        if companions.needs_one(rule, path):
            gone = [each for glob in companions.wanted_for(rule, path) for each in companions.matching(glob, removed)]
            gone = [companion for companion in gone if _serves(rule, companion, path, comparison.before)]
            if gone and comparison.after.is_file(path) and comparison.before.is_file(path):
                lost[path] = min(gone)
    for path in _without_companion(rule, list(lost), comparison.after):
        what = f"`{_text_for(rule, path)}` in {lost[path]}" if rule.options.contains else lost[path]
        yield Breach(path, Hit(f"lacks {_wanted(rule, path)}"), advice=f"Put back {what}, which this file still needs.")


def _wanted(rule: Rule, path: str) -> str:
    companion = companions.shown_for(rule, path)
    return f"`{_text_for(rule, path)}` in {companion}" if rule.options.contains else companion


def _text_for(rule: Rule, path: str) -> str:
    return placeholders.filled(rule.options.contains, path)


def _serves(rule: Rule, companion: str, path: str, tree: Tree) -> bool:
    """Whether the companion holds what it must for this file. `intro` is not in `introduction` or `intro-2`."""
    if not rule.options.contains:
        return True
    text = tree.derive(_text_of, companion)
    wanted = _text_for(rule, path)
    start = r"(?<![\w-])" if wanted[:1].isalnum() else ""
    end = r"(?![\w-])" if wanted[-1:].isalnum() else ""
    return wanted in text and re.search(start + re.escape(wanted) + end, text) is not None


def _text_of(tree: Tree, path: str) -> str:
    return (tree.text(path) or "").replace("\r\n", "\n")


def _without_companion(rule: Rule, paths: list[str], tree: Tree) -> list[str]:
    """A companion that git ignores would never reach CI, so it does not count."""
    found = {path: _companions_of(rule, path, tree) for path in paths}
    all_found = {companion for each in found.values() for companion in each}
    ignored = tree.ignored(all_found) if all_found else set()
    return [path for path in paths if found[path] <= ignored]


def _companions_of(rule: Rule, path: str, tree: Tree) -> set[str]:
    named = {companion for glob in companions.wanted_for(rule, path) for companion in tree.derive(_files_named, glob)}
    return {companion for companion in named if _serves(rule, companion, path, tree)}


def _files_named(tree: Tree, glob: str) -> list[str]:
    candidates = companions.matching(glob, tree.paths()) if "*" in glob else [glob]
    return [path for path in candidates if tree.is_file(path)]


class RequireFile(ChangeKind, OwnExamples):
    needs_a_new_waiver = False  # It is about a file, which takes its waiver along when it moves.
    fields = ("contains",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        placeholders.check_names(fields, "contains", fields.text("contains"))
        return companions.read_value(fields), Options(fields.text("contains"))

    def describe(self, rule: Rule) -> str:
        what = f"`{rule.options.contains}` to `{rule.value}`" if rule.options.contains else f"`{rule.value}`"
        return f"before you commit, add {what}{placeholders.explained(what)} for each new file"

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterator[Breach]:
        yield from _never_had_one(rule, comparison)
        yield from _lost_theirs(rule, comparison)

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return companions.the_only_one(rule)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return companions.is_as_strict(new, old) and old.options.contains in ("", new.options.contains)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """In an example with no text, a companion is taken to hold what it must."""
        added, text = companions.read_example(example)
        text = text or "\n".join(_text_for(rule, path) for path in added)
        return any(self.in_project(rule, companions.adding(added, text, tree)))


KIND = RequireFile()
