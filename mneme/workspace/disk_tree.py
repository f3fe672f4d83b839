"""The project as the disk has it."""

import os
from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from mneme.model import Content
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within
from mneme.workspace.tree import Children, EmptyTree, Filtered, Tree

if TYPE_CHECKING:
    from mneme.workspace.git.repository import Repository

_SPARSE_PATTERNS = "/info/sparse-checkout"


class DiskTree(Tree):
    """The files on disk, and those that a sparse checkout leaves in the index.

    It remembers the folders and links that it has seen, so make a new one for each look.
    """

    def __init__(self, root: str, repository: "Repository | Callable[[], Repository | None] | None" = None) -> None:
        """Given a function for the repository, the tree calls it only once it needs git."""
        super().__init__(root)
        self._repository = repository
        self._children: dict[str, Children | None] = {}
        self._inside = {"": True}
        self._link_targets: dict[str, str | None] = {}
        self._folder_stamps: dict[str, files.Stamp] = {}

    @cached_property
    def repository(self) -> "Repository | None":
        return self._repository() if callable(self._repository) else self._repository

    @cached_property
    def _git_dir(self) -> str | None:
        """The usual case is told without the cost of importing what runs git."""
        if self._repository is not None and os.path.isdir(self.root + "/.git"):
            return self.root + "/.git"
        return self.repository.git_dir if self.repository else None

    @cached_property
    def _is_sparse(self) -> bool:
        return self._git_dir is not None and os.access(self._git_dir + _SPARSE_PATTERNS, os.F_OK)

    @cached_property
    def _paths(self) -> list[str]:
        if self.repository is None:
            return list(files.walk(self.root))
        return self.repository.visible_files()

    @cached_property
    def _left_out(self) -> Tree:
        if not self._is_sparse or self.repository is None:
            return EmptyTree(self.root)
        from mneme.workspace.git.git_tree import GitTree

        return GitTree.of_left_out(self.root, self.repository)

    def read(self, path: str) -> Content | None:
        content = self._read_from_disk(path)
        return self._left_out.read(path) if content is None else content

    def _read_from_disk(self, path: str) -> Content | None:
        return files.read(f"{self.root}/{path}") if self._is_inside(path.rpartition("/")[0]) else None

    def _is_inside(self, folder: str) -> bool:
        """Whether a folder is reached without leaving the project, by `..` or through a link."""
        if folder not in self._inside:
            parent, _, name = folder.rpartition("/")
            full = f"{self.root}/{folder}"
            is_plain = name != ".." and not os.path.islink(full) and self._is_inside(parent)
            self._inside[folder] = is_plain or is_within(native.realpath(self.root), native.realpath(full))
        return self._inside[folder]

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        on_disk = {path: self._read_from_disk(path) for path in paths}
        found: dict[str, Content] = {path: content for path, content in on_disk.items() if content is not None}
        missing = [path for path in paths if path not in found]
        return found | self._left_out.read_many(missing) if missing else found

    def paths(self) -> Collection[str]:
        """Git also lists a tracked file that has been deleted, which then reads as None."""
        return self._paths

    def children(self, folder: str) -> Children | None:
        if folder not in self._children:
            on_disk, left_out = self._list(folder), self._left_out.children(folder)
            self._children[folder] = {**left_out, **(on_disk or {})} if left_out else on_disk
        return self._children[folder]

    def listing_version(self, folder: str) -> Hashable:
        return None if self._is_sparse else self._stamp_folder(folder)

    def _stamp_folder(self, folder: str) -> files.Stamp:
        """It is taken before the folder is read, so that it is never newer than what this tree has seen there."""
        if folder not in self._folder_stamps:
            self._folder_stamps[folder] = files.stamp(f"{self.root}/{folder}", follow=True)
        return self._folder_stamps[folder]

    def _list(self, folder: str) -> Children | None:
        self._stamp_folder(folder)
        if "\0" in folder or not self._is_inside(folder):
            return None
        try:
            with os.scandir(native.for_the_system(f"{self.root}/{folder}")) as entries:
                return {entry.name: _is_folder(entry) for entry in entries}
        except (OSError, ValueError):
            return None

    def has(self, path: str) -> bool:
        """It spares listing the folder, which may be large."""
        is_on_disk = "\0" not in path and native.exists(f"{self.root}/{path}")
        return is_on_disk or (self._is_sparse and self._left_out.has(path))

    def link_target(self, path: str) -> str | None:
        if path not in self._link_targets:
            self._link_targets[path] = self._read_link(path)
        return self._link_targets[path]

    def _read_link(self, path: str) -> str | None:
        self._stamp_folder(path.rpartition("/")[0])
        try:
            return os.readlink(f"{self.root}/{path}")
        except FileNotFoundError:
            return self._left_out.link_target(path)
        except (OSError, ValueError):
            return None

    def version(self, path: str) -> Hashable:
        return files.stamp(f"{self.root}/{path}") or self._left_out.version(path)

    def ignored(self, paths: Collection[str]) -> set[str]:
        inside_git = {path for path in paths if path.startswith(".git/")}
        others = set(paths) - inside_git
        if not others:
            return inside_git
        if self.repository is None:
            return inside_git | {path for path in others if files.is_generated(self.root, path)}
        return inside_git | self.repository.ignored(others)

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        return self._left_out.filtered(paths)

    def is_left_out(self, path: str) -> bool:
        return self._left_out.is_file(path) and not os.path.lexists(f"{self.root}/{path}")

    def other_inputs(self) -> list[str]:
        if self._git_dir is None:
            return []
        patterns = self._git_dir + _SPARSE_PATTERNS
        return [patterns, self._git_dir + "/index"] if self._is_sparse else [patterns]

    def checkout(self) -> "Repository | None":
        return self.repository


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """The listing itself tells, but for a link, which may go round in a circle."""
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
