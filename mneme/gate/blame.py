"""What the agent itself has changed in a working tree since its turn began."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mneme.decisions.corpus import Corpus
from mneme.gate.project import Project
from mneme.model import Command, FileChange
from mneme.workspace import files, globs
from mneme.workspace.history import History
from mneme.workspace.root import inner_root_finder
from mneme.workspace.snapshot import Listing, WorkingTree

_BRINGING_CONTENT = (
    "checkout",
    "switch",
    "restore",
    "merge",
    "pull",
    "rebase",
    "reset",
    "cherry-pick",
    "revert",
    "show",
)
_MOST_REVISIONS, _MOST_KEPT = 50, 50


class Blamed(NamedTuple):
    changes: list[FileChange]
    inherited: dict[str, list[str]]  # For paths that others' commits changed too, the versions that they brought.
    git_moved: bool


def watched_paths(corpus: Corpus) -> Callable[[str], bool]:
    """A quick test for the files that some rule or guard may concern."""
    scopes = {
        glob
        for _, rule in corpus.rules
        for glob in ((rule.value,) if rule.kind.endswith("_PATH") else rule.include_paths or ("**",))
    }
    patterns = (*scopes, "**/.mneme/**", "**/.gitignore")
    owner = inner_root_finder(corpus.root)
    return lambda path: (
        "**" in scopes
        or corpus.is_policy_file(path)
        or bool(globs.first_match(patterns, path))
        or owner(path) is not None
    )


class Baseline:
    def __init__(self, project: Project, tree: WorkingTree, corpus: Corpus, carried: dict[str, str | None]) -> None:
        """`carried` holds older texts, for files whose findings are still open from earlier turns."""
        self._project, self._tree = project, tree
        self._snapshot = tree.snapshot(watched_paths(corpus))
        self._carried, self._texts = set(carried), dict(carried)
        repository = tree.repository
        self._history = History(repository, self.head) if repository else None
        self._ignored_at_start = repository.ignored_now() if repository else []
        self._stashes_at_start = self._stash_log()
        self._revisions: list[str] = []
        self._used_stash = False

    @property
    def head(self) -> str | None:
        return self._snapshot.listing.head

    @property
    def listing(self) -> Listing:
        return self._snapshot.listing

    def _stash_log(self) -> str | None:
        repository = self._tree.repository
        return files.read(repository.common_dir + "/logs/refs/stash") if repository else None

    def texts(self, paths: Iterable[str]) -> dict[str, str | None]:
        wanted = list(paths)
        known = {path: self._texts[path] for path in wanted if path in self._texts}
        read = self._tree.texts(self._snapshot, [path for path in wanted if path not in known])
        if len(self._texts) + len(read) <= len(self._carried) + _MOST_KEPT:  # Spares git for the files at hand.
            self._texts |= read
        return known | read

    def expect(self, commands: Iterable[Command]) -> None:
        """Note the revisions from which the agent's git commands may bring content."""
        for program, subcommand, *rest in (command.words for command in commands if command.words[1:]):
            self._used_stash |= (program, subcommand) == ("git", "stash")
            if program == "git" and subcommand in _BRINGING_CONTENT:
                words = [word.removeprefix("--source=").partition(":")[0] for word in rest]
                names = [word for word in words if re.fullmatch(r"[\w@][\w@{}^~./-]{0,200}", word)]
                names = [f"{name}^" for name in names] if subcommand == "revert" else names
                if repository := self._tree.repository:  # `HEAD~2` means another commit once the command has run.
                    names = [
                        n
                        for name in names
                        if (n := repository.commit_id(name) if name.startswith(("HEAD", "@")) else name)
                    ]
                self._revisions += [*names, "FETCH_HEAD" if subcommand == "pull" else "HEAD"]
        self._revisions = list(dict.fromkeys(self._revisions))[-_MOST_REVISIONS:]

    def blamed(self, now: Listing, corpus: Corpus) -> Blamed:
        paths = {*filter(watched_paths(corpus), self._tree.touched(self._snapshot, now)), *self._carried}
        changes = self._tree.changes(self.texts(paths))
        repository, used_stash = self._tree.repository, self._used_stash or self._stash_log() != self._stashes_at_start
        if not (repository and self._history):
            return Blamed(changes, {}, False)
        if any(path.endswith(".gitignore") for path in paths):
            # What was ignored when the turn began was not seen then, so it is not known to be new.
            hidden = tuple(self._ignored_at_start)
            changes = [change for change in changes if change.before is not None or not change.path.startswith(hidden)]
        merging = os.path.exists(repository.git_dir + "/MERGE_HEAD")
        if not (now.head != self.head or self._revisions or used_stash or merging):
            return Blamed(changes, {}, False)
        at_start, brought = repository.texts(self.head, paths), dict[str, list[str | None]]()
        for commit in sorted(self._history.foreign_commits(self._revisions, used_stash) - {self.head}):
            texts = repository.texts(commit, paths)
            for path in (path for path in paths if texts.get(path) != at_start.get(path)):
                brought.setdefault(path, []).append(texts.get(path))
        own = [change for change in changes if change.after not in brought.get(change.path, [change.before])]
        # A file that arrived and has gone again may have been moved, and its debt with it.
        gone = [
            path for path in brought if path not in at_start and not os.path.lexists(f"{self._project.root}/{path}")
        ]
        own += [FileChange(path, brought[path][0], None) for path in gone]
        return Blamed(own, {path: list(filter(None, texts)) for path, texts in brought.items()}, True)
