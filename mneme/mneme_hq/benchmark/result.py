"""One scenario's result. Retrieval and enforcement are scored apart."""

from collections.abc import Sequence
from typing import NamedTuple

from mneme.model import id_key

TOP = 3


class Retrieval(NamedTuple):
    retrieved: Sequence[str] = ()
    expected: Sequence[str] = ()
    acceptable: Sequence[str] = ()

    @property
    def recall(self) -> float:
        return _share(self.expected, self.retrieved, empty=1.0)

    @property
    def precision(self) -> float:
        return _share(self.retrieved, [*self.expected, *self.acceptable], empty=float(not self.expected))

    @property
    def has_irrelevant(self) -> bool:
        return bool(self.retrieved) and self.precision < 1


def _share(ids: Sequence[str], among: Sequence[str], empty: float) -> float:
    return sum(id_key(name) in map(id_key, among) for name in ids) / len(ids) if ids else empty


class Result(NamedTuple):
    name: str
    enforcement: str  # PASS, FAIL, FALSE_POSITIVE, WEAK or MALFORMED.
    explanation: str
    category: str = "uncategorised"
    retrieval: Retrieval = Retrieval()
    baseline_triggers: Sequence[str] = ()
    enhanced_triggers: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        return "WEAK_RETRIEVAL" if self.enforcement == "PASS" and self.retrieval.recall < 1 else self.enforcement
