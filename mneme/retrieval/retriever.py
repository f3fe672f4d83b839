"""Ranking decisions for a prompt."""

import re
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mneme.model import Decision, id_key
from mneme.retrieval import focus
from mneme.retrieval.lexical import NO_MATCH, Index, Match
from mneme.retrieval.terms import terms

Similarities = Callable[[str], Sequence[float] | None]  # A cosine for each decision, or None while that is not ready.

_ENOUGH = 0.55  # More than one passing mention of one word.
_FEW = 3  # A passing mention is enough if it is of all that was asked, and few decisions have one.
_CLOSE_IN_MEANING = 0.3
_SHARE_OF_BEST = 0.3
_PATH_BOOST, _ID_BOOST = 1.0, 5.0


class ScoredDecision(NamedTuple):
    decision: Decision
    score: float
    matched: tuple[str, ...]


class DecisionRetriever:
    """Ranks the decisions in force. The same decisions and prompt always give the same answer."""

    def __init__(self, decisions: Iterable[Decision], *, _similarities: Similarities | None = None) -> None:
        self._decisions = [decision for decision in decisions if decision.in_force]
        self._index, self._similarities = Index(self._decisions), _similarities

    def retrieve(self, query: str, *, paths: Iterable[str] = (), limit: int = 5) -> list[ScoredDecision]:
        """The best first, and none for small talk. `paths`, from the root, are files being worked on."""
        query = focus.shortened(query)
        if not terms(query):
            return []
        found = self._index.search(query)
        matches = [found.get(number, NO_MATCH) for number in range(len(self._decisions))]
        cosines = self._similarities(query) if self._similarities else None
        on_topic = _is_on_topic(matches) or max(cosines or [0]) >= _CLOSE_IN_MEANING
        lifts = _lifts([match.score for match in matches], cosines) if cosines and on_topic else None
        at_hand = focus.paths_in(query)
        if on_topic:
            at_hand += paths
        named_ids = {id_key(word) for word in re.findall(r"(?i)[\w/]*[a-z]{2}[-_ ]?\d+\b", query)}

        scored = []
        for number, (decision, match) in enumerate(zip(self._decisions, matches, strict=True)):
            boosts = {"meaning": lifts[number]} if lifts else {}
            if at_hand and any(focus.is_about(rule, path) for rule in decision.rules for path in at_hand):
                boosts["path"] = _PATH_BOOST
            if named_ids and id_key(decision.id) in named_ids:
                boosts["id"] = _ID_BOOST
            reasons = tuple(name for name, boost in boosts.items() if boost > 0)
            score = round(match.score + sum(boosts.values()), 4)
            if score > 0 and (on_topic or reasons):
                scored.append(ScoredDecision(decision, score, match.fields + reasons))
        scored.sort(key=lambda entry: -entry.score)
        best = scored[: max(0, limit)]
        return [entry for entry in best if entry.score >= _SHARE_OF_BEST * best[0].score]


def _is_on_topic(matches: list[Match]) -> bool:
    if any(match.evidence >= _ENOUGH for match in matches):
        return True
    of_every_term = [match for match in matches if match.coverage > 0.999]
    return 0 < len(of_every_term) <= _FEW or any("decision" in match.fields for match in of_every_term)


def _lifts(scores: list[float], cosines: Sequence[float]) -> list[float]:
    """Z-score fusion on the lexical scale: a standard deviation of meaning is worth one of wording."""
    # The floors keep a few decisions, or a prompt that shares no word with any, from inflating noise.
    scale = max(statistics.pstdev(scores), 0.15) / max(statistics.pstdev(cosines), 0.08)
    usual = min(statistics.fmean(cosines), _CLOSE_IN_MEANING / 2)
    return [(cosine - usual) * scale for cosine in cosines]
