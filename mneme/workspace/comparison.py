"""Two trees and the changes that lead from one to the other: the one thing that is ever judged."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from mneme.model import Content, FileChange, final_contents
from mneme.workspace.git.other_side import OtherSide
from mneme.workspace.root import is_within, relative_to, seen_from
from mneme.workspace.tree import Tree


class Occasion(Enum):
    """Why a comparison is judged. Some rules wait for the end of the work, and some need the call itself."""

    CALL = "a call that has not run yet"
    LOOK = "the working tree after a call"
    END = "a commit, a push, the end of a turn, or CI"
    AUDIT = "whole files, with nothing before them, so that old debt is found too"


def _no_changes() -> Sequence[FileChange]:
    return ()


@dataclass(frozen=True)
class Comparison:
    """A project before and after some changes, and what else bears on which findings are new."""

    before: Tree
    after: Tree
    changes: Sequence[FileChange]  # A path has several where the branches of a condition differ.
    occasion: Occasion
    committed: Tree | None = None  # What counts as committed. None means everything in `before`.
    inherited: tuple[OtherSide, ...] = ()  # What a merge, a rebase or a cherry-pick brings, whose debt is old.
    hand_written: frozenset[str] = frozenset()  # At a call, the files whose text the agent supplies.
    earlier_on_branch: Callable[[], Sequence[FileChange]] = _no_changes  # What the branch's own commits changed.

    @classmethod
    def between(
        cls, before: Tree, after: Tree, paths: Collection[str], occasion: Occasion, **details: Any
    ) -> "Comparison":
        """Compare two trees that can differ only at these paths."""
        return cls(before, after, changes_between(before, after, paths), occasion, **details)

    @classmethod
    def of_changes(cls, base: Tree, changes: Sequence[FileChange], occasion: Occasion, **details: Any) -> "Comparison":
        """Lay changes over a tree, whether it holds them already or not."""
        created = {change.path: None for change in changes}
        before = base.with_pending(created | {change.old_path: change.before for change in changes})
        return cls(before, base.with_pending(final_contents(changes)), changes, occasion, **details)

    def is_due(self, waits_for_the_end: bool) -> bool:
        """Whether a rule is judged on this occasion."""
        return not waits_for_the_end or self.occasion in (Occasion.END, Occasion.AUDIT)

    @cached_property
    def committed_contents(self) -> dict[str, Content]:
        """What is committed at the paths that the changes edit, move or delete. They are read in one go."""
        existing = {change.old_path: change.before for change in self.changes if change.before is not None}
        return existing if self.committed is None else self.committed.read_many(existing)

    def below(self, folder: str) -> "Comparison":
        """The part that lies in an inner project, with paths from that project's root."""
        written = (relative_to(folder, path) for path in self.hand_written)
        return Comparison(
            self.before.below(folder),
            self.after.below(folder),
            changes_below(folder, self.changes),
            self.occasion,
            self.committed.below(folder) if self.committed else None,
            tuple(tree.below(folder) for tree in self.inherited),
            frozenset(filter(None, written)),
            lambda: changes_below(folder, self.earlier_on_branch()),
        )


def changes_between(before: Tree, after: Tree, paths: Collection[str]) -> list[FileChange]:
    old, new = before.read_many(paths), after.read_many(paths)
    return [FileChange(path, old.get(path), new.get(path)) for path in sorted(paths) if old.get(path) != new.get(path)]


def changes_below(folder: str, changes: Sequence[FileChange]) -> list[FileChange]:
    """The changes within a folder, with paths from it. A file that moves out of it is deleted."""
    inside = []
    for change in changes:
        if is_within(folder, change.path):
            inside.append(seen_from(folder, change))
        elif origin := change.moved_from and relative_to(folder, change.moved_from):
            inside.append(FileChange(origin, change.before, None))
    return inside
