"""Which of a file's hits its earlier versions did not have."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.rules.kind import Hit

_MOST_COMPARED = 200
_LARGEST_DIFF = 10**10  # Lines before times lines after.


class Hits(NamedTuple):
    source: Source
    hits: list[Hit]

    def by_key(self) -> dict[str, list[Hit]]:
        groups: dict[str, list[Hit]] = {}
        for hit in self.hits:
            groups.setdefault(hit.key, []).append(hit)
        return groups

    def line_number(self, hit: Hit) -> int:
        return self.source.line_of(hit.start or 0) - 1

    def line(self, hit: Hit) -> bytes:
        return self.source.derive(_stripped_lines)[self.line_number(hit)]


def _stripped_lines(source: Source) -> list[bytes]:
    return [line.strip() for line in source.lines]


def introduced(now: Hits, earlier: Sequence[Hits]) -> list[Hit]:
    """Counts decide how many are new. The lines only pick which of them to point at."""
    earlier_groups = [(version, version.by_key()) for version in earlier]
    new: list[Hit] = []
    unchanged: set[int] | None = None
    for key, hits in now.by_key().items():
        versions = [Counter(map(version.line, groups[key])) for version, groups in earlier_groups if key in groups]
        if not versions:
            new += hits
            continue
        old_lines: Counter[bytes] = Counter()
        for lines in versions:
            old_lines |= lines
        allowed = max(lines.total() for lines in versions)
        only_split = _weight(hits) <= max(_weight(groups.get(key, [])) for _, groups in earlier_groups)
        if len(hits) > allowed and not only_split:
            unchanged = _unchanged_lines(earlier[0].source, now.source) if unchanged is None else unchanged
            new += _newest_first(now, hits, old_lines, unchanged)[: len(hits) - allowed]
    return sorted(new, key=lambda hit: hit.start or 0)


def _weight(hits: list[Hit]) -> int:
    return sum(hit.weight for hit in hits)


def _unchanged_lines(old: Source, new: Source) -> set[int]:
    from rapidfuzz.distance import Levenshtein

    if len(old.lines) * len(new.lines) > _LARGEST_DIFF:
        return set()
    blocks = Levenshtein.opcodes(old.derive(_stripped_lines), new.derive(_stripped_lines))
    return {n for block in blocks if block.tag == "equal" for n in range(block.dest_start, block.dest_end)}


def _newest_first(now: Hits, hits: list[Hit], old_lines: Counter[bytes], unchanged: set[int]) -> list[Hit]:
    from rapidfuzz import fuzz

    edited = list(old_lines - Counter(map(now.line, hits)))[:_MOST_COMPARED] if len(hits) <= _MOST_COMPARED else []

    def age(hit: Hit) -> tuple[bool, bool, float, int]:
        line = now.line(hit)
        likeness = max((fuzz.ratio(line[:500], old[:500]) for old in edited), default=0.0)
        return line in old_lines, now.line_number(hit) in unchanged, likeness, -(hit.start or 0)

    return sorted(hits, key=age)
