"""BM25F. A rare word of the query scores up to 1 in a decision that is all about it."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.model import Decision
from mneme.retrieval.terms import EVERYDAY_TERMS, terms

_FIELDS: dict[str, tuple[float, Callable[[Decision], str]]] = {
    "decision": (4.0, lambda d: f"{d.title} {d.id if not d.id.startswith('ADR-') else ''}"),
    "scope": (3.0, lambda d: " ".join(d.tags)),
    "constraints": (2.0, lambda d: " ".join([*d.guidance, *(f"{rule.value} {rule.instead}" for rule in d.rules)])),
    "summary": (1.0, lambda d: d.summary),
    "rationale": (1.0, lambda d: re.sub(r"\]\([^)\s]*\)|https?://\S+", " ", d.body[: limits.INDEXED_CHARS])),
}
_PROMINENT = 0b111  # The first three fields.
_SATURATION, _LENGTH_BIAS = 1.5, 0.75
_TYPO_WEIGHT, _PREFIX_WEIGHT = 0.7, 0.6


class Match(NamedTuple):
    score: float
    evidence: float  # The score, less passing mentions of everyday or corrected words.
    coverage: float  # The share of the query's terms that gave evidence.
    field_bits: int

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(_FIELDS) if self.field_bits >> bit & 1)


NO_MATCH = Match(0, 0, 0, 0)


class Index:
    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._size = len(decisions)
        self._weights: dict[str, dict[int, float]] = {}
        self._fields: dict[str, dict[int, int]] = {}  # A bit for each field that holds the term.
        for bit, (weight, text_of) in enumerate(_FIELDS.values()):
            documents = [Counter(terms(text_of(decision))) for decision in decisions]
            lengths = [document.total() for document in documents]
            filled = [length for length in lengths if length]
            average = sum(filled) / max(1, len(filled))
            for number, document in enumerate(documents):
                for term, count in document.items():
                    norm = 1 - _LENGTH_BIAS + _LENGTH_BIAS * lengths[number] / average
                    weights, fields = self._weights.setdefault(term, {}), self._fields.setdefault(term, {})
                    weights[number] = weights.get(number, 0) + weight * count / norm
                    fields[number] = fields.get(number, 0) | 1 << bit
        self._vocabulary = sorted(self._weights)

    def search(self, query: str) -> dict[int, Match]:
        wanted = list(dict.fromkeys(terms(query)))[: limits.PROMPT_TERMS]
        matches: dict[int, Match] = {}
        for written in wanted:
            term, trust = self._known(written)
            weights = self._weights.get(term, {})
            rarity = self._rarity(len(weights)) / self._rarity(1) if weights else 0
            for number, weight in weights.items():
                gain = trust * rarity * weight / (_SATURATION + weight)
                bits = self._fields[term][number]
                score, evidence, coverage, seen = matches.get(number, NO_MATCH)
                if bits & _PROMINENT or (trust == 1 and term not in EVERYDAY_TERMS):
                    evidence += gain
                    coverage += 1 / len(wanted)
                matches[number] = Match(score + gain, evidence, coverage, seen | bits)
        return matches

    def _rarity(self, holders: int) -> float:
        size = max(self._size, 8)  # Among a handful of decisions, a word that two share is not yet common.
        return math.log(1 + (size - holders + 0.5) / (holders + 0.5))

    def _known(self, term: str) -> tuple[str, float]:
        """The indexed term that is meant, and how far to trust that."""
        if term in self._weights or len(term) < 5:
            return term, 1.0
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        start = bisect_left(self._vocabulary, term[0])
        end = bisect_left(self._vocabulary, term[0] + "~")
        alike = self._vocabulary[start:end]  # A typo seldom changes the first letter.
        most_edits = 2 if len(term) > 8 else 1
        close = process.extract(term, alike, scorer=OSA.distance, score_cutoff=most_edits, limit=5)
        for candidate, *_ in close:
            # One changed letter in a short word usually makes another word, not a typo.
            if len(term) > 5 or sorted(candidate) == sorted(term) or len(candidate) > len(term):
                return candidate, _TYPO_WEIGHT
        longer = next((word for word in alike if len(term) > 5 and word.startswith(term)), term)
        return longer, _PREFIX_WEIGHT
