"""What the git commands of one line would commit or push. Nothing is run, and the index is not touched."""

import getopt
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mneme.gate.calls import Effects
from mneme.gate.publishing.pathspecs import matching, split_arguments
from mneme.model import Command, Content, final_contents
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.tree import Tree

_COMMIT_SHORT = "aqvsnezioepuSm:F:C:c:t:"
_COMMIT_LONG = (
    "all amend only include patch interactive quiet verbose signoff no-signoff edit no-edit verify no-verify dry-run "
    "allow-empty allow-empty-message reset-author no-gpg-sign gpg-sign no-status status no-post-rewrite "
    "message= file= author= date= cleanup= fixup= squash= trailer= template= reuse-message= reedit-message="
)
_CONTINUED = ("merge", "rebase", "cherry-pick", "revert", "am")

Contents = dict[str, Content | None]


class Publication(NamedTuple):
    """A commit or a push, and the project as it would hold it."""

    command: Command
    tree: Tree
    paths: set[str]  # Where it may differ from HEAD as that is now.
    from_git: set[str]  # The files that the line takes from another commit, which is never the agent's doing.
    working_files: Contents  # What the line has done to the working tree by then.

    @property
    def verb(self) -> str:
        return self.command.words[1]

    @property
    def amends(self) -> bool:
        return self.verb == "commit" and "--amend" in self.command.words


def publishes(command: Command) -> bool:
    if command.words[0] != "git" or len(command.words) < 2:
        return False
    verb = command.words[1]
    return verb in ("commit", "push") or (verb in _CONTINUED and "--continue" in command.words)


class Staging:
    """HEAD, the index and the working tree, as each git command of a line would leave them."""

    def __init__(self, disk: Tree, repository: Repository, effects: Effects, stashed: set[str]) -> None:
        """`stashed` are the files that had a finding when the agent made a stash."""
        self._disk, self._repository, self._effects, self._stashed = disk, repository, effects, stashed
        self._written = final_contents(effects.changes)
        self._head_id, uncommitted = repository.status()
        self._head = GitTree.of_commit(disk.root, repository, self._head_id)
        self._index = GitTree.of_index(disk.root, repository)
        self._candidates = {*uncommitted, *self._written}
        # These two are kept as what differs from HEAD as it is now.
        self._committed: Contents = {}
        staged_paths = self._index.paths_differing_from(self._head)
        self._staged: Contents = {**dict.fromkeys(staged_paths), **self._index.read_many(staged_paths)}
        self._restored: Contents = {}  # The working files that git has put back or removed.
        self._intended: set[str] = set()  # By `git add -N`.
        self._from_git: set[str] = set()
        self._before_stashes: list[Contents] = []  # What `_restored` was before each stash that the line makes.

    def publications(self) -> Iterator[Publication]:
        for command in self._effects.commands:
            if command.words[0] != "git" or len(command.words) < 2:
                continue
            options, operands = split_arguments(command.words[2:])
            if command.words[1] != "commit" and options & {"--dry-run", "--help"}:
                continue
            self._follow(command, options, operands)
            if publishes(command):
                tree = self._head.with_pending(dict(self._committed))
                yield Publication(
                    command, tree, set(self._committed), set(self._from_git), self._restored | self._written
                )

    def _follow(self, command: Command, options: set[str], operands: list[str]) -> None:
        match command.words[1]:
            case "add" | "stage":
                self._add(command, options, operands)
            case "rm":
                self._staged |= dict.fromkeys(self._matching(command, operands))
            case "mv":
                self._move(command, operands)
            case "apply" if options & {"--index", "--cached"}:
                self._staged |= self._written
            case "reset":
                self._reset(command, options, operands)
            case "restore":
                self._restore(self._matching(command, operands), options)
            case "checkout" if not options & {"-b", "-B"}:
                from_a_commit = any(self._repository.commit_id(operand) for operand in operands[:1])
                self._restore(self._matching(command, operands), {"--staged", "--worktree"} if from_a_commit else set())
            case "stash" if operands[:1] in ([], ["push"], ["save"]) or "-m" in options:
                self._stash(command, options, operands[1:] if "--" in command.words else [])
            case "stash" if operands[:1] in (["pop"], ["apply"]):
                self._unstash(operands[1] if operands[1:] else "0")
            case "clean" if options & {"-f", "--force"}:
                paths = self._matching(command, operands or ["."])
                self._restored |= {path: None for path in paths if not self._is_tracked(path)}
            case "commit":
                self._commit(command)
            case _ if publishes(command) and command.words[1] != "push":
                self._committed = dict(self._staged)

    def _add(self, command: Command, options: set[str], pathspecs: list[str]) -> None:
        paths = self._matching(command, pathspecs) if pathspecs or not options else set(self._candidates)
        if options & {"-u", "--update"}:
            paths = set(filter(self._is_tracked, paths))
        if not options & {"-f", "--force"}:
            paths -= self._disk.ignored(paths & self._written.keys())
        if options & {"-N", "--intent-to-add"}:
            self._intended |= paths
        elif "-n" not in options:
            self._stage(command, paths)

    def _move(self, command: Command, operands: list[str]) -> None:
        """`git mv` stages a file under its new name as the index has it, and not as the disk does."""
        named, index = self._matching(command, operands), self._head.with_pending(dict(self._staged))
        for change in self._effects.changes:
            if change.moved_from in named and change.moved_from:
                self._staged[change.path] = index.read(change.moved_from)
                self._staged[change.moved_from] = None

    def _reset(self, command: Command, options: set[str], operands: list[str]) -> None:
        target = self._repository.commit_id(operands[0]) if operands else None
        pathspecs = operands[1:] if target else operands
        if "--soft" in options:
            return
        paths = self._matching(command, pathspecs) if pathspecs else {*self._staged, *self._candidates}
        if "--hard" in options:
            self._restore(set(filter(self._is_tracked, paths)), {"--staged", "--worktree"})
        else:
            self._unstage(paths)
        if target and not pathspecs:
            taken_back = self._repository.changed_between(target, self._head_id)
            self._from_git.update(taken_back)
            if "--hard" in options:
                self._candidates.difference_update(taken_back)
            else:
                self._candidates.update(taken_back)

    def _unstage(self, paths: set[str]) -> None:
        for path in paths:
            self._staged.pop(path, None)
            if path in self._committed:
                self._staged[path] = self._committed[path]

    def _restore(self, paths: set[str], options: set[str]) -> None:
        tracked = set(filter(self._is_tracked, paths))
        is_staged = bool(options & {"--staged", "-S"})
        if is_staged:
            self._unstage(tracked)
        if not is_staged or options & {"--worktree", "-W"}:
            index = self._head.with_pending(self._staged)
            self._restored |= {**dict.fromkeys(tracked), **index.read_many(tracked)}

    def _stash(self, command: Command, options: set[str], pathspecs: list[str]) -> None:
        self._before_stashes.append(dict(self._restored))
        paths = self._matching(command, pathspecs) if pathspecs else {*self._candidates, *self._staged}
        if options & {"-u", "--include-untracked", "-a", "--all"}:
            self._restored |= {path: None for path in paths if not self._is_tracked(path)}
        self._restore(paths, set() if options & {"-k", "--keep-index"} else {"--staged", "--worktree"})

    def _unstash(self, name: str) -> None:
        """Only the agent's own findings are followed back, and only where git has nothing to merge."""
        if self._before_stashes:  # It is the line's own stash, which git does not have yet.
            self._restored = self._before_stashes.pop()
            return
        stash = f"stash@{{{name}}}" if name.isdigit() else name
        base, tracked, untracked = (self._tree_of(stash + parent) for parent in ("^", "", "^3"))
        for path in self._stashed:
            content = untracked.read(path) or tracked.read(path)
            if content is not None and self._disk.read(path) == base.read(path):
                self._restored[path] = content
                self._candidates.add(path)

    def _tree_of(self, revision: str) -> Tree:
        return GitTree.of_commit(self._disk.root, self._repository, self._repository.commit_id(revision))

    def _commit(self, command: Command) -> None:
        words = list(command.words[2:])
        try:
            pairs, pathspecs = getopt.gnu_getopt(words, _COMMIT_SHORT, _COMMIT_LONG.split())
            options = {name for name, _ in pairs}
        except getopt.GetoptError:
            options, pathspecs = split_arguments(words)[0], []
        if "--dry-run" in options:
            return
        if options & {"-a", "--all"}:
            self._stage(command, set(filter(self._is_tracked, self._candidates)))
        named = set(filter(self._is_tracked, self._matching(command, pathspecs)))
        self._stage(command, named)
        takes_only_named = bool(pathspecs or options & {"-o", "--only"}) and not options & {"-i", "--include"}
        if takes_only_named:
            self._committed |= {path: self._staged[path] for path in named}
        else:
            self._committed = dict(self._staged)

    def _stage(self, command: Command, paths: set[str]) -> None:
        """A file that the line writes only later is staged as it is by then."""
        self._from_git -= paths
        for path in paths:
            if path in self._written and path in command.written_before:
                self._staged[path] = self._written[path]
            elif path in self._written and path.rpartition("/")[0] in command.written_before:
                self._staged[path] = self._written[path]  # Its folder was removed as a whole.
            elif path in self._restored:
                self._staged[path] = self._restored[path]
            else:
                self._staged[path] = self._disk.read(path)

    def _is_tracked(self, path: str) -> bool:
        if path in self._staged:
            return self._staged[path] is not None or self._head.is_file(path)
        return self._head.is_file(path) or path in self._intended

    def _matching(self, command: Command, pathspecs: Sequence[str]) -> set[str]:
        return matching(self._candidates, pathspecs, self._disk.root, command.cwd)
