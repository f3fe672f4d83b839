"""Telling the commits that an agent made from those that it only checked out, pulled or merged."""

import re
import time
from collections.abc import Collection

from mneme.workspace import files
from mneme.workspace.git import Repository

_ONLY_MOVES_HEAD = re.compile(
    r"checkout:|reset:|clone:|initial pull|.*: fast-forward|[^:]*\((start|finish|abort)\)", re.I
)
_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


class History:
    """The commits that existed at one moment."""

    def __init__(self, repository: Repository, head: str | None) -> None:
        self._git, self._since = repository, int(time.time())
        self.stashes = repository.lines("rev-list", "--walk-reflogs", "refs/stash", "--", accept=(0, 128))
        self.tips = {*repository.lines("rev-parse", "--all"), *self.stashes, *filter(None, [head])}

    def stash_log(self) -> str:
        return files.read_text(self._git.common_dir + "/logs/refs/stash")

    def foreign_commits(self, named: Collection[str]) -> set[str]:
        """Others' commits that content may have come from since: those under HEAD, and the `named` revisions."""
        revisions = ["HEAD", *_IN_PROGRESS, *named]
        resolved = self._git.lines("cat-file", "--batch-check", stdin=(f"{name}^{{commit}}" for name in revisions))
        pending = [line.split()[0] for line in resolved if re.fullmatch(r"\w+ commit \d+", line)]
        own, foreign, seen = self._own_commits(pending), set(), set()
        while pending:
            if (commit := pending.pop()) not in seen:
                seen.add(commit)
                if commit in own:
                    pending += own[commit]
                else:
                    foreign.add(commit)
        untracked = (self._git.commit_id(f"{stash}^3") for stash in foreign.intersection(self.stashes))
        return foreign.union(filter(None, untracked))

    def _own_commits(self, tips: list[str]) -> dict[str, list[str]]:
        """Commits made here since that moment, with their parents."""
        news = [*tips, *(f"^{tip}" for tip in self.tips)]
        listing = self._git.lines("rev-list", "--ignore-missing", "--timestamp", "--parents", "--stdin", stdin=news)
        if not listing:
            return {}
        fetched = ("--not", "--remotes", "FETCH_HEAD")
        unpublished = set(self._git.lines("rev-list", "--ignore-missing", "--stdin", *fetched, stdin=news))
        logged = self._made_by_reflog()
        return {
            commit: parents
            for when, commit, *parents in map(str.split, listing)
            if commit in logged or (commit in unpublished and int(when) >= self._since)
        }

    def _made_by_reflog(self) -> set[str]:
        query = ("log", "--walk-reflogs", "-1000", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
        entries = (re.match(r"(\w+) \S*\{(\d+)\} ?(.*)", line) for line in self._git.lines(*query, accept=(0, 128)))
        return {e[1] for e in entries if e and int(e[2]) >= self._since and not _ONLY_MOVES_HEAD.match(e[3])}
