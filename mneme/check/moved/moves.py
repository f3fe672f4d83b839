"""Where the code has gone that one of a rule's names or globs stood for."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from mneme.model import FileChange
from mneme.rules.imports import names
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, changes_between
from mneme.workspace.origins import Origins
from mneme.workspace.tree import Tree


class Place(NamedTuple):
    """Some files, as a rule names them."""

    written: str
    is_glob: bool  # Otherwise it is a module, or a path that covers what is below it.

    def holds(self, tree: Tree, path: str) -> bool:
        if globs.matches(self.written, path):
            return True
        return not self.is_glob and names.match_file(self.written, tree, path) is not None

    def files_in(self, tree: Tree) -> list[str]:
        return [path for path in tree.paths() if self.holds(tree, path) and tree.is_file(path)]

    def holds_folder_of(self, tree: Tree, path: str) -> bool:
        """Whether it would hold a new file beside this one."""
        return self.holds(tree, posixpath.join(posixpath.dirname(path), "_" + posixpath.splitext(path)[1]))


class Moves:
    """The files that have moved between two trees. Give the changes if they are at hand."""

    def __init__(
        self,
        before: Tree,
        after: Tree,
        changes: Sequence[FileChange] | None = None,
        earlier_on_branch: Callable[[], Sequence[FileChange]] = tuple,
    ) -> None:
        self.before, self.after = before, after
        self._given, self._earlier_on_branch = changes, earlier_on_branch

    @classmethod
    def of(cls, comparison: Comparison) -> "Moves":
        return cls(comparison.before, comparison.after, comparison.changes, comparison.earlier_on_branch)

    @cached_property
    def _changes(self) -> Sequence[FileChange]:
        if self._given is not None:
            return self._given
        old, new = (set(filter(tree.is_file, tree.paths())) for tree in (self.before, self.after))
        return changes_between(self.before, self.after, old ^ new)

    @cached_property
    def since_the_branch_began(self) -> "Moves | None":
        """These, and the moves that the branch has committed before them."""
        committed = self._earlier_on_branch()
        undone = {change.path: None for change in committed} | {change.old_path: change.before for change in committed}
        return Moves(self.before.with_pending(undone), self.after) if undone else None

    @cached_property
    def destinations(self) -> dict[str, str]:
        """The new path of each file that has left its old one."""
        if not any(change.after is None or change.moved_from for change in self._changes):
            return {}
        origins = Origins(self._changes)
        written = [change for change in self._changes if change.after is not None]
        return {origin: change.path for change in written if (origin := origins.moved_from(change))}

    def out_of(self, place: Place, held: list[str] | None = None) -> dict[str, str]:
        """Where each file of a place now is, if the place is left empty and most of its code lives on.

        A file that stays where it is, and declares another namespace, has moved too.
        """
        held = place.files_in(self.before) if held is None else held
        texts = self.before.read_many(held)
        # Empty files are all alike, so they show nothing.
        code = [path for path in held if not isinstance(text := texts.get(path), str) or text.strip()] or held
        now = {path: path if self.after.is_file(path) else self.destinations.get(path) for path in code}
        moved = {old: new for old, new in now.items() if new}
        if 2 * len(moved) < len(code) or any(place.holds(self.after, path) for path in moved.values()):
            return {}
        return moved
