"""Finding the file that a written one came from, as git does for a rename."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from mneme import limits
from mneme.model import Content, FileChange, PartialText

_ALIKE = 0.5  # The share of lines in common, as in git.
_DISTINCTIVE_LINES = 3
_RETYPED_SIZES = range(60, 5000)  # Shorter texts are alike by chance, unless their files have one name.
_RETYPED_PERCENT = 75


def text_in(content: Content | None) -> str:
    """As much of the content as is known text."""
    if isinstance(content, PartialText):
        return "_".join(content.parts)
    return content if isinstance(content, str) else ""


def _lines(content: Content | None) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text_in(content).splitlines())))


def _have_one_name(old: FileChange, new: FileChange) -> bool:
    return posixpath.basename(old.path) == posixpath.basename(new.path)


def _is_ported(old: FileChange, new: FileChange) -> bool:
    """Whether a new file has a deleted one's path with another suffix, as when JavaScript becomes TypeScript."""
    return new.before is None and posixpath.splitext(old.path)[0] == posixpath.splitext(new.path)[0]


def are_alike(old: Content | None, new: Content | None) -> bool:
    """Whether one text could be the other after a rename."""
    if not text_in(old).strip():
        return old is not None and old == new
    return _share_in_common(_lines(old), _lines(new), have_one_name=True) >= _ALIKE or _is_retyped(old, new)


class Origins:
    """The origins of the files that some changes write.

    An origin was deleted or, if it is long enough to recognise, replaced. Each is the origin of one file at most.
    """

    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes
        self._has_deletions = any(change.after is None for change in changes)

    def of(self, change: FileChange) -> FileChange | None:
        if change.moved_from or (change.before is not None and not self._has_deletions):
            return None
        if change.path not in self._found and (best := self._most_alike(change)):
            self._found[change.path] = best
            del self._unclaimed[best]
        return self._found.get(change.path)

    @cached_property
    def _candidates(self) -> list[FileChange]:
        def can_be_an_origin(change: FileChange) -> bool:
            text = text_in(change.before)
            is_recognisable = text.strip().count("\n") + 1 >= _DISTINCTIVE_LINES
            return bool(text) and not change.moved_from and (change.after is None or is_recognisable)

        return list(filter(can_be_an_origin, self._changes))

    @cached_property
    def _found(self) -> dict[str, FileChange]:
        """It starts with the files that hold exactly what another one did."""
        by_text: dict[Content | None, list[FileChange]] = {}
        for candidate in self._candidates:
            by_text.setdefault(candidate.before, []).append(candidate)
        found = {}
        for change in self._changes:
            if equal := [old for old in by_text.get(change.after, ()) if old.path != change.path]:
                origin = max(equal, key=lambda old: (old.after is None, _have_one_name(old, change)))
                by_text[change.after].remove(origin)
                found[change.path] = origin
        return found

    @cached_property
    def _unclaimed(self) -> dict[FileChange, Counter[str]]:
        claimed = set(self._found.values())
        return {candidate: _lines(candidate.before) for candidate in self._candidates if candidate not in claimed}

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
            have_one_name = _have_one_name(old, change)
            share = _share_in_common(self._unclaimed[old], lines, have_one_name)
            if share >= _ALIKE or old.after is not None:
                return share
            is_successor = _is_ported(old, change) or _is_retyped(old.before, change.after, have_one_name)
            return _ALIKE if is_successor else share

        # A file that was only edited can come from a deleted one, but not from another that was edited.
        pool = [old for old in self._shortlist(lines) if old.after is None or change.before is None]
        best = max(pool, key=lambda old: (likeness(old), _have_one_name(old, change)), default=None)
        return best if best and likeness(best) >= _ALIKE else None


def _share_in_common(old: Counter[str], new: Counter[str], have_one_name: bool) -> float:
    common = (old & new).total()
    share = 2 * common / max(1, old.total() + new.total())
    # A file that keeps all of its lines has moved, however much it has grown.
    has_only_grown = common == old.total() and (common >= _DISTINCTIVE_LINES or have_one_name)
    return max(share, _ALIKE) if has_only_grown else share


def _is_retyped(old: Content | None, new: Content | None, have_one_name: bool = False) -> bool:
    """In a short file, renaming one variable can touch most of the lines."""
    from rapidfuzz import fuzz

    texts = text_in(old), text_in(new)
    sizes = range(_RETYPED_SIZES.stop) if have_one_name else _RETYPED_SIZES
    return all(len(text) in sizes for text in texts) and fuzz.ratio(*texts) >= _RETYPED_PERCENT
