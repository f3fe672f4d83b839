"""Comparing the findings of two moments."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from mneme.model import Finding


def _on_its_line(finding: Finding) -> Hashable:
    return finding.identity, finding.snippet.strip()


def _in_any_file(finding: Finding) -> Hashable:
    return finding.decision.id, finding.rule.value, finding.key, finding.snippet.strip()


def without(findings: Iterable[Finding], others: Iterable[Finding], anywhere: bool = False) -> list[Finding]:
    """Each of `others` takes away one finding like it: on an equal line if there is one, else in the same file."""
    kept, takers = list(findings), list(others)
    for key in (_in_any_file,) if anywhere else (_on_its_line, lambda finding: finding.identity):
        kept, takers = _less(kept, takers, key), _less(takers, kept, key)
    return kept


def _less(findings: list[Finding], others: list[Finding], key: Callable[[Finding], Hashable]) -> list[Finding]:
    spare, kept = Counter(map(key, others)), []
    for finding in findings:
        spare[key(finding)] -= 1
        kept += [finding] * (spare[key(finding)] < 0)
    return kept
