"""The project as the disk has it."""

import os
from collections.abc import Collection, Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from mneme.model import Content
from mneme.workspace import files
from mneme.workspace.tree import Children, Tree

if TYPE_CHECKING:
    from mneme.workspace.git import Repository


class DiskTree(Tree):
    """It remembers the folders that it has listed, so make a new one for each look."""

    def __init__(self, root: str, repository: "Repository | None" = None) -> None:
        super().__init__(root)
        self.repository = repository
        self._children: dict[str, Children | None] = {}

    @cached_property
    def _paths(self) -> list[str]:
        if self.repository is None:
            return list(files.walk(self.root))
        return self.repository.visible_files()

    def read(self, path: str) -> Content | None:
        return files.read(f"{self.root}/{path}")

    def paths(self) -> Collection[str]:
        """Git also lists a tracked file that has been deleted, which then reads as None."""
        return self._paths

    def children(self, folder: str) -> Children | None:
        if folder not in self._children:
            try:
                with os.scandir(f"{self.root}/{folder}") as entries:
                    self._children[folder] = {entry.name: os.path.isdir(entry) for entry in entries}
            except (OSError, ValueError):
                self._children[folder] = None
        return self._children[folder]

    def link_target(self, path: str) -> str | None:
        full = f"{self.root}/{path}"
        return os.readlink(full) if os.path.islink(full) else None

    def version(self, path: str) -> Hashable:
        return files.stamp(f"{self.root}/{path}")

    def ignored(self, paths: Collection[str]) -> set[str]:
        inside_git = {path for path in paths if path.startswith(".git/")}
        others = set(paths) - inside_git
        if self.repository is None or not others:
            return inside_git
        return inside_git | self.repository.ignored(others)
