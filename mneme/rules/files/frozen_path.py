"""FREEZE_PATH: editing, moving or deleting a committed file there."""

from collections.abc import Iterable

from mneme.model import FileChange, Rule
from mneme.rules.files import paths
from mneme.rules.kind import Doubt
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


class FreezePath(paths.GlobKind):
    def describe(self, rule: Rule) -> str:
        return f"do not edit, move or delete committed files in `{rule.value}`"

    def in_change(self, rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
        if change.before is None:
            return None
        frozen = comparison.committed_contents.get(change.path)
        if frozen is None:
            return None
        if change.after is None:
            return "moved or deleted"
        is_edited = paths.surely_differs(change.before, change.after)
        is_restored = not paths.surely_differs(frozen, change.after)
        return "edited" if is_edited and not is_restored else None

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterable[Doubt]:
        return paths.doubt_if_unmatched(rule, tree)


KIND = FreezePath()
