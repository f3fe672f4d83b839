"""A repository in the middle of a command line: its refs, its index and its files, after the commands so far."""

import re
from collections.abc import Sequence

from mneme import limits
from mneme.commands.git.checkout import HEADS, TAGS, Checkout
from mneme.gate.publishing.pathspecs import matching
from mneme.gate.publishing.remotes import upstream_of
from mneme.gate.publishing.worktree import Worktree
from mneme.model import UNKNOWN, Command, FileChange
from mneme.workspace.git.commits import Commit, Contents, History
from mneme.workspace.tree import Tree

_ANCESTOR = re.compile(r"(?P<child>.+?)(?:\^|~(?P<steps>\d{0,3}))")


class Stage:
    def __init__(self, disk: Tree, history: History, files: Worktree, changes: Sequence[FileChange]) -> None:
        """`changes` are all that the line is predicted to write."""
        self.disk, self.history, self.files, self.changes = disk, history, files, changes
        self.checkout = Checkout.of(history.repository)
        self.stashes: list[Contents] = []  # Those that the line itself makes.
        self.merging: list[Commit] = []  # The other parents of the next commit.
        self.has_fetched = False
        # These are set once their content is known only when the line has run.
        self.has_unknown_files = self.has_unknown_index = self.has_unknown_head = False
        self._first_branch = self.checkout.branch
        self._moved_refs: dict[str, Commit] = {}

    def commit_named(self, revision: str) -> Commit | None:
        if not revision or UNKNOWN in revision:
            return None
        if revision in ("HEAD", "@"):
            return self.files.head
        if revision in ("-", "@{-1}"):
            previous = self.checkout.previous
            return self.history.named("@{-1}") if previous is None else self.commit_named(previous)
        if revision in ("@{u}", "@{upstream}") and self.checkout.branch != self._first_branch:
            return self.commit_named(upstream_of(self.checkout))
        for ref in (revision, TAGS + revision, HEADS + revision):
            if ref in self._moved_refs:
                return self._moved_refs[ref]
        ancestor = _ANCESTOR.fullmatch(revision)
        if ancestor and (commit := self.commit_named(ancestor["child"])):
            for _ in range(int(ancestor["steps"] or 1)):
                commit = commit.first_parent
            return commit
        return self.history.named(revision)

    def unpublished_tips(self) -> list[Commit]:
        """Those of the branches and tags that no remote is known to hold, but for HEAD's."""
        repository = self.history.repository
        tips = repository.lines("rev-list", "--no-walk", "--branches", "--tags")
        unpublished = set(repository.lines("rev-list", "--branches", "--tags", "--not", "--remotes"))
        commits = [*(self.history.commit(tip) for tip in tips if tip in unpublished), *self._moved_refs.values()]
        return [commit for commit in dict.fromkeys(commits) if commit != self.files.head]

    def set_ref(self, ref: str, commit: Commit) -> None:
        self._moved_refs[ref] = commit
        self.checkout = self.checkout.with_ref(ref)

    def move_branch(self) -> None:
        """The branch that is checked out follows HEAD."""
        if self.checkout.branch:
            self._moved_refs[HEADS + self.checkout.branch] = self.files.head

    def changed_matching(self, command: Command, pathspecs: Sequence[str]) -> set[str]:
        return matching(self.files.changed, pathspecs, self.disk.root, command.cwd)

    def take_in_ignored(self, command: Command, pathspecs: Sequence[str]) -> set[str]:
        """The ignored files that `git add --force` names. From now on they count among the changed ones."""
        listed = self.history.repository.ignored_files()
        paths = matching(set(listed), pathspecs, self.disk.root, command.cwd)
        if len(paths) > limits.FORCED_FILES:
            self.has_unknown_index = True
            return set()
        self.files.changed |= paths
        return paths

    def add(self, paths: set[str]) -> None:
        self.files.stage(paths)
        self.has_unknown_index |= self.has_unknown_files
