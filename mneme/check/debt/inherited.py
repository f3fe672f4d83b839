"""What the other side of a merge brings into a file."""

from collections.abc import Callable, Iterable, Sequence

from mneme.check.debt import edits
from mneme.check.debt.balance import Balance, pair_equal
from mneme.check.debt.moves import Files
from mneme.check.debt.sites import Site
from mneme.check.files import conflicts
from mneme.workspace import origins
from mneme.workspace.comparison import Comparison
from mneme.workspace.git.other_side import OtherSide
from mneme.workspace.tree import Tree

Compare = Callable[[Tree, Tree, str], Balance]  # One rule's balance for a path, from the first tree to the second.


def pair_inherited(home: Balance, comparison: Comparison, compare: Compare) -> None:
    """Excuse the hits that each other side added to this file. Its additions and this side's add up."""
    assert home.new
    path = home.new.path
    for side in comparison.inherited:
        if home.gained and path in side.changed_paths:
            _pair_with(_additions(side, path, comparison.before, compare), home)


def _additions(side: OtherSide, path: str, before: Tree, compare: Compare) -> Balance:
    """Going from their version back to the base, what is "lost" is what they added."""
    theirs = compare(side, side.base, path)
    edits.pair_unchanged(theirs, theirs)
    # If the merge began before the comparison does, its additions are in the earlier version already.
    merged = compare(side.ours, before, path)
    edits.pair_unchanged(merged, merged)
    edits.pair_unchanged(theirs, merged)
    return theirs


def _pair_with(theirs: Balance, home: Balance) -> None:
    unpaired = len(home.gained)
    edits.pair_unchanged(theirs, home)
    edits.pair_imports(theirs, home)
    edits.pair_lightly_edited(theirs, home)
    if len(home.gained) < unpaired:
        _write_off_what_they_replaced(home, theirs)
    edits.pair_rewritten(theirs, home)


def _write_off_what_they_replaced(home: Balance, theirs: Balance) -> None:
    """A hit that they edited has arrived as theirs, so its old form must not excuse a further one."""
    replaced = Balance(None, theirs.new, (), list(theirs.gained))
    pair_equal(home, replaced, lambda site: (site.hit.key, site.line))


def displaced(
    side: OtherSide, homes: Sequence[Balance], comparison: Comparison, compare: Compare, covers: Callable[[str], bool]
) -> Files:
    """The files to pair when this side has moved or renamed code that the other side added debt to.

    They are the other side's files whose additions did not land unchanged, and the `homes`, which have gained hits.
    """
    home_at = {home.new.path: home for home in homes if home.new}
    sources, moved = [], []
    for path in filter(covers, sorted(side.changed_paths)):
        is_gone = not comparison.after.is_file(path)
        if not side.is_file(path) or not (is_gone or path in home_at or side.both_changed(path)):
            continue
        theirs = _additions(side, path, comparison.before, compare)
        landed = compare(comparison.before, comparison.after, path)
        edits.pair_unchanged(landed, landed)
        _pair_with(theirs, landed)
        if not theirs.lost:
            continue
        sources.append(theirs)
        if is_gone:
            moved += [(theirs, home) for now, home in home_at.items() if _is_now_at(side, path, now, comparison.after)]
        elif path in home_at:
            moved.append((theirs, home_at[path]))
    return Files([*sources, *homes], moved)


def _is_now_at(side: OtherSide, path: str, now: str, after: Tree) -> bool:
    was_renamed = origins.are_alike(side.base.read(path), side.ours.read(now))
    return was_renamed or origins.are_alike(side.read(path), after.read(now))


def pair_alternatives(home: Balance) -> None:
    """Only one side of a conflict will stay, so an old hit on either side excuses its like on the other."""
    assert home.new
    for conflict in home.new.derive(conflicts.conflicts_in):
        old = [site for site in home.has if site not in home.gained]
        for here, there in ((conflict.ours, conflict.theirs), (conflict.theirs, conflict.ours)):
            spare = [site.plain_key for site in _within(there, old)]
            for site in [*_within(here, old), *_within(here, home.gained)]:
                if site.plain_key not in spare:
                    continue
                spare.remove(site.plain_key)
                if site in home.gained:
                    home.excuse(site, home)


def _within(part: range, sites: Iterable[Site]) -> list[Site]:
    return [site for site in sites if site.start in part]
