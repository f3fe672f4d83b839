"""What git has brought into the working tree from others' commits, which is never the agent's doing."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from mneme import limits
from mneme.gate.baseline.trees import Baseline
from mneme.gate.history import History
from mneme.gate.state import GitState
from mneme.model import UNKNOWN, Command, FileChange
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository

_BRINGING = ("checkout", "switch", "restore", "merge", "pull", "rebase", "reset", "cherry-pick", "revert")
_TAKING_A_STASH = ("pop", "apply", "branch")
_MAKING_NO_STASH = ("list", "show", "pop", "apply", "drop", "clear", "branch")
_REVISION = re.compile(r"[\w@][\w@{}^~./-]{0,200}")
_STASH = re.compile(r"stash@\{(\d+)\}|(\d+)")


def makes_a_stash(command: Command) -> bool:
    return command.words[:2] == ("git", "stash") and "".join(command.words[2:3]) not in _MAKING_NO_STASH


class Incoming:
    """The commits that may have brought content since the last look: HEAD moved onto them, or a command named them."""

    def __init__(self, root: str, repository: Repository, baseline: Baseline, turn_began: int, state: GitState) -> None:
        self._root, self._git, self._state = root, repository, state
        self._baseline, self._start = baseline, baseline.snapshot
        self._history = History(repository, self._start, turn_began // 1_000_000_000)

    def settle(self, head: str | None) -> None:
        """All that was brought so far has been seen."""
        self._state.seen_head = head
        self._state.seen_stash_log = self._stash_log()
        self._state.named = []
        self._state.reverted = []

    def _stash_log(self) -> str:
        """A reftable keeps no file for the stash, so git is asked whenever its tables change."""
        common = self._git.common_dir
        if not os.path.isdir(f"{common}/reftable"):
            return files.read_text(f"{common}/logs/refs/stash")
        query = ("rev-list", "--walk-reflogs", "refs/stash", "--")
        return self._git.remembered(
            "stashes", [f"{common}/reftable/tables.list"], lambda: " ".join(self._git.lines(*query, accept=(0, 128)))
        )

    def expect(self, commands: Iterable[Command]) -> None:
        """Note the revisions that a call names, before it runs."""
        made_own = False  # Once the line has stashed or committed, what it goes on to name may well be that.
        for command in commands:
            if command.words[0] != "git" or len(command.words) < 2:
                continue
            verb, *words = command.words[1:]
            action = words[0] if words else ""
            if verb == "stash" and action in _TAKING_A_STASH:
                if not made_own:
                    self._state.named += self._chosen_stash(words)
            elif verb in _BRINGING and any(UNKNOWN in word for word in words):
                if not made_own:
                    self._state.named += self._start.tips[: limits.NAMED_REVISIONS]
            elif verb == "revert":
                self._state.reverted += [f"{name}^" for name in self._revisions(words)]
            elif verb in _BRINGING:
                self._state.named += self._revisions([*words, "FETCH_HEAD" if verb == "pull" else "HEAD"])
            elif makes_a_stash(command):  # It puts HEAD's files back.
                self._state.named += self._revisions(["HEAD"])
            if verb == "commit" or makes_a_stash(command):
                made_own = True

    def _chosen_stash(self, words: Sequence[str]) -> list[str]:
        numbers = [found[1] or found[2] for found in map(_STASH.fullmatch, words) if found]
        commit = self._git.commit_id(f"stash@{{{numbers[0] if numbers else 0}}}")
        return [commit] if commit else []

    def _revisions(self, words: Sequence[str]) -> list[str]:
        names = [name for word in words for name in re.split(r"\.\.+", word.removeprefix("--source="))]
        names = ["@{-1}" if name == "-" else name for name in names]
        revisions = []
        for name in list(filter(_REVISION.fullmatch, names))[: limits.NAMED_REVISIONS]:
            # `HEAD~2` means another commit once the command has run.
            is_relative = name.startswith(("HEAD", "@"))
            commit = self._git.commit_id(name) if is_relative else None
            revisions.append(commit or name)
        return revisions

    def _commits(self, head: str | None, with_reverts: bool) -> list[str]:
        named = list(self._state.named)
        if with_reverts:
            named += self._state.reverted
        log, seen_log = self._stash_log(), self._state.seen_stash_log
        named += [
            stash for stash in self._start.stashes if stash in seen_log and stash not in log
        ]  # Popped by a script.
        if not named and head == self._state.seen_head:
            return []
        return sorted(self._history.foreign_commits(list(dict.fromkeys(named))[: limits.NAMED_REVISIONS]))

    def comparisons(self, head: str | None, paths: set[str]) -> Iterator[Comparison]:
        """What each of those commits brings: checked out, against the turn's start, or merged, against the fork."""
        start = self._start.head
        for commit in self._commits(head, with_reverts=True):
            paths_by_base = {start: paths}
            for fork in self._git.lines("merge-base", commit, start, accept=(0, 1)) if start else ():
                paths_by_base[fork] = paths.union(self._git.changed_between(fork, commit)[: limits.FOLLOWED_FILES])
            theirs = self._tree(commit)
            for base, among in paths_by_base.items():
                yield Comparison.between(self._tree(base), theirs, among, Occasion.LOOK)
            # Where the turn began with uncommitted work, the commit's version may bring back what that had mended.
            uncommitted = (paths & self._start.stamps.keys()) - self._start.carried.keys()
            yield Comparison.between(self._baseline.tree, theirs, uncommitted, Occasion.LOOK)

    def explained(self, head: str | None, changes: Sequence[FileChange], with_reverts: bool) -> set[str]:
        """The changed files that are now just as one of those commits has them."""
        paths = [change.path for change in changes]
        explained = set()
        for commit in self._commits(head, with_reverts) if changes else ():
            contents = self._tree(commit).read_many(paths)
            explained |= {change.path for change in changes if contents.get(change.path) == change.after}
        return explained

    def _tree(self, commit: str | None) -> GitTree:
        return GitTree.of_commit(self._root, self._git, commit)
