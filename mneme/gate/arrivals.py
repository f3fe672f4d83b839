"""What git has brought from others' commits, which is never the agent's doing."""

import re
from collections.abc import Callable, Iterable, Sequence

from mneme.model import UNKNOWN, Command, FileChange, Report
from mneme.workspace.git import Repository
from mneme.workspace.history import History

_BRINGING = ("checkout", "switch", "restore", "merge", "pull", "rebase", "reset", "cherry-pick", "revert")
_MOST_REVISIONS, _MOST_FOLLOWED = 50, 500


class Arrivals:
    """Only commits that HEAD has moved onto, or that a command has named, since the last look can have brought any."""

    def __init__(self, repository: Repository, head: str | None) -> None:
        self._git, self._start = repository, head
        self._history = History(repository, head)
        self.settle(head)

    def settle(self, head: str | None) -> None:
        self._seen = head, self._history.stash_log()
        self._named: list[str] = []
        self._reverted: list[str] = []

    def expect(self, commands: Iterable[Command]) -> None:
        made_own = False  # Once the line has stashed or committed, what it goes on to name may well be that.
        for verb, *words in (
            command.words[1:] for command in commands if command.words[0] == "git" and command.words[1:]
        ):
            if verb == "stash" and words[:1] in (["pop"], ["apply"], ["branch"]):
                chosen = next((word for word in words if re.fullmatch(r"stash@\{\d+\}|\d+", word)), "0")
                stash = None if made_own else self._git.commit_id(f"stash@{{{chosen.strip('stah@{}')}}}")
                self._named += filter(None, [stash])
            elif verb in _BRINGING and any(UNKNOWN in word for word in words):
                self._named += () if made_own else sorted(self._history.tips)
            elif verb == "revert":
                self._reverted += (f"{name}^" for name in self._revisions(words))
            elif verb in _BRINGING:
                self._named += self._revisions([*words, "FETCH_HEAD" if verb == "pull" else "HEAD"])
            made_own |= verb == "commit" or (
                verb == "stash" and words[:1] not in (["list"], ["show"], ["pop"], ["apply"])
            )

    def _revisions(self, words: Sequence[str]) -> list[str]:
        names = [name for word in words for name in re.split(r"\.\.+", word.removeprefix("--source="))]
        names = [
            name
            for name in ("@{-1}" if n == "-" else n for n in names)
            if re.fullmatch(r"[\w@][\w@{}^~./-]{0,200}", name)
        ]
        # `HEAD~2` means another commit once the command has run.
        return [
            (self._git.commit_id(name) or name) if name.startswith(("HEAD", "@")) else name
            for name in names[:_MOST_REVISIONS]
        ]

    def commits(self, head: str | None, with_reverts: bool) -> list[str]:
        named = [*self._named, *(self._reverted if with_reverts else ())]
        if (log := self._history.stash_log() or "") != (self._seen[1] or ""):  # A script may have popped one.
            named += (stash for stash in self._history.stashes if stash in (self._seen[1] or "") and stash not in log)
        if not named and head == self._seen[0]:
            return []
        return sorted(self._history.foreign_commits(list(dict.fromkeys(named))[:_MOST_REVISIONS]))

    def brought(self, head: str | None, paths: set[str], check: Callable[[list[FileChange]], Report]) -> list[Report]:
        """What each of those commits introduces: checked out, against the turn's start, or merged, against the fork."""
        reports = []
        for commit in self.commits(head, with_reverts=True):
            fork = self._git.lines("merge-base", commit, self._start, accept=(0, 1)) if self._start else []
            own = self._git.changed_between(fork[0], commit) if fork else []
            bases = {self._start: paths}
            bases.update(dict.fromkeys(fork, paths.union(own[:_MOST_FOLLOWED])))
            for base, among in bases.items():
                old, new = self._git.texts(base, among), self._git.texts(commit, among)
                reports.append(
                    check([FileChange(p, old.get(p), new.get(p)) for p in sorted(among) if old.get(p) != new.get(p)])
                )
        return reports

    def explains(self, head: str | None, changes: Sequence[FileChange]) -> bool:
        """Whether each of these files is now as one of those commits has it."""
        versions = [
            self._git.texts(c, [change.path for change in changes]) for c in self.commits(head, with_reverts=False)
        ]
        return bool(versions) and all(any(texts.get(c.path) == c.after for texts in versions) for c in changes)
