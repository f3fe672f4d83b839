"""The files that a comparison adds, and where those that only moved came from."""

from mneme.model import FileChange
from mneme.workspace.comparison import Comparison
from mneme.workspace.origins import Origins


def own_changes(comparison: Comparison) -> list[FileChange]:
    """The changes, less those that a merge brings from its other side."""
    return [
        change
        for change in comparison.changes
        if not any(tree.read(change.path) == change.after for tree in comparison.inherited)
    ]


def added(comparison: Comparison) -> list[FileChange]:
    """One change for each path that did not exist before."""
    changes = (change for change in own_changes(comparison) if change.before is None or change.moved_from)
    return list({change.path: change for change in changes if change.after is not None}.values())


def origins(comparison: Comparison) -> dict[str, str]:
    """The old path of each added file that was moved or renamed."""
    found = Origins(comparison.changes)
    return {change.path: old for change in added(comparison) if (old := found.moved_from(change))}
