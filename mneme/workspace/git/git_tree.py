"""The project as a commit or the index has it."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property

from cachetools import LRUCache

from mneme import limits
from mneme.model import Content
from mneme.workspace.git.repository import Blob, Repository
from mneme.workspace.tree import Children, Filtered, Tree, folders_of


def _size(content: Content) -> int:
    return len(content) + 1 if isinstance(content, str) else 1


class GitTree(Tree):
    """The files of a commit or of the index. Git is not asked anything until the tree is read."""

    def __init__(self, root: str, repository: Repository, list_blobs: Callable[[], dict[str, Blob]]) -> None:
        super().__init__(root)
        self.repository, self._list_blobs = repository, list_blobs
        self._recent: LRUCache[str, Content] = LRUCache(limits.CACHED_BLOB_BYTES, getsizeof=_size)

    @classmethod
    def of_commit(cls, root: str, repository: Repository, commit: str | None) -> "GitTree":
        """None stands for the time before the first commit."""
        return cls(root, repository, lambda: repository.tree(commit))

    @classmethod
    def of_head(cls, root: str, repository: Repository) -> "GitTree":
        return cls(root, repository, lambda: repository.tree(repository.commit_id("HEAD")))

    @classmethod
    def of_index(cls, root: str, repository: Repository) -> "GitTree":
        return cls(root, repository, repository.index)

    @classmethod
    def of_left_out(cls, root: str, repository: Repository) -> "GitTree":
        """The files that a sparse checkout keeps off the disk. It is the same tree until the index changes."""
        inputs = [repository.index_file]
        return repository.remembered("left out", inputs, lambda: cls(root, repository, repository.left_out))

    @cached_property
    def blobs(self) -> dict[str, Blob]:
        return self._list_blobs()

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        return folders_of(self.blobs)

    def read(self, path: str) -> Content | None:
        return self.read_many([path]).get(path)

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        known = {path: self._recent[path] for path in paths if path in self._recent}
        missing = [path for path in paths if path not in known]
        fetched = self.repository.contents(self.blobs, missing) if missing else {}
        for path, content in fetched.items():
            if _size(content) <= self._recent.maxsize:
                self._recent[path] = content
        return known | fetched

    def prefetch(self, paths: Collection[str]) -> None:
        self.read_many(paths)

    def paths(self) -> Collection[str]:
        return self.blobs.keys()

    def children(self, folder: str) -> Children | None:
        return self._folders.get(folder)

    def is_file(self, path: str) -> bool:
        return path in self.blobs

    def link_target(self, path: str) -> str | None:
        is_link = path in self.blobs and self.blobs[path].is_link
        return super().link_target(path) if is_link else None

    def version(self, path: str) -> Hashable:
        return self.blobs.get(path)

    def is_outside_git(self, path: str) -> bool:
        return self.repository.holds_no_copy(path)

    def filtered(self, paths: Collection[str]) -> dict[str, Filtered]:
        if not paths:
            return {}
        return self.repository.filters.describe({path: self.blobs[path] for path in paths if path in self.blobs})

    def checkout(self) -> Repository:
        return self.repository

    def paths_differing_from(self, other: "GitTree") -> list[str]:
        paths = self.blobs.keys() | other.blobs.keys()
        return sorted(path for path in paths if self.blobs.get(path) != other.blobs.get(path))
