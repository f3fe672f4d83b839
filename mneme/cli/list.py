"""List the decisions in force."""

import argparse

from mneme.cli import common
from mneme.model import Decision
from mneme.render.phrases import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="those that are not in force too")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project().corpus
    decisions = corpus.decisions if args.all else corpus.in_force
    if args.json:
        common.print_json([decision.to_dict() for decision in decisions])
    else:
        common.print_table(decisions, map(_standing, decisions))
    return common.reported(corpus)


def _standing(decision: Decision) -> str:
    if not decision.in_force:
        return decision.status.value
    return counted(len(decision.rules), "rule") if decision.rules else "guidance"
