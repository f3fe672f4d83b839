"""The sort of rule that follows imports from file to file, and so has work to do before it is asked to judge."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from mneme.model import Rule
from mneme.rules.kind import Kind
from mneme.workspace.tree import Tree

Preparation = Callable[[Tree, Sequence[str]], None]  # It is given the project's source files, once they are indexed.


class WorksAhead(Kind):
    @abstractmethod
    def preparation(self, rule: Rule) -> Preparation | None:
        """None if this rule needs no index."""
