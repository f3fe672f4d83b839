"""Saying each thing once."""

from collections import Counter
from collections.abc import Sequence

from mneme.model import Finding, PolicyChange


class News:
    """What one listener has heard. Something that is mended and comes back is news again."""

    def __init__(self) -> None:
        self._findings: Sequence[Finding] = ()
        self._changes: Sequence[PolicyChange] = ()

    def among(
        self, findings: Sequence[Finding], changes: Sequence[PolicyChange]
    ) -> tuple[list[Finding], list[PolicyChange]]:
        more = Counter(f.identity for f in findings) - Counter(f.identity for f in self._findings)
        heard, new = {(finding.identity, finding.snippet) for finding in self._findings}, []
        for finding in sorted(findings, key=lambda finding: (finding.identity, finding.snippet) in heard):
            if more[finding.identity] > 0:
                more[finding.identity] -= 1
                new.append(finding)
        lost = [change for change in changes if change not in self._changes]
        self._findings, self._changes = findings, changes
        return new, lost
