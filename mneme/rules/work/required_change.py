"""REQUIRE_CHANGE: a changed file in scope, while its companion was neither added nor edited."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from mneme import limits
from mneme.model import Content, FileChange, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import companions, new_files, paths, placeholders
from mneme.rules.kind import Breach, ChangeKind, Doubt, Hit, OwnExamples
from mneme.rules.patterns import compiled
from mneme.rules.work import due
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.origins import Origins
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    when: str = ""


def _calls_for_one(rule: Rule, change: FileChange) -> bool:
    if not companions.needs_one(rule, change.path):
        return False
    if rule.options.when and not _changes_a_matching_line(rule.options.when, change):
        return False
    if change.after is None:  # A page that is deleted leaves nothing to translate.
        return not placeholders.are_in(rule.value)
    return bool(change.moved_from) or _is_added_or_edited(change.before, change.after)


def _with_moves_joined(rule: Rule, changes: list[FileChange]) -> list[FileChange]:
    """A file that moves within the scope has added and removed only the lines that differ."""
    in_scope = [change for change in changes if companions.needs_one(rule, change.path)]
    origins = Origins(in_scope)
    added = [change for change in in_scope if change.before is None]
    moved = {change.path: origin for change in added if (origin := origins.of(change)) and origin.after is None}
    left = {origin.path for origin in moved.values()}
    return [
        FileChange(change.path, moved[change.path].before, change.after) if change.path in moved else change
        for change in in_scope
        if change.path not in left
    ]


def _changes_a_matching_line(when: str, change: FileChange) -> bool:
    """A line that is only indented differently, or ends differently, is the same line."""
    if not isinstance(change.before, str | None) or not isinstance(change.after, str | None):
        return False
    old, new = ((text or "").removeprefix("\ufeff").splitlines() for text in (change.before, change.after))
    pattern = compiled(when)
    matching = {line.strip() for line in {*old, *new} if pattern.search(files.encode(line))}
    old, new = [line.strip() for line in old], [line.strip() for line in new]
    if [line for line in old if line in matching] != [line for line in new if line in matching]:
        return True
    if not matching or len(old) + len(new) > limits.DIFFED_LINES:
        return False
    # The same lines match, in the same order, but one may have moved, as a field does to the next class.
    edits = (edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal")
    return any(not matching.isdisjoint(old[start:end]) for _, start, end, _, _ in edits)


def _still_owing(rule: Rule, owing: list[FileChange], changes: Sequence[FileChange], now: Tree) -> list[FileChange]:
    """Those whose companion these changes did not add or edit. An edit that was undone since does not count."""
    if not owing:
        return []
    candidates = [change for change in changes if companions.could_be_one(rule, change.path)]
    # A release note that is only renamed is no new one, but a translation follows its page.
    removed = set() if placeholders.are_in(rule.value) else _removed_texts(rule, changes)
    changed: set[str] = set()
    respaced: set[str] = set()
    for change in candidates:
        before = None if change.moved_from else change.before
        after = now.read(change.path)
        if _is_added_or_edited(before, after) and after not in removed:
            # A new file may be empty on purpose, as some release notes are.
            may_be_empty = before is None and ("*" in rule.value or placeholders.are_in(rule.value))
            is_blank = _is_only_spacing(before, after) and not may_be_empty
            (respaced if is_blank else changed).add(change.path)
    # A blank line is no entry, but it is enough to go with a change that is no more than that.
    return [
        change
        for change in owing
        if not _has_companion_among(rule, change.path, changed)
        and not (_is_only_spacing(change.before, change.after) and _has_companion_among(rule, change.path, respaced))
    ]


def _is_only_spacing(before: Content | None, after: Content | None) -> bool:
    if not isinstance(before, str | None) or not isinstance(after, str):
        return False
    return (before or "").removeprefix("\ufeff").split() == after.removeprefix("\ufeff").split()


def _removed_texts(rule: Rule, changes: Sequence[FileChange]) -> set[Content]:
    """What the companions held that are deleted or moved. Empty files are all alike, and are left out."""
    gone = (change for change in changes if change.after is None or change.moved_from)
    return {change.before for change in gone if change.before and companions.could_be_one(rule, change.old_path)}


def _has_companion_among(rule: Rule, path: str, changed: set[str]) -> bool:
    return any(any(companions.matching(glob, changed)) for glob in companions.wanted_for(rule, path))


def _is_added_or_edited(before: Content | None, after: Content | None) -> bool:
    return after is not None and (before is None or paths.surely_differs(before, after))


class RequireChange(ChangeKind, OwnExamples):
    fields = ("when", "before")

    def read(self, fields: Fields) -> tuple[str, Options]:
        return companions.read_value(fields), Options(fields.pattern("when"))

    def describe(self, rule: Rule) -> str:
        what = f"a line that matches `{rule.options.when}`" if rule.options.when else "a file"
        moment = due.described(rule, "before you commit")
        return f"{moment}, add or edit `{rule.value}`{placeholders.explained(rule.value)} if you change {what}"

    def needs_project(self, rule: Rule) -> bool:
        """With `before` it is owed only at an agent's command, so no commit or branch is judged by it."""
        return not rule.before

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterator[Breach]:
        if comparison.occasion is Occasion.AUDIT:  # Whole files have no change to go with.
            return
        changes = new_files.own_changes(comparison)
        if rule.options.when:
            changes = _with_moves_joined(rule, changes)
        owing = [change for change in changes if _calls_for_one(rule, change)]
        owing = _still_owing(rule, owing, comparison.changes, comparison.after)
        if owing:  # Only now is it worth asking git about the branch.
            owing = _still_owing(rule, owing, comparison.earlier_on_branch(), comparison.after)
        for path in dict.fromkeys(change.path for change in owing):
            wanted = companions.shown_for(rule, path)
            verb = "Update" if comparison.after.is_file(wanted) else "Add or update"
            yield Breach(path, Hit(f"changed without {wanted}"), advice=f"{verb} {wanted} to go with this change.")

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return companions.the_only_one(rule)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return companions.is_as_strict(new, old) and new.options.when in ("", old.options.when)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        """A glob may rightly match nothing, as a folder of pending release notes does after a release."""
        if "*" not in rule.value and not placeholders.are_in(rule.value):
            yield from paths.doubt_if_unmatched(rule, tree)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example with no text is taken to change a line that matches `when`."""
        added, text = companions.read_example(example)
        if not text:
            rule = rule._replace(options=Options())
        return any(self.in_project(rule, companions.adding(added, text or "example", tree)))


KIND = RequireChange()
