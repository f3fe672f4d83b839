"""List the decisions that a prompt would bring up, best first."""

import argparse

from mneme.cli import common
from mneme.decisions.reach import PERSON
from mneme.errors import MnemeError
from mneme.gate import guidance
from mneme.model import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="how many at most (default: 5)")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project(reach=PERSON).corpus
    try:
        guidance.prepare(corpus, wait=True)
    except MnemeError as error:
        common.print_problems([Problem.of(error)._replace(is_error=False)])
    found = guidance.relevant(corpus, " ".join(args.text), limit=args.top)
    if args.json:
        common.print_json([{**entry.decision.to_dict(), "score": entry.score} for entry in found])
    elif found:
        common.print_table([entry.decision for entry in found], (f"{entry.score:.2f}" for entry in found))
    else:
        print("No decision bears on that.")
    return common.reported(corpus)
