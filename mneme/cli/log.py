"""List and summarise what the gate did."""

import argparse
import textwrap
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from mneme import limits
from mneme.cli import common
from mneme.errors import place
from mneme.gate.storage import journal
from mneme.render.activity import summarise
from mneme.render.phrases import counted, escaped

Event = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="list the last N events (default: 20; all with --json)")
    parser.add_argument("--outcome", choices=journal.OUTCOMES, help="list only these")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    path = journal.journal_path(common.open_project())
    events, dropped = journal.read(path)
    summary = summarise(events, journal.OUTCOMES, dropped)
    listed = [event for event in events if args.outcome in (None, event["outcome"])]
    usual_limit = len(listed) if args.json else limits.LOG_EVENTS
    limit = usual_limit if args.limit is None else args.limit
    listed = [{**event, "time": _local_time(event)} for event in listed[max(0, len(listed) - limit) :]]
    if args.json:
        common.print_json({"schema": "mneme.log/v1", "journal": path, "events": listed, "summary": summary})
    elif events:
        print(*_by_day(listed), "", *_totals(summary), sep="\n")
    else:
        print("The gate has recorded nothing in this project yet.")
    return 0


def _local_time(event: Event) -> str:
    return datetime.fromtimestamp(event["time"]).astimezone().isoformat(timespec="seconds")


def _by_day(events: list[Event]) -> Iterator[str]:
    outcome_width = max((len(event["outcome"]) for event in events), default=0)
    for day, of_the_day in groupby(events, key=lambda event: event["time"][:10]):
        yield day
        for event in of_the_day:
            where = place(event["path"], event["line"]) if event["path"] else None
            details = "  ".join(filter(None, (event["tool"], event["decision_id"], where, event["reason"])))
            yield from _wrapped(f"  {event['time'][11:19]}  {event['outcome']:<{outcome_width}}  {details}", 12)


def _totals(summary: dict[str, Any]) -> Iterator[str]:
    lines = ["Calls: " + ", ".join(f"{count} {outcome}" for outcome, count in summary["outcomes"].items())]
    if blocking := list(summary["blocks_by_decision"].items())[: limits.LOG_DECISIONS]:
        lines.append("Blocking most: " + ", ".join(f"{name} ({count})" for name, count in blocking))
    writes = counted(summary["writes"], "writing call")
    lines.append(f"Unevaluated beforehand: {summary['unevaluated_share']:.0%} of {writes}")
    if summary["dropped"]:
        lines.append(f"Dropped: {counted(summary['dropped'], 'event')}")
    for line in lines:
        yield from _wrapped(line, 2)


def _wrapped(line: str, indent: int) -> list[str]:
    return textwrap.wrap(escaped(line), limits.TERMINAL_COLUMNS, subsequent_indent=" " * indent, break_on_hyphens=False)
