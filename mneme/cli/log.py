"""List and summarise what the gate did."""

import argparse
from collections import Counter
from datetime import datetime
from typing import Any

from mneme.cli import common
from mneme.errors import place
from mneme.gate import journal
from mneme.render.phrases import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="list the last N events (default: 20; all with --json)")
    parser.add_argument("--outcome", choices=journal.OUTCOMES, help="list only these")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    path = journal.journal_path(common.open_project())
    events, dropped = journal.read(path)
    summary = _summary(events, dropped)
    listed = [event for event in events if args.outcome in (None, event["outcome"])]
    limit = (len(listed) if args.json else 20) if args.limit is None else args.limit
    listed = [
        {**event, "time": datetime.fromtimestamp(event["time"]).astimezone().isoformat(timespec="seconds")}
        for event in listed[max(0, len(listed) - limit) :]
    ]
    if args.json:
        common.print_json({"schema": "mneme.log/v1", "journal": path, "events": listed, "summary": summary})
        return 0
    for event in listed:
        details = (event["decision_id"], event["path"] and place(event["path"], event["line"]), event["reason"])
        print(
            one_line(
                f"{event['time']}  {event['outcome']:<14}  {event['tool']:<12}  {'  '.join(filter(None, details))}"
            )
        )
    if not events:
        print("The gate has recorded nothing in this project yet.")
        return 0
    print("\nCalls: " + ", ".join(f"{count} {outcome}" for outcome, count in summary["outcomes"].items()))
    if blocking := list(summary["blocks_by_decision"].items())[:5]:
        print(one_line("Blocking most: " + ", ".join(f"{name} ({count})" for name, count in blocking)))
    print(f"Unevaluated beforehand: {summary['unevaluated_share']:.0%} of {counted(summary['writes'], 'writing call')}")
    if dropped:
        print(f"Dropped: {counted(dropped, 'event')}")
    return 0


def _summary(events: list[dict[str, Any]], dropped: int) -> dict[str, Any]:
    outcomes = Counter(outcome for _, outcome in {(event["call"], event["outcome"]) for event in events})
    blocks = {(event["call"], event["decision_id"]) for event in events if event["outcome"] == "blocked"}
    writes = len({e["call"] for e in events if e["tool"] != "end of turn" and e["outcome"] != "consulted"})
    return {
        "outcomes": {outcome: outcomes[outcome] for outcome in journal.OUTCOMES if outcomes[outcome]},
        "blocks_by_decision": dict(Counter(sorted(name for _, name in blocks)).most_common()),
        "writes": writes,
        "unevaluated_share": round(outcomes["unevaluated"] / max(1, writes), 4),
        "dropped": dropped,
    }
