"""What has changed in a working tree since a turn began."""

import os
import time
from collections.abc import Callable, Iterable, Sequence

from mneme.decisions.corpus import Corpus
from mneme.model import Content, FileChange
from mneme.workspace import globs
from mneme.workspace.root import inner_root_finder
from mneme.workspace.snapshot import Listing, WorkingTree

_MOST_KEPT, _MOST_MOVES = 50, 10_000


def watched_paths(corpus: Corpus) -> Callable[[str], bool]:
    """A quick test for the files that some rule or guard may concern."""
    scopes = {
        glob
        for _, rule in corpus.rules
        for glob in ((rule.value,) if rule.kind.endswith("_PATH") else rule.include_paths or ("**",))
    }
    patterns, owner = (*scopes, "**/.mneme/**", "**/.gitignore"), inner_root_finder(corpus.root)
    return lambda path: bool(
        "**" in scopes or corpus.is_policy_file(path) or globs.first_match(patterns, path) or owner(path)
    )


class Baseline:
    def __init__(self, tree: WorkingTree, corpus: Corpus, carried: dict[str, Content | None]) -> None:
        """`carried` holds older texts, for files whose findings are still open from earlier turns."""
        self._tree, self._began = tree, time.time_ns()
        self._snapshot = tree.snapshot(watched_paths(corpus))
        self._ignored = tuple(tree.repository.ignored_now()) if tree.repository else ()
        self.listing = self._snapshot.listing
        self._carried, self._texts = set(carried), dict(carried)
        self._origins: dict[str, str] = {}

    def drop_carried(self, keep: Callable[[str], bool]) -> None:
        self._carried = set(filter(keep, self._carried))
        self._texts = {path: self._texts[path] for path in self._carried}

    def texts(self, paths: Iterable[str]) -> dict[str, Content | None]:
        wanted = list(paths)
        known = {path: self._texts[path] for path in wanted if path in self._texts}
        read = self._tree.texts(self._snapshot, [path for path in wanted if path not in known])
        if len(self._texts) + len(read) <= len(self._carried) + _MOST_KEPT:  # Spares git for the files at hand.
            self._texts |= read
        return known | read

    def changes(self, now: Listing, corpus: Corpus) -> list[FileChange]:
        paths = {*filter(watched_paths(corpus), self._tree.touched(self._snapshot, now)), *self._carried}
        rules_changed = any(path.endswith(".gitignore") for path in paths)
        changes = [c for c in self._tree.changes(self.texts(paths)) if not self._was_ignored(c, rules_changed)]
        deleted = {change.before: change.path for change in changes if change.after is None}
        self.note_moves(FileChange(c.path, moved_from=deleted.pop(c.after, None)) for c in changes if c.before is None)
        return changes

    def _was_ignored(self, change: FileChange, rules_changed: bool) -> bool:
        """Such a file was not seen when the turn began, so it is not known to be new."""
        if change.before is not None or not change.path.startswith(self._ignored):
            return False
        return rules_changed or os.lstat(os.path.join(self._tree.root, change.path)).st_ctime_ns < self._began

    def note_moves(self, changes: Iterable[FileChange]) -> None:
        """A file that was seen to move keeps its debt, however much it is edited afterwards."""
        for change in changes:
            if change.moved_from and len(self._origins) < _MOST_MOVES:
                self._origins[change.path] = self._origins.get(change.moved_from, change.moved_from)

    def following_moves(self, changes: Sequence[FileChange]) -> list[FileChange]:
        gone, followed = {change.path: change for change in changes if change.after is None}, []
        for change in (change for change in changes if change.after is not None):
            old = gone.pop(self._origins.get(change.path, ""), None) if change.before is None else None
            followed.append(FileChange(change.path, old.before, change.after, old.path) if old else change)
        return [*followed, *gone.values()]
