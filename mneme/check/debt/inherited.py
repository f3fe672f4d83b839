"""What the other side of a merge brings into a file."""

from collections.abc import Callable

from mneme.check.debt import edits, origins
from mneme.check.debt.balance import Balance, pair_equal
from mneme.workspace.comparison import Comparison
from mneme.workspace.other_side import OtherSide
from mneme.workspace.tree import Tree

Compare = Callable[[Tree, Tree, str], Balance]  # One rule's balance for a path, from the first tree to the second.


def pair_inherited(home: Balance, comparison: Comparison, compare: Compare) -> None:
    """Excuse the hits that each other side added. Its additions and this side's add up."""
    assert home.new
    for side in comparison.inherited:
        for path in _paths_there(side, home.new.path, comparison):
            if home.gained:
                _pair_with(side, path, home, comparison.before, compare)


def _paths_there(side: Tree, path: str, comparison: Comparison) -> list[str]:
    """Where the other side has this file. Git carries its changes along if this side has renamed the file."""
    if not isinstance(side, OtherSide):
        return [path]
    if side.is_file(path):
        return [path] if path in side.changed_paths else []
    renamed = [old for old in sorted(side.changed_paths) if side.base.is_file(old) and not side.ours.is_file(old)]
    return [old for old in renamed if origins.are_alike(side.base.read(old), side.ours.read(path))]


def _pair_with(side: Tree, path: str, home: Balance, before: Tree, compare: Compare) -> None:
    # Going from their version back to the base, what is "lost" is what they added.
    theirs = compare(side, side.base if isinstance(side, OtherSide) else before, path)
    edits.pair_unchanged(theirs, theirs)
    if isinstance(side, OtherSide):
        # If the merge began before the comparison does, its additions are in the earlier version already.
        merged = compare(side.ours, before, path)
        edits.pair_unchanged(merged, merged)
        edits.pair_unchanged(theirs, merged)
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
