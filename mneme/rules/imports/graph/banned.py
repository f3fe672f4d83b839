"""FORBID_DEPENDENCY with `indirect`: chains from the rule's scope to what it forbids."""

from functools import partial
from typing import NamedTuple

from mneme.languages.reader import Target
from mneme.model import Rule, Unevaluated
from mneme.rules.imports import names
from mneme.rules.imports.exemptions import Exemptions
from mneme.rules.imports.graph import boundaries, walk
from mneme.rules.imports.graph.parts import Part
from mneme.rules.kind import Breach
from mneme.rules.working_ahead import Preparation
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree

_SCOPE = Part("the rule's scope", rank=1)


class _Partition(NamedTuple):
    """The scope is a layer below everything that is forbidden."""

    rule: Rule
    forbidden: tuple[str, ...]
    exemptions: Exemptions
    indirect: bool = True

    def of_file(self, tree: Tree, path: str) -> Part | None:
        return _SCOPE if globs.in_scope(self.rule, path) else None

    def of_target(self, target: Target) -> Part | None:
        matches = (names.match_target(name, target) for name in self.forbidden)
        return next((Part(match) for match in matches if match), None)


def _advise(_rule: Rule, _home: Part, other: Part) -> str:
    return f"Break the chain: keep the code that needs {other.name} apart from the code that its first file uses."


def chains(
    rule: Rule, forbidden: tuple[str, ...], exemptions: Exemptions, comparison: Comparison
) -> list[Breach | Unevaluated]:
    return boundaries.indirect(rule, _Partition(rule, forbidden, exemptions), comparison, _advise)


def preparation(rule: Rule, forbidden: tuple[str, ...], exemptions: Exemptions) -> Preparation:
    return partial(walk.prepare, rule, _Partition(rule, forbidden, exemptions))
