"""The journal's events as totals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

Event = dict[str, Any]


def calls_by_decision(events: Sequence[Event], outcome: str) -> dict[str, int]:
    """How many calls each decision gave this outcome, the most first."""
    calls = {(event["call"], event["decision_id"]) for event in events if event["outcome"] == outcome}
    return dict(Counter(sorted(decision for _, decision in calls if decision)).most_common())


def summarise(events: Sequence[Event], outcomes: Sequence[str], dropped: int) -> dict[str, Any]:
    """A call with several findings counts once for each outcome that it had."""
    counts = Counter(outcome for _, outcome in {(event["call"], event["outcome"]) for event in events})
    writes = {event["call"] for event in events if event["tool"] != "end of turn" and event["outcome"] != "consulted"}
    return {
        "outcomes": {outcome: counts[outcome] for outcome in outcomes if counts[outcome]},
        "blocks_by_decision": calls_by_decision(events, "blocked"),
        "writes": len(writes),
        "unevaluated_share": round(counts["unevaluated"] / max(1, len(writes)), 4),
        "dropped": dropped,
    }
