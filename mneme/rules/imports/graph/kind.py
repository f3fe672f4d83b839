"""What the kinds that divide a project into parts have in common."""

from collections.abc import Iterable

from mneme.model import Rule
from mneme.rules.imports.graph import lint, parts, strictness
from mneme.rules.kind import Doubt, OwnExamples, ProjectKind
from mneme.rules.working_ahead import WorksAhead
from mneme.workspace.tree import Tree


class GraphKind(ProjectKind, OwnExamples, WorksAhead):
    fields = parts.FIELDS
    follows_imports = True

    def can_read(self, rule: Rule, path: str) -> bool:
        return parts.can_read(rule, path)

    def bears_on(self, rule: Rule, tree: Tree, path: str) -> bool:
        return parts.bears_on(rule.options, tree, path)

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return [entry.name for entry in rule.options.entries]

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return strictness.is_as_strict(new, old)

    def doubts(self, rule: Rule) -> Iterable[Doubt]:
        return lint.doubts(rule)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterable[Doubt]:
        return lint.doubts_in(rule, tree)
