"""A project's recent commits, each as a comparison."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from cachetools import LRUCache

from mneme import limits
from mneme.model import Content
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository

_Shared: TypeAlias = "LRUCache[Hashable, Content]"


class Commit(NamedTuple):
    id: str
    parent: str | None
    subject: str


def recent_commits(repository: Repository, limit: int) -> list[Commit]:
    """The newest first. A merge stands for all that it brought in, as a pull request does."""
    if repository.commit_id("HEAD") is None:
        return []
    options = ("--first-parent", "--no-show-signature", "-z", f"--max-count={limit}", "--format=%H %P%n%s")
    records = repository.run("log", *options, "HEAD", "--").decode(errors="replace").split("\0")[:-1]
    commits = []
    for record in records:
        ids, _, subject = record.partition("\n")
        own, *parents = ids.split()
        commits.append(Commit(own, parents[0] if parents else None, subject))
    # The oldest commit of a shallow clone would seem to add every file.
    is_shallow = repository.lines("rev-parse", "--is-shallow-repository") == ["true"]
    return [commit for commit in commits if commit.parent or not is_shallow]


class _PastTree(GitTree):
    """A commit's tree that shares what it reads with the others, since most files are the same in all of them."""

    def __init__(self, root: str, repository: Repository, commit: str | None, shared: _Shared) -> None:
        super().__init__(root, repository, lambda: repository.tree(commit))
        self._shared = shared

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        keys = {path: (path, self.version(path)) for path in paths}
        known = {path: self._shared[key] for path, key in keys.items() if key in self._shared}
        fetched = super().read_many([path for path in paths if path not in known])
        for path, content in fetched.items():
            if _size(content) <= self._shared.maxsize:
                self._shared[keys[path]] = content
        return known | fetched


def _size(content: Content) -> int:
    return len(content) + 1 if isinstance(content, str) else 1


class Step(NamedTuple):
    commit: Commit
    before: GitTree
    after: GitTree

    def comparison(self) -> Comparison:
        return Comparison.between(self.before, self.after, self.after.paths_differing_from(self.before), Occasion.END)


def steps(root: str, repository: Repository, commits: Sequence[Commit]) -> Iterator[Step]:
    """Each commit with its trees, going back. One's `before` is the next one's `after`."""
    shared: _Shared = LRUCache(limits.SNAPSHOT_BYTES, getsizeof=_size)
    after = _PastTree(root, repository, commits[0].id if commits else None, shared)
    for commit in commits:
        before = _PastTree(root, repository, commit.parent, shared)
        yield Step(commit, before, after)
        after = before
