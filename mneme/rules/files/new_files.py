"""The files that a comparison adds, and where those that only moved came from."""

import posixpath

from mneme import limits
from mneme.model import Content, FileChange
from mneme.workspace.comparison import Comparison

_ALIKE = 0.5  # The share of lines in common, as in git.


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
    """The old path of each added file that was moved or renamed. A deleted file is the origin of one at most."""
    new_files = added(comparison)
    found = {change.path: change.moved_from for change in new_files if change.moved_from}
    deleted = {change.path: change.before for change in comparison.changes if change.after is None}
    by_content: dict[Content | None, list[str]] = {}
    for path, content in deleted.items():
        by_content.setdefault(content, []).append(path)

    for change in new_files:
        equal = by_content.get(change.after)
        if equal and change.path not in found:
            origin = max(equal, key=lambda path: have_one_name(path, change.path))
            equal.remove(origin)
            del deleted[origin]
            found[change.path] = origin

    unclaimed = {path: _lines(content) for path, content in deleted.items()}
    by_name: dict[str, list[str]] = {}
    for path in unclaimed:
        by_name.setdefault(posixpath.basename(path), []).append(path)
    for change in new_files:
        if change.path in found:
            continue
        namesakes = [path for path in by_name.get(posixpath.basename(change.path), ()) if path in unclaimed]
        candidates = namesakes if len(unclaimed) > limits.RENAME_CANDIDATES else list(unclaimed)
        lines = _lines(change.after)
        likeness = {path: _likeness(unclaimed[path], lines) for path in candidates[: limits.RENAME_CANDIDATES]}
        if likeness and max(likeness.values()) >= _ALIKE:
            found[change.path] = max(likeness, key=likeness.__getitem__)
            del unclaimed[found[change.path]]
    return found


def have_one_name(one: str, other: str) -> bool:
    return posixpath.basename(one) == posixpath.basename(other)


def _lines(content: Content | None) -> set[str]:
    text = content if isinstance(content, str) else ""
    return {line.strip() for line in text.splitlines()} - {""}


def _likeness(old: set[str], new: set[str]) -> float:
    return 2 * len(old & new) / max(1, len(old) + len(new))
