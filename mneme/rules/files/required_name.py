"""REQUIRE_NAME: a new file in scope whose path lacks a pattern."""

from collections.abc import Iterator

from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.files import new_files
from mneme.rules.kind import Breach, Hit, OwnExamples, ProjectKind
from mneme.rules.patterns import compiled
from mneme.workspace import files, globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.origins import have_one_name
from mneme.workspace.tree import Tree


def _is_misnamed(rule: Rule, path: str) -> bool:
    """The path is also tried after a slash, so that `/name` can mark the start of a name at the root too."""
    if not globs.in_scope(rule, path):
        return False
    pattern = compiled(rule.value)
    return not pattern.search(files.encode(path)) and not pattern.search(files.encode("/" + path))


class RequireName(ProjectKind, OwnExamples):
    def read(self, fields: Fields) -> tuple[str, None]:
        compiled(fields.text("value"))
        return fields.text("value"), None

    def describe(self, rule: Rule) -> str:
        return f"`{rule.value}` must match the path of each new file"

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterator[Breach]:
        misnamed = [change.path for change in new_files.added(comparison) if _is_misnamed(rule, change.path)]
        origins = new_files.origins(comparison) if misnamed else {}
        for path in misnamed:
            origin = origins.get(path)
            keeps_an_old_name = origin is not None and have_one_name(origin, path) and _is_misnamed(rule, origin)
            advice = f"Give it a path that matches `{rule.value}`."
            yield Breach(path, Hit("misnamed"), advice=advice, is_old=keeps_an_old_name)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        return _is_misnamed(rule, example)


KIND = RequireName()
