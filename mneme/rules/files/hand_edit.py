"""FORBID_HAND_EDIT: a write there whose text the agent supplies. A program's output is fine."""

from mneme.model import FileChange, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import paths
from mneme.rules.kind import OwnExamples
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


class ForbidHandEdit(paths.GlobKind, OwnExamples):
    covers_ignored_files = True
    needs_the_call = True

    def read(self, fields: Fields) -> tuple[str, None]:
        """A list is kept as one glob, with a choice for each entry."""
        listed = fields.globs("value") if isinstance(fields.raw("value"), list) else ()
        if not listed:
            return super().read(fields)
        glob = listed[0] if len(listed) == 1 else "{" + ",".join(listed) + "}"
        globs.validate(glob)
        return glob, None

    def describe(self, rule: Rule) -> str:
        return f"do not edit `{rule.value}` by hand, but only by running the program that writes it"

    def in_change(self, rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
        if change.path not in comparison.hand_written:
            return None
        committed = comparison.committed.read(change.path) if comparison.committed else None
        if committed is not None and change.after == committed:  # Undoing an earlier edit.
            return None
        if change.after is None:
            return "deleted by hand"
        return "created by hand" if change.before is None else "edited by hand"

    def guarded_names(self, rule: Rule, tree: Tree) -> tuple[str, ...]:
        return (rule.value,)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example is the path of a file that is edited by hand."""
        return self.concerns(rule, example) and globs.in_scope(rule, example)


KIND = ForbidHandEdit()
