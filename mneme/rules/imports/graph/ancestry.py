"""Which earlier files a file's code has come from, so that debt stays old when it is renamed, split or merged."""

import posixpath
from collections import Counter
from functools import cached_property, lru_cache

from mneme import limits
from mneme.index.graph import graph_of
from mneme.languages import table as languages
from mneme.languages.source import Source
from mneme.rules.imports.graph.parts import FOLDERS_OWN_FILE
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree

_STRETCH_LINES = 3  # So many lines in common are a stretch of code, however long the files are.
_SHORTEST_LINE = 5
_ALIKE_PERCENT = 70


def _code_lines(tree: Tree, path: str) -> frozenset[bytes]:
    """A file's lines, less its imports and what is too short to recognise."""
    text = tree.read(path)
    if not isinstance(text, str):
        return frozenset()
    source = Source(path, text, tree)
    lines = dict(enumerate(map(bytes.strip, source.lines), 1))
    for found in graph_of(tree).node_of(source).imports:
        for number in () if found.mention else range(source.line_of(found.start), source.line_of(found.end) + 1):
            lines.pop(number, None)
    return frozenset(line for line in lines.values() if len(line) >= _SHORTEST_LINE)


@lru_cache(maxsize=4096)
def _module_name(path: str) -> str:
    """It is `cart` for cart.js, cart.ts and cart/index.ts."""
    return posixpath.basename(posixpath.splitext(FOLDERS_OWN_FILE.sub("", path))[0])


def _is_a_stretch(shared: int, *totals: int) -> bool:
    return shared >= _STRETCH_LINES or (shared > 0 and 2 * shared >= min(totals))


class Ancestry:
    def __init__(self, comparison: Comparison) -> None:
        self._before, self._after = comparison.before, comparison.after
        self._changes = {change.path: change for change in comparison.changes if languages.may_be_source(change.path)}
        self._ancestors: dict[str, set[str]] = {}

    def of(self, path: str) -> set[str]:
        """The file itself, and those that its code has left in this change."""
        if path not in self._ancestors:
            change = self._changes.get(path)
            if change is None:
                return {path}
            ancestors = {change.old_path, *self._donors(path)}
            if change.before is None:
                ancestors.update(self._namesakes(path))
            self._ancestors[path] = {path, *ancestors}
        return self._ancestors[path]

    def add(self, path: str, ancestor: str) -> None:
        self._ancestors[path] = self.of(path) | self.of(ancestor)

    def is_copy(self, path: str, original: str) -> bool:
        """Whether a file now holds a stretch of what another held."""
        new, old = self._after.derive(_code_lines, path), self._before.derive(_code_lines, original)
        if not new and not old:
            return self._after.read(path) == self._before.read(original)
        return _is_a_stretch(len(new & old), len(new), len(old))

    def gained_from(self, path: str, original: str) -> bool:
        """Whether what this change adds to a file is largely a stretch of what another held."""
        gained = self.gained(path)
        shared = len(gained & self._before.derive(_code_lines, original))
        return shared >= 2 and 2 * shared >= len(gained)

    def holds_what_left(self, path: str, other: str) -> bool:
        """Whether a file, changed or not, holds a stretch of what another has lost."""
        lost = self._lost.get(other, frozenset())
        return _is_a_stretch(len(lost & self._after.derive(_code_lines, path)), len(lost))

    def gained(self, path: str) -> frozenset[bytes]:
        return self._after.derive(_code_lines, path) - self._before.derive(_code_lines, path)

    @cached_property
    def _lost(self) -> dict[str, frozenset[bytes]]:
        paths = [change.old_path for change in self._changes.values() if change.before is not None]
        graph_of(self._before).load(paths)
        self._before.read_many(paths)  # A tree from git then has them at hand.
        return {path: self._before.derive(_code_lines, path) - self._after.derive(_code_lines, path) for path in paths}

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
    def _deleted(self) -> dict[str, str]:
        gone = [change for change in self._changes.values() if change.after is None]
        return {change.path: change.before for change in gone if isinstance(change.before, str)}

    def _namesakes(self, path: str) -> list[str]:
        """The deleted files that a new one is called as, or is much like. A short file has few lines to go by."""
        from rapidfuzz import fuzz

        text = self._changes[path].after
        name = _module_name(path)
        same = [old for old, old_text in self._deleted.items() if old_text == text or _module_name(old) == name]
        if same or not isinstance(text, str) or len(text) > limits.NAMESAKE_CHARS:
            return same
        candidates = list(self._deleted.items())[: limits.NAMESAKE_CANDIDATES]
        return [old for old, old_text in candidates if fuzz.ratio(text, old_text, score_cutoff=_ALIKE_PERCENT)]
