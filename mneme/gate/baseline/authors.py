"""Whose a change is: the agent's if its call named the file, or was running and could write anything."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from mneme import limits
from mneme.gate.state import Author, RunningCall
from mneme.model import Command
from mneme.workspace.git.command import GitCommand
from mneme.workspace.root import relative_to

# These give files the content of commits or stashes, and HEAD's reflog shows what the first few brought.
_MOVING_HEAD = ("checkout", "switch", "merge", "pull", "rebase", "cherry-pick", "revert", "bisect")
_BRINGING = (*_MOVING_HEAD, "restore", "reset", "stash", "sparse-checkout", "submodule", "worktree")
_LEAVING_HEAD = (
    "--squash",
    "-n",
    "--no-commit",
    "--abort",
    "--skip",
    "-f",
    "--force",
    "--discard-changes",
    "--autostash",
)


class Activity(Struct):
    """What a conversation's unfinished calls and background work may be writing. Paths are from the root."""

    predicted: list[str] = []
    latest_start: int = 0
    opaque_since: int | None = None  # When the first began of those whose writes cannot be told.
    unnamed_writes: Author = Author.OTHERS
    is_in_a_call: bool = False  # One that may commit is running.
    reverts: bool = False
    writes_elsewhere: bool = False  # A call names a file outside the project.

    @classmethod
    def of(cls, root: str, calls: Collection[RunningCall], background_since: int | None) -> "Activity":
        predicted = [relative_to(root, path) for call in calls for path in call.writes]
        opaque = [call for call in calls if call.is_opaque]
        starts = [call.started for call in opaque]
        authors = {Author.UNSURE if call.is_overtaken else call.unnamed_writes for call in opaque}
        if background_since is not None:
            starts.append(background_since)
            if Author.OTHERS not in authors:  # While git runs, what changes is far likelier to be its doing.
                authors.add(Author.UNSURE)
        return cls(
            predicted=sorted(filter(None, predicted)),
            latest_start=max((call.started for call in calls), default=0),
            opaque_since=min(starts, default=None),
            unnamed_writes=next(
                (author for author in (Author.AGENT, Author.UNSURE) if author in authors), Author.OTHERS
            ),
            is_in_a_call=any(not call.is_overtaken for call in opaque),
            reverts=any(call.reverts for call in calls),
            writes_elsewhere=None in predicted,
        )

    def predicts(self, path: str, ctime: int) -> bool:
        """A call that began long before the write has most likely been abandoned."""
        return path in self.predicted and ctime - self.latest_start < limits.PREDICTED_WRITE_SECONDS * 1e9

    def may_have_written_at(self, ctime: int) -> bool:
        """A deleted file has no time, and so may have gone at any."""
        if self.opaque_since is None:
            return False
        return ctime == 0 or self.opaque_since - limits.FILE_CLOCK_LAG_NANOSECONDS <= ctime


def author_of_unnamed_writes(commands: Iterable[Command]) -> Author:
    """Whose a call's unpredicted writes are, apart from what HEAD's reflog shows that git brought."""
    writers = [GitCommand.parse(command.words) for command in commands if command.writes_unknown]
    bringing = [git for git in writers if git and git.verb in _BRINGING and "foreach" not in git.operands]
    if not bringing:
        return Author.AGENT
    if len(bringing) == len(writers):
        return Author.OTHERS
    return Author.AGENT if all(map(_only_moves_head, bringing)) else Author.UNSURE


def _only_moves_head(git: GitCommand) -> bool:
    takes_files = git.verb == "checkout" and bool(git.paths or git.operands[1:] or "." in git.operands)
    return git.verb in _MOVING_HEAD and not git.has(*_LEAVING_HEAD) and not takes_files


def reverts(commands: Iterable[Command]) -> bool:
    return any(git and git.verb == "revert" for git in (GitCommand.parse(command.words) for command in commands))
