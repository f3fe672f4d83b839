"""Telling the commits that an agent made from those that it only checked out, pulled or merged."""

import re
from collections.abc import Collection

from mneme import limits
from mneme.gate.baseline.snapshot import Snapshot
from mneme.workspace.git.repository import Repository

_ONLY_MOVES_HEAD = re.compile(
    r"checkout:|reset:|clone:|initial pull|.*: fast-forward|[^:]*\((start|finish|abort)\)", re.I
)
_REFLOG_ENTRY = re.compile(r"(?P<commit>\w+) \S*\{(?P<time>\d+)\} ?(?P<action>.*)")
_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


class History:
    """The commits that existed when a snapshot was taken. `since` is that time, in seconds."""

    def __init__(self, repository: Repository, snapshot: Snapshot, since: int) -> None:
        self._git, self._snapshot, self._since = repository, snapshot, since

    def foreign_commits(self, named: Collection[str]) -> set[str]:
        """Others' commits that content may have come from since: those under HEAD, and the `named` revisions."""
        queries = [f"{name}^{{commit}}" for name in ("HEAD", *_IN_PROGRESS, *named)]
        answers = self._git.lines("cat-file", "--batch-check", stdin=queries)
        pending = [answer.split()[0] for answer in answers if re.fullmatch(r"\w+ commit \d+", answer)]
        own = self._own_commits(pending)
        seen: set[str] = set()
        while pending:
            commit = pending.pop()
            if commit not in seen:
                seen.add(commit)
                pending += own.get(commit, ())
        foreign = seen - own.keys()
        # A stash keeps its untracked files in a third parent.
        untracked = [self._git.commit_id(f"{stash}^3") for stash in foreign.intersection(self._snapshot.stashes)]
        return foreign.union(filter(None, untracked))

    def _own_commits(self, tips: list[str]) -> dict[str, list[str]]:
        """The commits that were made here since, with their parents."""
        new_range = [*tips, *(f"^{tip}" for tip in self._snapshot.tips)]
        rev_list = ("rev-list", "--ignore-missing", "--stdin")
        listing = self._git.lines(*rev_list, "--timestamp", "--parents", stdin=new_range)
        if not listing:
            return {}
        unpublished = set(self._git.lines(*rev_list, "--not", "--remotes", "FETCH_HEAD", stdin=new_range))
        logged = self._made_by_reflog()
        own = {}
        for when, commit, *parents in map(str.split, listing):
            if commit in logged or (commit in unpublished and int(when) >= self._since):
                own[commit] = parents
        return own

    def _made_by_reflog(self) -> set[str]:
        options = (f"-{limits.REFLOG_ENTRIES}", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
        made = set()
        for line in self._git.lines("log", "--walk-reflogs", *options, accept=(0, 128)):
            entry = _REFLOG_ENTRY.match(line)
            if entry and int(entry["time"]) >= self._since and not _ONLY_MOVES_HEAD.match(entry["action"]):
                made.add(entry["commit"])
        return made
