"""How HEAD has moved since the last look: by commits that were made here, or onto what git brought."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.model import Content, FileChange
from mneme.workspace.comparison import changes_between
from mneme.workspace.git.commits import Commit, History
from mneme.workspace.git.repository import Repository
from mneme.workspace.merging import carry_over

# These move HEAD and leave the files as they are. `reset --hard` does not, but the command line shows that one.
_LEAVING_FILES = ("commit", "reset")


class _Move(NamedTuple):
    old: Commit
    new: Commit
    action: str

    def changes(self, among: Collection[str] | None = None) -> list[FileChange]:
        paths = self.new.paths_differing_from(self.old)
        return changes_between(self.old.tree, self.new.tree, paths if among is None else paths.intersection(among))


def reflog_length(repository: Repository) -> int:
    logs = [f"{repository.git_dir}/logs/HEAD", f"{repository.git_dir}/reftable/tables.list"]
    query = ("rev-list", "--walk-reflogs", "--count", "HEAD", "--")
    return repository.remembered("reflog", logs, lambda: int("".join(repository.lines(*query, accept=(0, 128))) or 0))


class HeadMoves:
    def __init__(self, history: History, old: str | None, new: str | None, entries: int) -> None:
        """`entries` is how many the reflog has gained."""
        self._old, self._new = history.commit(old), history.commit(new)
        self._moves = _latest_moves(history, min(entries, limits.REFLOG_ENTRIES), self._old)
        self._commits = [move for move in self._moves if move.action.startswith("commit")]

    def commits_after(self, own: Sequence[str]) -> list[str]:
        """The agent's earlier commits, followed by those that it has just made.

        If it amends someone else's commit and keeps the message, that commit is still theirs.
        """
        commits = list(own)
        for old, new, action in reversed(self._commits):
            keeps_words = action.startswith("commit (amend)") and new.message == old.message
            if new.id and (old.id in commits or not keeps_words):
                commits.append(new.id)
        return commits

    def committed(self) -> list[FileChange]:
        return [change for move in reversed(self._commits) for change in move.changes()]

    def changed_paths(self) -> set[str]:
        return self._new.paths_differing_from(self._old)

    @property
    def has_brought_files(self) -> bool:
        return self._old is not self._new and not all(move.action.startswith(_LEAVING_FILES) for move in self._moves)

    def by_git_alone(self, changes: Sequence[FileChange]) -> dict[str, Content | None]:
        """What the changed files would hold now, if nothing but git had written to them."""
        if not self.has_brought_files:
            return {change.path: change.before for change in changes}
        paths = [change.path for change in changes]
        old, brought = self._old.tree.read_many(paths), {**dict.fromkeys(paths), **self._new.tree.read_many(paths)}
        for move in self._moves:
            for change in move.changes(paths) if move.action.startswith(_LEAVING_FILES) else ():
                brought[change.path] = carry_over(change.after, change.before, brought[change.path])
        return {
            change.path: carry_over(old.get(change.path), brought[change.path], change.before) for change in changes
        }


def _latest_moves(history: History, number: int, start: Commit) -> list[_Move]:
    """The latest first. The earliest began at `start`."""
    if number <= 0:
        return []
    query = ("log", "--walk-reflogs", f"--max-count={number}", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    entries = [line.partition(" ") for line in history.repository.lines(*query, accept=(0, 128))]
    commits = [*(history.commit(commit_id) for commit_id, _, _ in entries), start]
    return [_Move(commits[place + 1], commits[place], action) for place, (_, _, action) in enumerate(entries)]
