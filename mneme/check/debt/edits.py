"""Pairing hits between two versions of one file. `origin` is another balance than `home` if the file has moved."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache

from mneme import ecosystems, limits
from mneme.check.debt import likeness
from mneme.check.debt.balance import Balance, pair_alike, pair_equal, unchanged_lines
from mneme.check.debt.sites import Site
from mneme.languages.imports import reader_of


def pair_unchanged(origin: Balance, home: Balance) -> None:
    """Hits that are as they were, however they are now indented, quoted or wrapped."""
    if origin is home and _are_too_many(origin, home) and _keys(origin.lost) == _keys(home.gained):
        pair_equal(origin, home, lambda site: site.hit.key)  # Such as a bundle that was built again.
    pair_equal(origin, home, lambda site: (site.hit.key, site.line))
    pair_equal(origin, home, lambda site: (site.plain_key, site.bare_context))
    if origin is home and _are_too_many(origin, home):
        pair_equal(origin, home, lambda site: site.hit.key)
    pair_equal(origin, home, lambda site: (site.plain_key, site.words))


def _are_too_many(origin: Balance, home: Balance) -> bool:
    return len(origin.lost) * len(home.gained) > limits.COMPARED_HIT_PAIRS


def _keys(sites: Iterable[Site]) -> Counter[str]:
    return Counter(site.hit.key for site in sites)


def pair_imports(origin: Balance, home: Balance) -> None:
    """A file that imported something before may import it in another way, or in several statements."""
    pair_equal(origin, home, lambda site: site.hit.key if site.hit.is_import else None)
    before, after = _weights(origin.had), _weights(home.has)
    for site in list(home.gained):
        group = (site.hit.key, site.standing)
        if origin is home and site.hit.is_import and after[group] <= before[group]:
            home.excuse(site, origin)


def _weights(sites: Iterable[Site]) -> Counter[tuple[str, str | None]]:
    weights: Counter[tuple[str, str | None]] = Counter()
    for site in sites:
        weights[site.hit.key, site.standing] += site.hit.weight
    return weights


def excuse_repeated_imports(home: Balance) -> None:
    """A file whose import of something is old debt may import the same thing again."""
    assert home.new
    repeats = [site for site in home.gained if site.hit.is_import]
    # A manifest's second entry puts the package in another group, such as the one that is shipped.
    if not repeats or ecosystems.is_manifest(home.new.path):
        return
    imported = {_what_is_imported(site) for site in home.has if site.hit.is_import and site not in home.gained}
    for site in repeats:
        if _what_is_imported(site) in imported:
            home.excuse(site, home)


def _what_is_imported(site: Site) -> Hashable:
    """A whole layer has one key, so the target tells its modules apart."""
    reader = reader_of(site.source)
    classes = site.hit.names if reader and reader.imports_classes else ()
    return site.hit.key, site.hit.target, classes, site.standing


def pair_lightly_edited(origin: Balance, home: Balance) -> None:
    """Hits whose statement is much as it was, in the same function."""

    def score(old: Site, new: Site) -> float:
        if old.plain_key != new.plain_key or old.definition != new.definition:
            return 0.0
        alike = likeness.ratio(old.words, new.words)
        return alike if alike >= likeness.ALIKE else 0.0

    pair_alike([origin], [home], score)


def pair_rewritten(origin: Balance, home: Balance) -> None:
    """Any other hits that may be one piece of code before and after. Only those that are plainly unrelated remain."""

    @cache
    def anchors() -> tuple[list[int], list[int]]:
        old_lines, new_lines = unchanged_lines(origin.old, home.new)
        return sorted(old_lines), sorted(new_lines)

    def are_in_one_place(old: Site, new: Site) -> bool:
        old_anchors, new_anchors = anchors()
        return bisect_left(old_anchors, old.line_number) == bisect_left(new_anchors, new.line_number)

    def took_its_place(old: Site, new: Site) -> bool:
        """Whether no unchanged line lies between their two functions."""
        old_anchors, new_anchors = anchors()
        old_first, old_last = _anchors_round(old.definition_lines, old_anchors)
        new_first, new_last = _anchors_round(new.definition_lines, new_anchors)
        return old_first <= new_last and new_first <= old_last

    def are_apart(old: Site, new: Site) -> bool:
        """Whether they are in two different functions, and neither was renamed to, or taken out of, the other."""
        if old.definition == new.definition or old.is_import or new.is_import:
            return False
        if likeness.is_extraction(old, new) or likeness.of_surroundings(old, new) >= likeness.ALIKE:
            return False
        if any(site.definition and site.definition_in_counterpart for site in (old, new)):
            return True  # That function is in both versions, so it was not renamed.
        return likeness.of_statements(old, new) < likeness.ALIKE and not took_its_place(old, new)

    def score(old: Site, new: Site) -> float:
        alike = likeness.of_statements(old, new)
        if old.plain_key == new.plain_key:
            is_same = not are_apart(old, new)
        elif old.is_code and new.is_code:
            is_in_place = are_in_one_place(old, new) and not are_apart(old, new)
            is_same = is_in_place or likeness.share_their_words(old.words, new.words)
        else:
            is_same = False  # Another package in an import's place is another finding.
        if not is_same:
            return 0.0
        return 1 + alike + (0.5 if old.definition == new.definition else 0)

    if pair_alike([origin], [home], score):
        # Among many hits only the nearest are scored, which may leave some in one function without a partner.
        pair_equal(origin, home, lambda site: (site.plain_key, site.definition))
    else:
        pair_equal(origin, home, lambda site: site.plain_key)
        pair_equal(origin, home, lambda site: None if site.hit.is_import else "any")


def _anchors_round(lines: range, anchors: list[int]) -> tuple[int, int]:
    """How many unchanged lines come before the start of some lines, and before their end."""
    return bisect_left(anchors, lines.start), bisect_left(anchors, lines.stop)
