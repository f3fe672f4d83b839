"""Which earlier files a file's code has come from, so that debt stays old when it is renamed, split or merged."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from mneme import limits
from mneme.model import FileChange
from mneme.workspace.comparison import Comparison
from mneme.workspace.origins import Origins, is_retyped, module_name
from mneme.workspace.tree import Tree

_STRETCH_LINES = 3  # So many lines in common are a stretch of code, however long the files are.

CodeLines = Callable[[Tree, str], frozenset[bytes]]  # The lines by which a file's code can be recognised.


def _is_a_stretch(shared: int, *totals: int) -> bool:
    return shared >= _STRETCH_LINES or (shared > 0 and 2 * shared >= min(totals))


class Ancestry:
    """It follows the code of some of a comparison's changes."""

    def __init__(self, comparison: Comparison, changes: list[FileChange], code_lines: CodeLines) -> None:
        self._before, self._after = comparison.before, comparison.after
        self._changes = {change.path: change for change in changes}
        self._code_lines = code_lines
        self._origins = Origins(changes)
        self._ancestors: dict[str, set[str]] = {}

    def of(self, path: str) -> set[str]:
        """The file itself, and those that its code has left in this change."""
        if path not in self._ancestors:
            change = self._changes.get(path)
            if change is None:
                return {path}
            ancestors = {change.old_path, *self._donors(path)}
            if change.before is None:
                ancestors.update(self._predecessors(change))
            self._ancestors[path] = {path, *ancestors}
        return self._ancestors[path]

    def add(self, path: str, ancestor: str) -> None:
        self._ancestors[path] = self.of(path) | self.of(ancestor)

    def is_copy(self, path: str, original: str) -> bool:
        """Whether a file now holds a stretch of what another held."""
        new, old = self._after.derive(self._code_lines, path), self._before.derive(self._code_lines, original)
        if not new and not old:
            return self._after.read(path) == self._before.read(original)
        return _is_a_stretch(len(new & old), len(new), len(old))

    def gained_from(self, path: str, original: str) -> bool:
        """Whether what this change adds to a file is largely a stretch of what another held."""
        gained = self.gained(path)
        shared = len(gained & self._before.derive(self._code_lines, original))
        return shared >= 2 and 2 * shared >= len(gained)

    def holds_what_left(self, path: str, other: str) -> bool:
        """Whether a file, changed or not, holds a stretch of what another has lost."""
        lost = self._lost.get(other, frozenset())
        return _is_a_stretch(len(lost & self._after.derive(self._code_lines, path)), len(lost))

    def gained(self, path: str) -> frozenset[bytes]:
        return self._after.derive(self._code_lines, path) - self._before.derive(self._code_lines, path)

    @cached_property
    def _lost(self) -> dict[str, frozenset[bytes]]:
        paths = [change.old_path for change in self._changes.values() if change.before is not None]
        self._before.prefetch(paths)
        had = {path: self._before.derive(self._code_lines, path) for path in paths}
        return {path: lines - self._after.derive(self._code_lines, path) for path, lines in had.items()}

    @cached_property
    def _losers(self) -> dict[bytes, list[str]]:
        losers: dict[bytes, list[str]] = {}
        for path, lines in self._lost.items():
            for line in lines:
                losers.setdefault(line, []).append(path)
        return {line: paths for line, paths in losers.items() if len(paths) <= limits.LINE_HOLDERS}

    def _donors(self, path: str) -> list[str]:
        gained = self.gained(path)
        votes = Counter(loser for line in gained for loser in self._losers.get(line, ()))
        return [loser for loser, shared in votes.items() if _is_a_stretch(shared, len(gained), len(self._lost[loser]))]

    @cached_property
    def _deleted(self) -> list[FileChange]:
        return [change for change in self._changes.values() if change.after is None]

    def _predecessors(self, new: FileChange) -> list[str]:
        """The deleted files that a new one stands in for. A short file has few lines to go by, so names count too."""
        name = module_name(new.path)
        same = [old.path for old in self._deleted if old.before == new.after or module_name(old.path) == name]
        if origin := self._origins.moved_from(new):
            return [*same, origin]
        candidates = self._deleted[: limits.NAMESAKE_CANDIDATES]
        return same or [old.path for old in candidates if is_retyped(old.before, new.after, however_short=True)]
