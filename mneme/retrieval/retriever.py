"""Ranking decisions for a prompt."""

import re
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mneme.model import Decision, id_key
from mneme.retrieval.lexical import NO_MATCH, Index, Match
from mneme.retrieval.terms import terms
from mneme.workspace import globs

Similarities = Callable[[str], Sequence[float] | None]  # A cosine for each decision, or None while that is not ready.

_LONGEST_QUERY = 8000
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
        query = (
            query if len(query) <= _LONGEST_QUERY else f"{query[: _LONGEST_QUERY // 2]} {query[-_LONGEST_QUERY // 2 :]}"
        )
        if not terms(query):
            return []
        found = self._index.search(query)
        matches = [found.get(number, NO_MATCH) for number in range(len(self._decisions))]
        cosines = self._similarities(query) if self._similarities else None
        lifts = _lifts([match.score for match in matches], cosines) if cosines else [0.0] * len(matches)
        on_topic = _is_on_topic(matches) or max(cosines or [0]) >= _CLOSE_IN_MEANING
        named = [word.strip("./") for word in re.findall(r"[\w@./-]+", query) if re.search(r"\w[/.]\w|\w/$", word)][:50]
        ids = {id_key(word) for word in re.findall(r"(?i)[\w/]*[a-z]{2}[-_ ]?\d+\b", query)}
        at_hand = [*named, *(paths if on_topic else ())]
        scored = []
        for decision, match, lift in zip(self._decisions, matches, lifts, strict=True):
            boosts = {
                "meaning": lift * on_topic,
                "path": _PATH_BOOST * (bool(at_hand) and _scope_covers(decision, at_hand)),
                "id": _ID_BOOST * (bool(ids) and id_key(decision.id) in ids),
            }
            reasons = tuple(name for name, boost in boosts.items() if boost > 0)
            if (score := round(match.score + sum(boosts.values()), 4)) > 0 and (on_topic or reasons):
                scored.append(ScoredDecision(decision, score, match.fields + reasons))
        scored.sort(key=lambda entry: -entry.score)
        return [entry for entry in scored[: max(0, limit)] if entry.score >= _SHARE_OF_BEST * scored[0].score]


def _is_on_topic(matches: list[Match]) -> bool:
    whole = [match for match in matches if match.coverage > 0.999]
    return (
        any(m.evidence >= _ENOUGH for m in matches)
        or 0 < len(whole) <= _FEW
        or any("decision" in m.fields for m in whole)
    )


def _lifts(scores: list[float], cosines: Sequence[float]) -> list[float]:
    """Z-score fusion on the lexical scale: a standard deviation of meaning is worth one of wording."""
    # The floors keep a few decisions, or a prompt that shares no word with any, from inflating noise.
    scale = max(statistics.pstdev(scores), 0.15) / max(statistics.pstdev(cosines), 0.08)
    usual = min(statistics.fmean(cosines), _CLOSE_IN_MEANING / 2)
    return [(cosine - usual) * scale for cosine in cosines]


def _scope_covers(decision: Decision, paths: Sequence[str]) -> bool:
    for rule in decision.rules:
        scopes = (rule.value,) if rule.kind.endswith("_PATH") else rule.include_paths
        for path in (path for path in paths if not globs.first_match(rule.exclude_paths, path)):
            if any(globs.matches(scope, path) or scope.startswith(f"{path}/*") for scope in scopes):
                return True
    return False
