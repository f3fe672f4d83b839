"""Finding the deleted file that a written one came from."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from mneme.model import FileChange, Opaque

_ALIKE = 0.5  # The share of lines in common, as in git.


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text.splitlines())))


class Moves:
    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes
        self._deleted = {
            c.path: c.before for c in changes if c.after is None and c.before and not isinstance(c.before, Opaque)
        }
        self._origins: dict[str, tuple[str, str] | None] = {}

    def origin(self, change: FileChange) -> tuple[str, str] | None:
        """Its earlier path and text. A deleted file is the origin of one file at most."""
        if change.path not in self._origins:
            path = self._exact.get(change.path) or self._most_alike(change)
            self._origins[change.path] = (path, self._deleted.pop(path)) if path else None
        return self._origins[change.path]

    @cached_property
    def _exact(self) -> dict[str, str]:
        by_text: dict[str | None, list[str]] = {}
        for path, text in self._deleted.items():
            by_text.setdefault(text, []).append(path)
        pairs = {}
        for change in self._changes:
            if candidates := by_text.get(change.after):
                name = change.path.rpartition("/")[2]
                pairs[change.path] = max(candidates, key=lambda path: path.endswith(name))
                candidates.remove(pairs[change.path])
        return pairs

    @cached_property
    def _unclaimed(self) -> dict[str, Counter[str]]:
        claimed = set(self._exact.values())
        return {path: _lines(text) for path, text in self._deleted.items() if path not in claimed}

    def _most_alike(self, change: FileChange) -> str | None:
        if not self._unclaimed:
            return None
        lines, name = _lines(change.after or ""), change.path.rpartition("/")[2]

        def likeness(path: str) -> float:
            old = self._unclaimed[path]
            common = (old & lines).total()
            # A file that kept its name and all of its lines has moved, however much it has grown.
            grown = path.rpartition("/")[2] == name and common == old.total()
            return max(2 * common / max(1, old.total() + lines.total()), _ALIKE * grown)

        best = max(self._unclaimed, key=likeness)
        if likeness(best) < _ALIKE:
            return None
        del self._unclaimed[best]
        return best
