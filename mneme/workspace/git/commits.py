"""Commits, both those that a repository has and those that a command line would make."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from mneme import limits
from mneme.model import Content
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.other_side import OtherSide
from mneme.workspace.git.repository import Repository
from mneme.workspace.git.revisions import branch_changes
from mneme.workspace.tree import Tree

Contents = dict[str, Content | None]


class Commit:
    """A commit of the repository. With no id, it stands for the time before the first."""

    def __init__(self, history: "History", commit_id: str | None) -> None:
        self.history, self.id = history, commit_id

    @cached_property
    def tree(self) -> Tree:
        return GitTree.of_commit(self.history.root, self.history.repository, self.id)

    @property
    def parents(self) -> Sequence["Commit"]:
        return [self.history.commit(parent) for parent in self.history.record_of(self.id).parents]

    @property
    def message(self) -> str:
        return self.history.record_of(self.id).message

    @property
    def anchor(self) -> "Commit":
        """The commit of the repository from whose tree this one's differs only by `pending`."""
        return self

    @property
    def pending(self) -> Mapping[str, Content | None]:
        return {}

    @property
    def first_parent(self) -> "Commit":
        return self.parents[0] if self.parents else self.history.commit(None)

    @cached_property
    def changed_paths(self) -> set[str]:
        return self.paths_differing_from(self.first_parent)

    def paths_differing_from(self, other: "Commit") -> set[str]:
        """At least those that differ."""
        committed = self.history.repository.changed_between(other.anchor.id, self.anchor.id)
        return {*committed, *self.pending, *other.pending}

    def against(self, bases: Sequence["Commit"]) -> Comparison:
        """This commit compared with the first of `bases`. What the others bring is old, as in a merge."""
        history = self.history
        base = bases[0] if bases else history.commit(None)
        sides = [OtherSide(side.tree, history.merge_base(base, side).tree, base.tree) for side in bases[1:]]
        return Comparison.between(
            base.tree,
            self.tree,
            self.paths_differing_from(base),
            Occasion.END,
            inherited=tuple(sides),
            earlier_on_branch=lambda: [
                *branch_changes(history.root, history.repository, base.anchor.id),
                *base.against([base.anchor]).changes,
            ],
        )


class PlannedCommit(Commit):
    """One that does not exist yet. `changes` lie over `start`, which is its first parent unless it amends that."""

    def __init__(self, start: Commit, changes: Contents, parents: Sequence[Commit], message: str = "") -> None:
        super().__init__(start.history, None)
        self._start, self._changes, self._parents, self._message = start, changes, parents, message

    @cached_property
    def tree(self) -> Tree:
        return self.anchor.tree.with_pending(self.pending)

    @property
    def parents(self) -> Sequence[Commit]:
        return self._parents

    @property
    def message(self) -> str:
        return self._message

    @property
    def anchor(self) -> Commit:
        return self._start.anchor

    @cached_property
    def pending(self) -> Mapping[str, Content | None]:
        return {**self._start.pending, **self._changes}


class Range(NamedTuple):
    """The commits under a tip that some others lack, newest first, and the commits on which they stand."""

    tip: Commit
    commits: list[Commit]
    bases: list[Commit]  # None is under another. The first is the one that the tip's first parents lead to.


class _Record(NamedTuple):
    parents: list[str]
    message: str


class History:
    """The commits of one project's repository. Each is one object, so that its tree is listed once."""

    def __init__(self, root: str, repository: Repository) -> None:
        self.root, self.repository = root, repository
        self._commits: dict[str | None, Commit] = {}
        self._records: dict[str | None, _Record] = {None: _Record([], "")}

    def commit(self, commit_id: str | None) -> Commit:
        if commit_id not in self._commits:
            self._commits[commit_id] = Commit(self, commit_id)
        return self._commits[commit_id]

    def named(self, revision: str) -> Commit | None:
        commit_id = self.repository.commit_id(revision)
        return self.commit(commit_id) if commit_id else None

    def record_of(self, commit_id: str | None) -> _Record:
        if commit_id not in self._records:
            self._log([str(commit_id)], most=1)
        return self._records[commit_id]

    def _log(self, revisions: Sequence[str], most: int) -> list[Commit]:
        options = ("--stdin", "--ignore-missing", "--topo-order", f"--max-count={most}", "--format=%P%n%B%x00")
        request = "".join(f"{revision}\n" for revision in revisions).encode()
        commits = []
        for entry in self.repository.run("rev-list", *options, stdin=request).decode(errors="replace").split("\0")[:-1]:
            heading, parents, message = entry.lstrip("\n").split("\n", 2)
            commit_id = heading.removeprefix("commit ")
            self._records[commit_id] = _Record(parents.split(), message)
            commits.append(self.commit(commit_id))
        return commits

    def range(self, tip: Commit, known: Collection[str]) -> Range:
        """What lies under `tip`, and under none of the commits `known`."""
        planned, existing = _planned_and_existing(tip)
        revisions = [*(str(commit.id) for commit in existing), *(f"^{commit_id}" for commit_id in known)]
        commits = [*planned, *self._log(revisions, limits.RANGE_COMMITS)]
        listed = set(commits)
        first = tip
        while first in listed:
            first = first.first_parent
        beneath = dict.fromkeys([first, *(parent for commit in commits for parent in commit.parents)])
        return Range(tip, commits, self._independent([commit for commit in beneath if commit not in listed]))

    def _independent(self, commits: Sequence[Commit]) -> list[Commit]:
        ids = [commit.id for commit in commits if commit.id][: limits.GIT_ARGUMENT_PATHS]
        latest = self.repository.lines("merge-base", "--independent", *ids) if len(ids) > 1 else ids
        return [commit for commit in commits if commit.id in latest]

    def merge_base(self, first: Commit, second: Commit) -> Commit:
        ours, theirs = _planned_and_existing(first), _planned_and_existing(second)
        if shared := [commit for commit in ours[0] if commit in theirs[0]]:
            return shared[0]
        if not ours[1] or not theirs[1]:
            return self.commit(None)
        ids = [str(commit.id) for commit in (theirs[1][0], *ours[1])]
        found = self.repository.lines("merge-base", *ids, accept=(0, 1))
        return self.commit(found[0] if found else None)


def _planned_and_existing(tip: Commit) -> tuple[list[Commit], list[Commit]]:
    """The planned commits from `tip` down, and the repository's own on which they stand."""
    planned: list[Commit] = []
    existing: list[Commit] = []
    waiting = [tip]
    while waiting:
        commit = waiting.pop(0)
        if isinstance(commit, PlannedCommit) and commit not in planned:
            planned.append(commit)
            waiting += commit.parents
        elif commit.id and commit not in existing:
            existing.append(commit)
    return planned, existing
