"""One file's hits of one rule, before and after, and the two ways in which they are paired off."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from mneme import limits
from mneme.check.debt.sites import Site, lines_only_in, stripped_lines
from mneme.languages.source import Source

Score = Callable[[Site, Site], float]  # How surely an old hit and a new one are the same debt. 0 means not at all.


class Balance:
    """One rule's hits in two versions of a file. `lost` and `gained` hold those that are not yet paired."""

    def __init__(self, old: Source | None, new: Source | None, had: Sequence[Site], has: Sequence[Site]) -> None:
        self.old, self.new, self.had, self.has = old, new, had, has
        self.lost, self.gained = dict.fromkeys(had), dict.fromkeys(has)
        self.arrived: set[Site] = set()  # Those that turned out to have come from another file.

    @cached_property
    def removed_lines(self) -> set[bytes]:
        return set(lines_only_in(self.old, self.new))

    @cached_property
    def added_lines(self) -> set[bytes]:
        return set(lines_only_in(self.new, self.old))

    def excuse(self, site: Site, origin: "Balance") -> None:
        del self.gained[site]
        if origin is not self:
            self.arrived.add(site)


def pair_equal(origin: Balance, home: Balance, signature: Callable[[Site], Hashable]) -> None:
    """Pair what `origin` lost with what `home` gained, where the signatures are equal. None equals nothing."""
    if not origin.lost or not home.gained:
        return
    lost_groups = _grouped(origin.lost, signature)
    unchanged: tuple[set[int], set[int]] | None = None
    for group, gained in _grouped(home.gained, signature).items():
        lost = lost_groups.get(group, [])
        if lost and len(lost) != len(gained):
            # Some are left over, and a diff tells best which.
            unchanged = unchanged or unchanged_lines(origin.old, home.new)
            lost, gained = _unchanged_first(lost, unchanged[0]), _unchanged_first(gained, unchanged[1])
        for old, new in zip(lost, gained, strict=False):
            del origin.lost[old]
            home.excuse(new, origin)


def _grouped(sites: Iterable[Site], signature: Callable[[Site], Hashable]) -> dict[Hashable, list[Site]]:
    groups: dict[Hashable, list[Site]] = {}
    for site in sites:
        if (value := signature(site)) is not None:
            groups.setdefault((value, site.standing), []).append(site)
    return groups


def _unchanged_first(sites: list[Site], unchanged: set[int]) -> list[Site]:
    return sorted(sites, key=lambda site: site.line_number not in unchanged)


def unchanged_lines(old: Source | None, new: Source | None) -> tuple[set[int], set[int]]:
    """The numbers of the lines that a diff leaves alone, in the old version and in the new. Blank ones are left out."""
    from rapidfuzz.distance import Indel

    if old is None or new is None or len(old.lines) * len(new.lines) > limits.DIFFED_LINE_PAIRS:
        return set(), set()
    old_lines, new_lines = _numbered(old), _numbered(new)
    old_numbers, new_numbers = list(old_lines), list(new_lines)
    kept: tuple[set[int], set[int]] = set(), set()
    for block in Indel.opcodes(list(old_lines.values()), list(new_lines.values())):
        if block.tag == "equal":
            kept[0].update(old_numbers[block.src_start : block.src_end])
            kept[1].update(new_numbers[block.dest_start : block.dest_end])
    return kept


def _numbered(source: Source) -> dict[int, bytes]:
    return {number: line for number, line in enumerate(source.derive(stripped_lines), 1) if line}


def pair_alike(origins: Iterable[Balance], homes: Iterable[Balance], score: Score) -> bool:
    """Pair what the origins lost with what the homes gained, best score first. False if there were too many to try."""
    lost = {site: origin for origin in origins for site in origin.lost}
    gained = {site: home for home in homes for site in home.gained}
    if not lost or not gained:
        return True
    if len(lost) * len(gained) > limits.COMPARED_HIT_PAIRS:
        return False
    candidates = _shortlister(list(lost), max(5, limits.SCORED_HIT_PAIRS // len(gained)))
    scored = [(score(old, new), old, new) for new in gained for old in candidates(new) if old.standing == new.standing]
    for value, old, new in sorted(scored, key=lambda pair: -pair[0]):
        if value > 0 and old in lost[old].lost and new in gained[new].gained:
            del lost[old].lost[old]
            gained[new].excuse(new, lost[old])
    return True


def _shortlister(lost: list[Site], most: int) -> Callable[[Site], list[Site]]:
    """A function that gives the lost hits whose text is nearest to a new one's."""
    if len(lost) <= most:
        return lambda _new: lost
    from rapidfuzz import fuzz, process

    def text(site: Site) -> bytes:
        return b" ".join([*site.above[:1], *site.words, *site.below[:1]])[:200]

    texts = [text(site) for site in lost]
    return lambda new: [lost[found[2]] for found in process.extract(text(new), texts, scorer=fuzz.ratio, limit=most)]
