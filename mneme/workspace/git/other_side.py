"""The other side of a merge, a rebase or a cherry-pick, as a tree."""

from collections.abc import Collection, Hashable, Iterable
from functools import cached_property

from mneme.model import Content, FileChange
from mneme.workspace.tree import Children, Filtered, Tree


class OtherSide(Tree):
    """The commit that is being brought in. It brings only what it changed since `base`; `ours` is HEAD."""

    def __init__(self, theirs: Tree, base: Tree, ours: Tree) -> None:
        super().__init__(theirs.root)
        self._theirs, self.base, self.ours = theirs, base, ours

    @cached_property
    def changed_paths(self) -> frozenset[str]:
        """A file that this side has in just the same form brings nothing, whatever the base has."""
        paths = {*self.paths(), *self.base.paths()}
        return frozenset(
            path for path in paths if self.version(path) not in (self.base.version(path), self.ours.version(path))
        )

    def both_changed(self, path: str) -> bool:
        return path in self.changed_paths and self.ours.version(path) != self.base.version(path)

    def read(self, path: str) -> Content | None:
        return self._theirs.read(path)

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        return self._theirs.read_many(paths)

    def paths(self) -> Collection[str]:
        return self._theirs.paths()

    def children(self, folder: str) -> Children | None:
        return self._theirs.children(folder)

    def link_target(self, path: str) -> str | None:
        return self._theirs.link_target(path)

    def version(self, path: str) -> Hashable:
        return self._theirs.version(path)

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        return self._theirs.filtered(paths)

    def prefetch(self, paths: Collection[str]) -> None:
        wanted = self.changed_paths.intersection(paths)
        for tree in (self._theirs, self.base, self.ours):
            tree.prefetch(wanted)

    def below(self, folder: str) -> "OtherSide":
        return OtherSide(self._theirs.below(folder), self.base.below(folder), self.ours.below(folder))


def is_brought(change: FileChange, sides: Iterable[OtherSide]) -> bool:
    """Whether a change to a path is the other side's doing. If both sides changed it, any resolution is."""
    for side in sides:
        if change.path in side.changed_paths:
            path = change.path
            if side.both_changed(path) or _are_equal(side.read(path), change.after) or side.filtered([path]):
                return True
    return False


def _are_equal(first: Content | None, second: Content | None) -> bool:
    """Git may store LF and check out CRLF."""
    if isinstance(first, str) and isinstance(second, str):
        return first.replace("\r\n", "\n") == second.replace("\r\n", "\n")
    return first == second
