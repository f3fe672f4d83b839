"""What the git commands of one line would commit or push. Nothing is run."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.commands.git.pushes import push_of
from mneme.gate.calls import Effects
from mneme.gate.publishing import branch_commands, file_commands
from mneme.gate.publishing.checks import only_checks
from mneme.gate.publishing.stage import Stage
from mneme.gate.publishing.worktree import Worktree
from mneme.model import UNKNOWN, Command, Part, PartialText, final_contents
from mneme.predict.changes import MAY_NOT_HAPPEN
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.commits import Commit, History, PlannedCommit
from mneme.workspace.tree import Tree

_CONTINUED = ("merge", "rebase", "cherry-pick", "revert", "am")
_IGNORED_OPTIONS = ("--dry-run", "--help", "-h", "--abort", "--quit", "--skip")
_FOLLOWED: dict[str, Callable[[Stage, Command, GitCommand], None]] = {
    "add": file_commands.add,
    "am": branch_commands.rewrite,
    "apply": file_commands.apply,
    "branch": branch_commands.name_a_commit,
    "checkout": branch_commands.switch,
    "cherry-pick": branch_commands.pick,
    "clean": file_commands.clean,
    "commit-tree": branch_commands.rewrite,
    "fetch": branch_commands.fetch,
    "filter-branch": branch_commands.rewrite,
    "filter-repo": branch_commands.rewrite,
    "merge": branch_commands.merge,
    "mv": file_commands.move,
    "pull": branch_commands.pull,
    "rebase": branch_commands.rebase,
    "reset": file_commands.reset,
    "restore": file_commands.restore,
    "revert": branch_commands.pick,
    "rm": file_commands.remove,
    "stage": file_commands.add,
    "stash": file_commands.stash,
    "subtree": branch_commands.rewrite,
    "switch": branch_commands.switch,
    "tag": branch_commands.name_a_commit,
    "update-ref": branch_commands.name_a_commit,
}


class Committing(NamedTuple):
    command: Command
    commit: PlannedCommit
    amended: Commit | None
    continues: bool  # A merge or a rebase goes on, so the work is not at its end.


class Pushing(NamedTuple):
    command: Command
    tip: Commit
    remote: str
    destination: str
    is_known: bool  # False if it takes along a commit whose content is known only once the line has run.
    is_a_guess: bool = False  # It is one of the refs that a name which is not known may stand for.


def publishes(command: Command) -> bool:
    git = _git_in(command)
    return git is not None and (git.verb in ("commit", "push") or (git.verb in _CONTINUED and git.has("--continue")))


def pushes_from_a_new_checkout(commands: Sequence[Command]) -> bool:
    """Whether a line makes a worktree or a clone and pushes from there. Until it exists, it cannot be read."""
    is_made = False
    for command in commands:
        git = _git_in(command)
        if git and (git.verb == "clone" or (git.verb == "worktree" and git.operands[:1] == ("add",))):
            is_made = True
        elif git and git.verb == "push" and is_made and not os.path.isdir(command.cwd or ""):
            return True
    return False


def _git_in(command: Command) -> GitCommand | None:
    git = None if command.is_remote else GitCommand.parse(command.words)
    if git and git.verb == "send-pack":
        git = git._replace(verb="push")
    is_dry_push = git and git.verb in ("push", "add") and git.has("-n")
    return None if git is None or is_dry_push or git.has(*_IGNORED_OPTIONS) else git


class Rehearsal:
    def __init__(self, disk: Tree, history: History, effects: Effects, checkers: frozenset[int]) -> None:
        """`checkers` are the positions of the commands that the rules require, which are taken to write nothing."""
        self._effects = effects
        self._checkers = [command.words for command in effects.commands if command.position in checkers]
        self._unwritten = final_contents(effects.changes)
        self._unknown_commits: list[Commit] = []
        only_pushes = all(git.verb == "push" for git in filter(None, map(_git_in, effects.commands)))
        files = Worktree.at_head(disk, history) if only_pushes else Worktree.as_it_is(disk, history)
        self._stage = Stage(disk, history, files, effects.changes)

    def publications(self) -> Iterator[Committing | Pushing]:
        for command in self._effects.commands:
            git = _git_in(command)
            if git is not None:
                self._write_what_came_before(command)
            if git and git.verb == "push":
                yield from self._push(command, git)
            elif git and publishes(command):
                amended = self._stage.files.head if git.has("--amend") else None
                yield Committing(command, self._commit(command, git), amended, continues=git.verb != "commit")
            elif git and git.verb in _FOLLOWED:
                _FOLLOWED[git.verb](self._stage, command, git)
            elif command.writes_unknown and not self._is_a_checker(command):
                self._stage.has_unknown_files = True

    def _is_a_checker(self, command: Command) -> bool:
        return any(words in self._checkers or only_checks(words) for words in (command.words, *command.started_by))

    def _write_what_came_before(self, command: Command) -> None:
        stage, before = self._stage, command.written_before
        due = [path for path in self._unwritten if path in before or path.rpartition("/")[0] in before]
        stage.files.write({path: self._unwritten.pop(path) for path in due})
        # Only a file's last version is predicted, and only if no later step may have changed it.
        unsure = set(before & command.written_after)
        for gap in self._effects.gaps:
            if gap.path in before and not (gap.reason == MAY_NOT_HAPPEN and self._needs_write(command, gap.path)):
                unsure.add(gap.path)
        stage.has_unknown_files |= bool(unsure - stage.disk.ignored(unsure))

    def _needs_write(self, command: Command, path: str) -> bool:
        """Whether the command runs only if the last write to that file has happened, as after `&&`."""
        earlier = [other.position for other in self._effects.commands if path in other.written_after]
        writer = max(earlier, default=-1) + 1
        return writer in command.guarded_by

    def _commit(self, command: Command, git: GitCommand) -> PlannedCommit:
        stage, files = self._stage, self._stage.files
        chosen = self._stage_for_commit(command, git) if git.verb == "commit" else set(files.staged)
        changes = {path: files.staged[path] for path in chosen}
        messages = [message.text for message in command.messages if message.part is Part.COMMIT]
        if git.has("--amend"):
            commit = PlannedCommit(files.head, changes, files.head.parents, "".join(messages) or files.head.message)
        else:
            commit = PlannedCommit(files.head, changes, [files.head, *stage.merging], "".join(messages))
        if stage.has_unknown_index or any(isinstance(content, PartialText) for content in changes.values()):
            self._unknown_commits.append(commit)
        stage.merging = []
        files.move_head(commit)
        stage.move_branch()
        return commit

    def _stage_for_commit(self, command: Command, git: GitCommand) -> set[str]:
        """Follow a commit's `-a` and paths. Returns the staged files that it takes."""
        stage, files = self._stage, self._stage.files
        if git.has("-a", "--all"):
            stage.add(files.tracked(files.changed))
        named = files.tracked(stage.changed_matching(command, git.arguments))
        if git.arguments:
            stage.add(named)
        takes_only_named = (git.arguments or git.has("-o", "--only")) and not git.has("-i", "--include")
        return named if takes_only_named else set(files.staged)

    def _push(self, command: Command, git: GitCommand) -> Iterator[Pushing]:
        stage = self._stage
        push = push_of(git, stage.checkout)
        for ref in push.refs:
            # A name that is known only when the line runs is most often that of the current branch.
            tip = stage.files.head if UNKNOWN in ref.source else stage.commit_named(ref.source)
            if tip is not None:
                is_known = not (stage.has_unknown_head or self._stands_on_unknown(tip))
                yield Pushing(command, tip, push.remote, ref.destination, is_known)
            if UNKNOWN in ref.source:
                others = stage.unpublished_tips()
                are_few = len(others) <= limits.GUESSED_REFS
                for other in others if are_few else others[:1]:
                    yield Pushing(command, other, push.remote, ref.destination, are_few, is_a_guess=True)

    def _stands_on_unknown(self, commit: Commit) -> bool:
        if commit in self._unknown_commits:
            return True
        return isinstance(commit, PlannedCommit) and any(map(self._stands_on_unknown, commit.parents))
