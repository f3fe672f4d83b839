"""FREEZE_PATH: editing, moving or deleting a committed file there."""

from mneme.model import FileChange, Rule
from mneme.rules.files import paths
from mneme.rules.kind import Kind
from mneme.workspace.comparison import Comparison


def _find(_rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
    if change.before is None:
        return None
    frozen = comparison.committed_contents.get(change.path)
    if frozen is None:
        return None
    if change.after is None:
        return "moved or deleted"
    is_edited = paths.surely_differs(change.before, change.after)
    is_restored = not paths.surely_differs(frozen, change.after)
    return "edited" if is_edited and not is_restored else None


KIND = Kind(
    describe=lambda rule: f"do not edit, move or delete committed files in `{rule.value}`",
    read=paths.read_glob,
    in_change=_find,
    concerns=paths.is_named,
    named_paths=paths.named_paths,
    is_as_strict=paths.is_as_wide,
    doubts_in=paths.doubt_if_unmatched,
)
