"""Score the decisions for a query, in mneme-hq's layout."""

import argparse

from mneme.cli import common
from mneme.mneme_hq import listings
from mneme.render.phrases import escaped
from mneme.retrieval.retriever import DecisionRetriever


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_memory_option(parser)
    parser.add_argument("--query", required=True)
    parser.add_argument("--top", type=int, default=3, metavar="N")


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project(args.memory).corpus
    found = DecisionRetriever(corpus.in_force).retrieve(args.query, limit=len(corpus.in_force))
    ranked = {entry.decision.id for entry in found}
    lines = [f"Query: {args.query}", "", "All decisions (ranked by score):"]
    lines += [f"  [{e.decision.id}] score={e.score:.2f} matched={', '.join(e.matched)}" for e in found]
    lines += [
        f"  [{decision.id}] score=0.00 matched=(none)" for decision in corpus.in_force if decision.id not in ranked
    ]
    chosen = found[: max(0, args.top)]
    lines += ["", f"Injected (top {args.top}):", "[Mneme decisions applied]" if chosen else "(none)"]
    lines += [line for entry in chosen for line in ("", *listings.injected(entry.decision))]
    print("\n".join(escaped(line) for line in lines))
    return common.reported(corpus)
