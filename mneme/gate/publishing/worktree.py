"""The index and the working tree, as a line's git commands would leave them. Git's own are not touched."""

from collections.abc import Collection, Iterable

from mneme.model import Content
from mneme.workspace.git.commits import Commit, Contents, History
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.merging import carry_over
from mneme.workspace.tree import Tree


class Worktree:
    """Both are kept as what differs from `head`."""

    def __init__(self, disk: Tree, head: Commit, staged: Contents, uncommitted: Iterable[str]) -> None:
        self.head, self.staged, self._disk = head, staged, disk
        self.changed = {*uncommitted, *staged}  # The working files that may differ from `head`.
        self.intended: set[str] = set()  # By `git add -N`.
        self._written: Contents = {}  # The changed files that are no longer as the disk has them.

    @classmethod
    def as_it_is(cls, disk: Tree, history: History) -> "Worktree":
        head_id, uncommitted = history.repository.status()
        head, index = history.commit(head_id), GitTree.of_index(disk.root, history.repository)
        assert isinstance(head.tree, GitTree)
        paths = index.paths_differing_from(head.tree)
        return cls(disk, head, {**dict.fromkeys(paths), **index.read_many(paths)}, uncommitted)

    @classmethod
    def at_head(cls, disk: Tree, history: History) -> "Worktree":
        """As if nothing were uncommitted, which is all that a push needs."""
        return cls(disk, history.commit(history.repository.commit_id("HEAD")), {}, ())

    def read(self, path: str) -> Content | None:
        if path in self._written:
            return self._written[path]
        return self._disk.read(path) if path in self.changed else self.head.tree.read(path)

    def write(self, contents: Contents) -> None:
        self._written |= contents
        self.changed |= contents.keys()

    def in_index(self, path: str) -> Content | None:
        return self.staged[path] if path in self.staged else self.head.tree.read(path)

    def tracked(self, paths: Iterable[str]) -> set[str]:
        known = self.intended | {path for path, content in self.staged.items() if content is not None}
        return {path for path in paths if path in known or self.head.tree.is_file(path)}

    def stage(self, paths: Iterable[str]) -> None:
        self.staged |= {path: self.read(path) for path in paths}

    def unstage(self, paths: Collection[str]) -> None:
        self.staged = {path: content for path, content in self.staged.items() if path not in paths}

    def put_back(self, paths: Iterable[str]) -> None:
        """Give working files their content in the index."""
        self.write({path: self.in_index(path) for path in paths})

    def discard(self, paths: Iterable[str]) -> None:
        """Give tracked files their content in HEAD, in the index too."""
        tracked = self.tracked(paths)
        self.unstage(tracked)
        self.put_back(tracked)

    def take_over(self, old: Commit, new: Commit) -> Contents:
        """HEAD's files, changed as those of `old` were changed into those of `new`."""
        paths = new.paths_differing_from(old)
        before, after, ours = (commit.tree.read_many(paths) for commit in (old, new, self.head))
        return {path: carry_over(before.get(path), after.get(path), ours.get(path)) for path in paths}

    def check_out(self, commit: Commit) -> None:
        """Move HEAD and its files. What is uncommitted comes along."""
        for path in self.changed & commit.paths_differing_from(self.head):
            old, new = self.head.tree.read(path), commit.tree.read(path)
            self._written[path] = carry_over(old, new, self.read(path))
            if path in self.staged:
                self.staged[path] = carry_over(old, new, self.staged[path])
        self.head = commit

    def move_head(self, commit: Commit) -> None:
        """Move HEAD alone, as `git reset --soft` does, and as a commit does."""
        paths = commit.paths_differing_from(self.head)
        self.head.tree.prefetch(paths)
        self.write({path: self.read(path) for path in paths - self.changed})
        self.staged |= {path: self.in_index(path) for path in paths}
        self.head = commit
        committed = commit.tree.read_many(self.staged)
        self.unstage({path for path, content in self.staged.items() if committed.get(path) == content})
