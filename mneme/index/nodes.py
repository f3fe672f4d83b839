"""The values that the import graph is made of."""

from typing import NamedTuple

import msgspec

from mneme.languages.reader import Import, Origin, Target


class ResolvedImport(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """As much of an import as the graph needs, and what it resolves to."""

    start: int
    end: int
    local_names: tuple[str, ...]
    type_only: bool
    lazy: bool
    mention: bool
    targets: tuple[Target, ...]

    @classmethod
    def of(cls, found: Import, targets: tuple[Target, ...]) -> "ResolvedImport":
        return cls(found.start, found.end, found.local_names, found.type_only, found.lazy, found.mention, targets)

    @property
    def form(self) -> Import:
        return Import("", self.start, self.end, type_only=self.type_only, lazy=self.lazy)


class Node(NamedTuple):
    """One file of the graph."""

    imports: tuple[ResolvedImport, ...] = ()
    gap: str = ""  # Why there may be more.
    observations: tuple[str, ...] = ()  # What resolving them has seen of the tree.

    @property
    def is_complete(self) -> bool:
        """Whether every import was read and resolved."""
        origins = (target.origin for found in self.imports for target in found.targets)
        return not self.gap and Origin.UNRESOLVED not in origins
