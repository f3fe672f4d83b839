"""FORBID_PATH: creating or editing a file there."""

from mneme.model import FileChange, Rule
from mneme.rules.files import paths
from mneme.workspace.comparison import Comparison


class ForbidPath(paths.GlobKind):
    def describe(self, rule: Rule) -> str:
        return f"do not create or edit files in `{rule.value}`"

    def in_change(self, rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
        if change.after is None:
            return None
        if change.before is None:
            return "created"
        return "edited" if paths.surely_differs(change.before, change.after) else None


KIND = ForbidPath()
