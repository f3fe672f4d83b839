"""Saying each thing once."""

from collections.abc import Sequence

from mneme.check.findings import without
from mneme.model import Finding, PolicyChange


class News:
    """What one listener has heard. Something that is mended and comes back is news again."""

    def __init__(self) -> None:
        self._findings: Sequence[Finding] = ()
        self._changes: Sequence[PolicyChange] = ()

    def among(
        self, findings: Sequence[Finding], changes: Sequence[PolicyChange]
    ) -> tuple[list[Finding], list[PolicyChange]]:
        new = without(findings, self._findings)
        lost = [change for change in changes if change not in self._changes]
        self._findings, self._changes = findings, changes
        return new, lost
