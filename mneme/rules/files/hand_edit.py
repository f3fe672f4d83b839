"""FORBID_HAND_EDIT: a write there whose text the agent supplies. A program's output is fine."""

from mneme.model import FileChange, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import paths
from mneme.rules.kind import Kind
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


def _read(fields: Fields) -> tuple[str, None]:
    """A list is kept as one glob, with a choice for each entry."""
    listed = fields.globs("value") if isinstance(fields.raw("value"), list) else ()
    if not listed:
        return paths.read_glob(fields)
    glob = listed[0] if len(listed) == 1 else "{" + ",".join(listed) + "}"
    globs.validate(glob)
    return glob, None


def _find(_rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
    if change.path not in comparison.hand_written:
        return None
    committed = comparison.committed.read(change.path) if comparison.committed else None
    if committed is not None and change.after == committed:  # Undoing an earlier edit.
        return None
    if change.after is None:
        return "deleted by hand"
    return "created by hand" if change.before is None else "edited by hand"


def _catches(rule: Rule, example: str, _tree: Tree) -> bool:
    """An example is the path of a file that is edited by hand."""
    return paths.is_named(rule, example) and globs.in_scope(rule, example)


KIND = Kind(
    describe=lambda rule: f"do not edit `{rule.value}` by hand, but only by running the program that writes it",
    read=_read,
    in_change=_find,
    concerns=paths.is_named,
    named_paths=paths.named_paths,
    is_as_strict=paths.is_as_wide,
    doubts_in=paths.doubt_if_bare_folder,
    catches=_catches,
    covers_ignored_files=True,
    needs_the_call=True,
)
