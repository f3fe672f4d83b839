"""Finding the file that a written one came from."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from mneme.model import Content, FileChange, PartialText

_ALIKE = 0.5  # The share of lines in common, as in git.
_DISTINCTIVE_LINES, _SHORTLIST = 3, 20
_RETYPED_SIZES, _RETYPED_PERCENT = range(60, 5000), 75


def text_in(content: Content | None) -> str:
    """As much of the content as is known text."""
    if isinstance(content, PartialText):
        return "_".join(content.parts)
    return content if isinstance(content, str) else ""


def _lines(content: Content | None) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text_in(content).splitlines())))


def _name(change: FileChange) -> str:
    return change.path.rpartition("/")[2]


class Moves:
    """An origin was deleted or, if it is long enough to recognise, replaced. Each is the origin of one file at most."""

    def __init__(self, changes: Sequence[FileChange]) -> None:
        self._changes = changes
        self._has_deletions = any(change.after is None for change in changes)

    def origin(self, change: FileChange) -> FileChange | None:
        if change.path not in self._origins and (best := self._most_alike(change)):
            self._origins[change.path] = best
            del self._unclaimed[best]
        return self._origins.get(change.path)

    @cached_property
    def _candidates(self) -> list[FileChange]:
        texts = [c for c in self._changes if text_in(c.before) and not c.moved_from]
        return [c for c in texts if c.after is None or text_in(c.before).strip().count("\n") + 1 >= _DISTINCTIVE_LINES]

    @cached_property
    def _origins(self) -> dict[str, FileChange]:
        by_text: dict[Content | None, list[FileChange]] = {}
        for candidate in self._candidates:
            by_text.setdefault(candidate.before, []).append(candidate)
        pairs = {}
        for change in self._changes:
            if equal := by_text.get(change.after):
                pairs[change.path] = max(equal, key=lambda old: (old.after is None, _name(old) == _name(change)))
                equal.remove(pairs[change.path])
        return pairs

    @cached_property
    def _unclaimed(self) -> dict[FileChange, Counter[str]]:
        claimed = set(self._origins.values())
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
        if len(self._unclaimed) <= _SHORTLIST:
            return list(self._unclaimed)
        votes = Counter(
            old for line in lines for old in self._holders.get(line, [])[:_SHORTLIST] if old in self._unclaimed
        )
        return [old for old, _ in votes.most_common(_SHORTLIST)]

    def _most_alike(self, change: FileChange) -> FileChange | None:
        if change.before is not None and not self._has_deletions:
            return None
        lines = _lines(change.after)
        pool = [old for old in self._shortlist(lines) if old.after is None or change.before is None]

        def likeness(old: FileChange) -> float:
            before = self._unclaimed[old]
            common = (before & lines).total()
            # A file that keeps all of its lines has moved, however much it has grown.
            grown = common == before.total() and (common >= _DISTINCTIVE_LINES or _name(old) == _name(change))
            share = max(2 * common / max(1, before.total() + lines.total()), _ALIKE * grown)
            return share if share >= _ALIKE or old.after is not None else _ALIKE * _is_retyped(old, change)

        best = max(pool, key=lambda old: (likeness(old), _name(old) == _name(change)), default=None)
        return best if best and likeness(best) >= _ALIKE else None


def _is_retyped(old: FileChange, new: FileChange) -> bool:
    """In a short file, renaming one variable can touch most of the lines."""
    from rapidfuzz import fuzz

    texts = text_in(old.before), text_in(new.after)
    return all(len(text) in _RETYPED_SIZES for text in texts) and fuzz.ratio(*texts, score_cutoff=_RETYPED_PERCENT) > 0
