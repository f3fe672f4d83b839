"""A tree is the project at one moment. Paths are from its root, and "" is the root itself."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from mneme import limits
from mneme.model import Content, Link
from mneme.workspace.platforms import native

if TYPE_CHECKING:
    from mneme.workspace.git.repository import Repository

T = TypeVar("T")
Children = Mapping[str, bool]  # Each name in a folder, and whether it is a folder too.


class Filtered(NamedTuple):
    """A file that a tree holds as one of git's clean filters wrote it, and not as the disk would have it."""

    driver: str
    disk_surely_differs: bool  # Whether the file on disk is known to be another version.
    disk_surely_matches: bool  # Neither holds for a file that was touched and has kept its size.


class Tree(ABC):
    """What rules, import resolution and the policy read through, so that none of them touches the disk."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._derived: dict[Hashable, Any] = {}

    @abstractmethod
    def read(self, path: str) -> Content | None:
        """A file's content, not following a final link. None for a folder or a missing file."""

    @abstractmethod
    def paths(self) -> Collection[str]:
        """Every file that is not ignored. This can be slow, so ask `children` or `is_file` where they will do."""

    @abstractmethod
    def children(self, folder: str) -> Children | None:
        """None if there is no such folder."""

    @abstractmethod
    def version(self, path: str) -> Hashable:
        """A cheap token, None for a missing file. Equal tokens for one path mean equal content, in any two trees."""

    def listing_version(self, folder: str) -> Hashable:
        """The same for a folder's names and where its links lead. None if there is no cheap token."""
        return None

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        """The content of those that exist. On a tree from git this is far quicker than reading one at a time."""
        contents = {path: self.read(path) for path in paths}
        return {path: content for path, content in contents.items() if content is not None}

    def prefetch(self, paths: Collection[str]) -> None:
        """Say that these will be read one at a time, so that a tree from git can get them all at once."""
        return

    def is_left_out(self, path: str) -> bool:
        """Whether a sparse checkout keeps this file off the disk. To read it may take a fetch."""
        return False

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those that git would leave out of a commit."""
        return set()

    def is_outside_git(self, path: str) -> bool:
        """Whether only the disk has this path, as with an ignored folder or a submodule in a tree from git."""
        return False

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        """Those that this tree holds only as a clean filter wrote them."""
        return {}

    def other_inputs(self) -> list[str]:
        """Native paths whose change can alter what this tree reads, while the files themselves stay as they are."""
        return []

    def checkout(self) -> "Repository | None":
        """The git checkout that the tree is read from, if it has one and is the whole project."""
        return None

    def is_file(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return (self.children(folder) or {}).get(name) is False

    def has(self, path: str) -> bool:
        """Whether there is such a file or folder."""
        return self.is_file(path) or self.is_folder(path)

    def is_folder(self, path: str) -> bool:
        return self.children(path) is not None

    def text(self, path: str) -> str | None:
        """A file's text, following links that stay in the tree. None if it is missing or is not known text."""
        target = self.resolve(path)
        content = None if is_outside(target) else self.read(target)
        return content if isinstance(content, str) else None

    def shared_text(self, path: str) -> str | None:
        """As `text`, but None for a file that git ignores. A clone may name one, and it is the person's own."""
        text = self.text(path)
        return None if text is None or self.ignored([self.resolve(path)]) else text

    def link_target(self, path: str) -> str | None:
        content = self.read(path)
        return content.target if isinstance(content, Link) else None

    def resolve(self, path: str) -> str:
        """The path with every link followed. One that leaves the tree is absolute, or starts with `..`."""
        if native.isabs(path):
            return path
        folder, _, name = path.rpartition("/")
        is_plain = name not in ("", ".", "..") and not is_outside(path)
        if is_plain and self.derive(Tree._follow_links, folder) == folder and self.link_target(path) is None:
            return path  # The usual case, in which the folder is followed once for all of its files.
        return self._follow_links(path)

    def _follow_links(self, path: str) -> str:
        resolved, hops = "", 0
        remaining = path.split("/")
        while remaining:
            step = posixpath.normpath(posixpath.join(resolved, remaining.pop(0)))
            if is_outside(step):
                return posixpath.join(step, *remaining)
            target = self.link_target(step) if step != "." and hops < limits.LINK_HOPS else None
            if target is None:
                resolved = "" if step == "." else step
            elif native.isabs(target):
                return posixpath.join(native.spelt(target), *remaining)
            else:
                remaining[:0] = native.spelt(target).split("/")
                hops += 1
        return resolved

    def derive(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(self, *arguments)`, worked out once for this tree."""
        key = (compute, arguments)
        if key not in self._derived:
            self._derived[key] = compute(self, *arguments)
        return cast(T, self._derived[key])

    def with_pending(self, contents: Mapping[str, Content | None]) -> "Tree":
        """This tree with some files replaced, added or, for None, removed."""
        return PendingTree(self, contents) if contents else self

    def below(self, folder: str) -> "Tree":
        """A folder as a tree of its own, for an inner project."""
        return _Subtree(self, folder)


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../") or native.isabs(path)


def folders_of(paths: Collection[str]) -> dict[str, dict[str, bool]]:
    """The children of each folder that holds some of these files."""
    folders: dict[str, dict[str, bool]] = {"": {}}
    for path in paths:
        folder, _, name = path.rpartition("/")
        is_folder = False
        while folder not in folders:
            folders[folder] = {name: is_folder}
            folder, _, name = folder.rpartition("/")
            is_folder = True
        folders[folder][name] = is_folder
    return folders


class EmptyTree(Tree):
    """A project with no files."""

    def read(self, path: str) -> None:
        return None

    def paths(self) -> Collection[str]:
        return ()

    def children(self, folder: str) -> Children | None:
        return None if folder else {}

    def version(self, path: str) -> None:
        return None


class PendingTree(Tree):
    """Another tree with changes on top."""

    def __init__(self, base: Tree, pending: Mapping[str, Content | None]) -> None:
        super().__init__(base.root)
        self.base, self.pending = base, pending

    @cached_property
    def _written(self) -> list[str]:
        return [path for path, content in self.pending.items() if content is not None]

    @cached_property
    def _written_folders(self) -> dict[str, dict[str, bool]]:
        return folders_of(self._written)

    @cached_property
    def _removed_folders(self) -> dict[str, dict[str, bool]]:
        return folders_of(self.pending.keys() - self._written)

    @cached_property
    def _paths(self) -> Collection[str]:
        kept = [path for path in self.base.paths() if path not in self.pending]
        return {*kept, *self._written}

    def read(self, path: str) -> Content | None:
        return self.pending[path] if path in self.pending else self.base.read(path)

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        from_base = self.base.read_many([path for path in paths if path not in self.pending])
        return from_base | super().read_many([path for path in paths if path in self.pending])

    def paths(self) -> Collection[str]:
        return self._paths

    def children(self, folder: str) -> Children | None:
        inherited = self.base.children(folder)
        written = self._written_folders.get(folder, {})
        removed = self._removed_folders.get(folder, {})
        if not written and not removed:
            return inherited
        children = dict(inherited or {})
        for name, is_folder in removed.items():
            if not is_folder or self.children(posixpath.join(folder, name)) is None:
                children.pop(name, None)
        children |= written
        return children if children or not folder else None

    def is_file(self, path: str) -> bool:
        return self.pending[path] is not None if path in self.pending else self.base.is_file(path)

    def has(self, path: str) -> bool:
        is_touched = path in self.pending or path in self._written_folders or path in self._removed_folders
        return super().has(path) if is_touched else self.base.has(path)

    def link_target(self, path: str) -> str | None:
        return super().link_target(path) if path in self.pending else self.base.link_target(path)

    def version(self, path: str) -> Hashable:
        if path not in self.pending:
            return self.base.version(path)
        content = self.pending[path]
        return None if content is None else ("pending", content)

    def listing_version(self, folder: str) -> Hashable:
        is_touched = folder in self._written_folders or folder in self._removed_folders
        return None if is_touched else self.base.listing_version(folder)

    def ignored(self, paths: Collection[str]) -> set[str]:
        return self.base.ignored(paths)

    def is_outside_git(self, path: str) -> bool:
        return self.base.is_outside_git(path)

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        return self.base.filtered([path for path in paths if path not in self.pending])

    def other_inputs(self) -> list[str]:
        return self.base.other_inputs()

    def prefetch(self, paths: Collection[str]) -> None:
        self.base.prefetch([path for path in paths if path not in self.pending])

    def is_left_out(self, path: str) -> bool:
        return path not in self.pending and self.base.is_left_out(path)

    def checkout(self) -> "Repository | None":
        return self.base.checkout()


class _Subtree(Tree):
    """One folder of another tree."""

    def __init__(self, outer: Tree, folder: str) -> None:
        super().__init__(f"{outer.root}/{folder}")
        self._outer, self._prefix = outer, folder + "/"

    def read(self, path: str) -> Content | None:
        return self._outer.read(self._prefix + path)

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        contents = self._outer.read_many([self._prefix + path for path in paths])
        return {path.removeprefix(self._prefix): content for path, content in contents.items()}

    def paths(self) -> Collection[str]:
        return [path.removeprefix(self._prefix) for path in self._outer.paths() if path.startswith(self._prefix)]

    def children(self, folder: str) -> Children | None:
        return self._outer.children((self._prefix + folder).rstrip("/"))

    def link_target(self, path: str) -> str | None:
        return self._outer.link_target(self._prefix + path)

    def version(self, path: str) -> Hashable:
        return self._outer.version(self._prefix + path)

    def ignored(self, paths: Collection[str]) -> set[str]:
        ignored = self._outer.ignored([self._prefix + path for path in paths])
        return {path.removeprefix(self._prefix) for path in ignored}

    def is_outside_git(self, path: str) -> bool:
        return self._outer.is_outside_git(self._prefix + path)

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        filtered = self._outer.filtered([self._prefix + path for path in paths])
        return {path.removeprefix(self._prefix): facts for path, facts in filtered.items()}

    def other_inputs(self) -> list[str]:
        return self._outer.other_inputs()

    def prefetch(self, paths: Collection[str]) -> None:
        self._outer.prefetch([self._prefix + path for path in paths])

    def is_left_out(self, path: str) -> bool:
        return self._outer.is_left_out(self._prefix + path)
