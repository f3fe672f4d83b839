"""Where a file came from: the one that it was renamed or moved from, found much as git finds a rename."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from mneme import limits
from mneme.model import Content, FileChange, PartialText

FOLDERS_OWN_FILE = re.compile(r"(^|/)((__init__|index|mod|package-info)\.[^/]+|lib\.rs)$")

_ALIKE = 0.5  # The share of lines in common, as in git.
_DISTINCTIVE_LINES = 3
_RETYPED_SIZES = range(60, 5000)  # Shorter texts are alike by chance, unless their files have one name.
_RETYPED_PERCENT = 75


def _text_in(content: Content | None) -> str:
    """As much of the content as is known text."""
    if isinstance(content, PartialText):
        return "_".join(content.parts)
    return content if isinstance(content, str) else ""


def _lines(content: Content | None) -> Counter[str]:
    return Counter(filter(None, map(str.strip, _text_in(content).splitlines())))


def _with_lf(content: Content | None) -> Content | None:
    return content.replace("\r\n", "\n") if isinstance(content, str) else content


def have_one_name(one: str, other: str) -> bool:
    return posixpath.basename(one) == posixpath.basename(other)


@lru_cache(maxsize=4096)
def module_name(path: str) -> str:
    """It is `cart` for cart.js, cart.ts and cart/index.ts."""
    return posixpath.basename(posixpath.splitext(FOLDERS_OWN_FILE.sub("", path))[0])


def _is_ported(old: FileChange, new: FileChange) -> bool:
    """Whether a new file has a deleted one's path with another suffix, as when JavaScript becomes TypeScript."""
    return new.before is None and posixpath.splitext(old.path)[0] == posixpath.splitext(new.path)[0]


def are_alike(old: Content | None, new: Content | None) -> bool:
    """Whether one text could be the other after a rename."""
    if not _text_in(old).strip():
        return old is not None and old == new
    return _share_in_common(_lines(old), _lines(new), are_namesakes=True) >= _ALIKE or is_retyped(old, new)


class Origins:
    """The origins of the files that some changes write.

    An origin was deleted or, if it is long enough to recognise, replaced. Each is the origin of one file at most.
    """

    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes
        self._has_deletions = any(change.after is None for change in changes)

    def moved_from(self, change: FileChange) -> str | None:
        """The path that a written file had before, if it has left that path."""
        origin = self.of(change)
        return origin.path if origin and origin.after is None else change.moved_from

    def of(self, change: FileChange) -> FileChange | None:
        """The other change that took away what this file now holds. A known move is one change, so it has none."""
        if change.moved_from or (change.before is not None and not self._has_deletions):
            return None
        if change.path not in self._found and (best := self._most_alike(change)):
            self._found[change.path] = best
            del self._unclaimed[best]
        return self._found.get(change.path)

    @cached_property
    def _candidates(self) -> list[FileChange]:
        def can_be_an_origin(change: FileChange) -> bool:
            is_recognisable = _text_in(change.before).strip().count("\n") + 1 >= _DISTINCTIVE_LINES
            return change.before is not None and not change.moved_from and (change.after is None or is_recognisable)

        return list(filter(can_be_an_origin, self._changes))

    @cached_property
    def _found(self) -> dict[str, FileChange]:
        """It starts with the files that hold exactly what another one did, but for line endings."""
        by_content: dict[Content | None, list[FileChange]] = {}
        for candidate in self._candidates:
            by_content.setdefault(_with_lf(candidate.before), []).append(candidate)
        found = {}
        for change in self._changes:
            holders = by_content.get(_with_lf(change.after), [])
            equal = [old for old in holders if old.path != change.path]
            if equal and not change.moved_from:
                origin = max(equal, key=lambda old: (old.after is None, have_one_name(old.path, change.path)))
                holders.remove(origin)
                found[change.path] = origin
        return found

    @cached_property
    def _unclaimed(self) -> dict[FileChange, Counter[str]]:
        claimed = set(self._found.values())
        unclaimed = {candidate: _lines(candidate.before) for candidate in self._candidates if candidate not in claimed}
        return {candidate: lines for candidate, lines in unclaimed.items() if lines}

    @cached_property
    def _holders(self) -> dict[str, list[FileChange]]:
        holders: dict[str, list[FileChange]] = {}
        for candidate, lines in self._unclaimed.items():
            for line in lines:
                holders.setdefault(line, []).append(candidate)
        return holders

    def _shortlist(self, lines: Counter[str]) -> list[FileChange]:
        """Among many candidates, those that share the most lines, so that a large move is not quadratic."""
        if len(self._unclaimed) <= limits.ORIGIN_CANDIDATES:
            return list(self._unclaimed)
        votes: Counter[FileChange] = Counter()
        for line in lines:
            votes.update(
                old for old in self._holders.get(line, [])[: limits.ORIGIN_CANDIDATES] if old in self._unclaimed
            )
        return [old for old, _ in votes.most_common(limits.ORIGIN_CANDIDATES)]

    def _most_alike(self, change: FileChange) -> FileChange | None:
        if not self._unclaimed:
            return None
        lines = _lines(change.after)

        def likeness(old: FileChange) -> float:
            are_namesakes = have_one_name(old.path, change.path)
            share = _share_in_common(self._unclaimed[old], lines, are_namesakes)
            if share >= _ALIKE or old.after is not None:
                return share
            is_successor = _is_ported(old, change) or is_retyped(old.before, change.after, are_namesakes)
            return _ALIKE if is_successor else share

        # A file that was only edited can come from a deleted one, but not from another that was edited.
        pool = [old for old in self._shortlist(lines) if old.after is None or change.before is None]
        best = max(pool, key=lambda old: (likeness(old), have_one_name(old.path, change.path)), default=None)
        return best if best and likeness(best) >= _ALIKE else None


def _share_in_common(old: Counter[str], new: Counter[str], are_namesakes: bool) -> float:
    common = (old & new).total()
    share = 2 * common / max(1, old.total() + new.total())
    # A file that keeps all of its lines has moved, however much it has grown.
    has_only_grown = common == old.total() and (common >= _DISTINCTIVE_LINES or are_namesakes)
    return max(share, _ALIKE) if has_only_grown else share


def is_retyped(old: Content | None, new: Content | None, however_short: bool = False) -> bool:
    """In a short file, renaming one variable can touch most of the lines."""
    from rapidfuzz import fuzz

    texts = _text_in(old), _text_in(new)
    sizes = range(_RETYPED_SIZES.stop) if however_short else _RETYPED_SIZES
    return all(len(text) in sizes for text in texts) and fuzz.ratio(*texts) >= _RETYPED_PERCENT
