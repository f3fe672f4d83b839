"""What the git commands of one line would commit or push. Nothing is run, and the index is not touched."""

import getopt
import posixpath
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from mneme.gate.calls import Effects
from mneme.model import UNKNOWN, Command, Content, final_contents
from mneme.workspace.git import Repository
from mneme.workspace.git_tree import GitTree
from mneme.workspace.tree import Tree

_COMMIT_SHORT = "aqvsnezioepuSm:F:C:c:t:"
_COMMIT_LONG = (
    "all amend only include patch interactive quiet verbose signoff no-signoff edit no-edit verify no-verify dry-run "
    "allow-empty allow-empty-message reset-author no-gpg-sign gpg-sign no-status status no-post-rewrite "
    "message= file= author= date= cleanup= fixup= squash= trailer= template= reuse-message= reedit-message="
)
_APPLYING = ("apply", "am", "update-index")

Contents = dict[str, Content | None]


class Publication(NamedTuple):
    """A `git commit` or a `git push`, and the project as it would hold it."""

    command: Command
    tree: Tree
    paths: set[str]  # Where it may differ from HEAD as that is now.

    @property
    def is_push(self) -> bool:
        return self.command.words[1] == "push"


def publishes(commands: Sequence[Command]) -> bool:
    return any(command.words[:2] in (("git", "commit"), ("git", "push")) for command in commands)


class Staging:
    """HEAD and the index, as each git command of a line would leave them."""

    def __init__(self, disk: Tree, repository: Repository, effects: Effects) -> None:
        self._disk, self._effects = disk, effects
        self._written = final_contents(effects.changes)
        head, uncommitted = repository.status()
        self._head = GitTree.of_commit(disk.root, repository, head)
        self._index = GitTree.of_index(disk.root, repository)
        self._candidates = {*uncommitted, *self._written}
        # Both are kept as what differs from HEAD as it is now.
        self._committed: Contents = {}
        staged_paths = self._index.paths_differing_from(self._head)
        self._staged: Contents = {**dict.fromkeys(staged_paths), **self._index.read_many(staged_paths)}

    def publications(self) -> Iterator[Publication]:
        for command in self._effects.commands:
            if command.words[0] != "git" or len(command.words) < 2:
                continue
            verb, *words = command.words[1:]
            options, pathspecs = _split(words)
            if options & {"--dry-run", "--help"}:
                continue
            if verb in ("add", "stage"):
                self._add(command, options, pathspecs)
            elif verb == "rm":
                self._staged |= dict.fromkeys(self._matching(command, pathspecs))
            elif verb == "mv":
                self._stage(command, self._matching(command, pathspecs))
            elif verb == "reset" or (verb == "restore" and options & {"--staged", "-S"}):
                self._unstage(command, options, pathspecs)
            elif verb in _APPLYING and options & {"--index", "--cached", "--add"}:
                self._stage(command, self._written.keys() & self._candidates)
            elif verb == "commit":
                self._commit(command, words)
            if verb in ("commit", "push"):
                yield Publication(command, self._head.with_pending(dict(self._committed)), set(self._committed))

    def _add(self, command: Command, options: set[str], pathspecs: list[str]) -> None:
        if options & {"-n", "-N", "--intent-to-add"}:
            return
        paths = self._matching(command, pathspecs) if pathspecs or not options else set(self._candidates)
        if options & {"-u", "--update"}:
            paths = set(filter(self._is_tracked, paths))
        if not options & {"-f", "--force"}:
            paths -= self._disk.ignored(paths & self._written.keys())
        self._stage(command, paths)

    def _unstage(self, command: Command, options: set[str], pathspecs: list[str]) -> None:
        if "--soft" in options:
            return
        named = [spec for spec in pathspecs if not spec.startswith(("HEAD", "@"))]
        for path in self._matching(command, named) if named else set(self._staged):
            self._staged.pop(path, None)
            if path in self._committed:
                self._staged[path] = self._committed[path]

    def _commit(self, command: Command, words: list[str]) -> None:
        try:
            pairs, pathspecs = getopt.gnu_getopt(words, _COMMIT_SHORT, _COMMIT_LONG.split())
        except getopt.GetoptError:
            pairs, pathspecs = [(option, "") for option in _split(words)[0]], []
        options = {name for name, _ in pairs}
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
        """A file that the line writes only later is staged as the disk has it now."""
        for path in paths:
            is_written = path in self._written and path in command.written_before
            is_in_written_folder = path in self._written and posixpath.dirname(path) in command.written_before
            self._staged[path] = self._written[path] if is_written or is_in_written_folder else self._disk.read(path)

    def _is_tracked(self, path: str) -> bool:
        return self._index.is_file(path) or self._staged.get(path) is not None

    def _matching(self, command: Command, pathspecs: Sequence[str]) -> set[str]:
        """The uncommitted files that the pathspecs name. One that is known only when it runs may name any."""
        chosen: set[str] = set()
        excluded: set[str] = set()
        for spec in pathspecs:
            is_exclusion = spec.startswith((":!", ":^", ":(exclude)"))
            name = spec.removeprefix(":(exclude)").removeprefix(":!").removeprefix(":^")
            if UNKNOWN in name or command.cwd is None or name.startswith(":("):
                matched = set() if is_exclusion else self._candidates
            else:
                pattern = self._from_root(command.cwd, name)
                matched = {path for path in self._candidates if _is_named(pattern, path)}
            (excluded if is_exclusion else chosen).update(matched)
        has_only_exclusions = bool(pathspecs) and all(spec.startswith((":!", ":^", ":(exclude)")) for spec in pathspecs)
        return (self._candidates if has_only_exclusions else chosen) - excluded

    def _from_root(self, cwd: str, name: str) -> str:
        if name.startswith(":/"):
            return posixpath.normpath(name.removeprefix(":/"))
        return posixpath.relpath(posixpath.join(self._disk.root, cwd, name), self._disk.root)


def _is_named(pattern: str, path: str) -> bool:
    leads_above_the_root = set(pattern.split("/")) <= {".", ".."}
    return leads_above_the_root or f"{path}/".startswith(f"{pattern}/") or fnmatchcase(path, pattern)


def _split(words: Sequence[str]) -> tuple[set[str], list[str]]:
    """Options and operands, for the subcommands whose usual options take no value."""
    options: set[str] = set()
    operands: list[str] = []
    for index, word in enumerate(words):
        if word == "--":
            return options, [*operands, *words[index + 1 :]]
        if word.startswith("--"):
            options.add(word.partition("=")[0])
        elif word.startswith("-"):
            options.update(f"-{letter}" for letter in word[1:])
        else:
            operands.append(word)
    return options, operands
