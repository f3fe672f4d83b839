"""FORBID_PATH: creating or editing a file there."""

from mneme.model import FileChange, Rule
from mneme.rules.files import paths
from mneme.rules.kind import Kind
from mneme.workspace.comparison import Comparison


def _find(_rule: Rule, change: FileChange, _comparison: Comparison) -> str | None:
    if change.after is None:
        return None
    if change.before is None:
        return "created"
    return "edited" if paths.surely_differs(change.before, change.after) else None


KIND = Kind(
    describe=lambda rule: f"do not create or edit files in `{rule.value}`",
    read=paths.read_glob,
    in_change=_find,
    concerns=paths.is_named,
    named_paths=paths.named_paths,
    is_as_strict=paths.is_as_wide,
    doubts_in=paths.doubt_if_bare_folder,
    as_peer_entry=lambda rule: ("constraints", f"{rule.kind} {rule.value}"),
)
