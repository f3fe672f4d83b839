"""List the decisions in force."""

import argparse
from collections import Counter

from mneme.check.linting.coverage import coverage
from mneme.cli import common
from mneme.decisions.reach import PERSON
from mneme.model import Decision
from mneme.render.phrases import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="those that are not in force too")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    project = common.open_project(reach=PERSON)
    corpus = project.corpus
    decisions = corpus.decisions if args.all else corpus.in_force
    if args.json:
        common.print_json([decision.to_dict() for decision in decisions])
    else:
        blind = Counter(entry.decision.id for entry in coverage(corpus, project.disk()) if entry.is_blind)
        common.print_table(decisions, (_standing(decision, blind[decision.id]) for decision in decisions))
    return common.reported(corpus)


def _standing(decision: Decision, blind_rules: int) -> str:
    if not decision.in_force:
        return decision.status.value
    if not decision.rules:
        return "guidance"
    rules = counted(len(decision.rules), "rule")
    return f"{rules}, {blind_rules} can read no file" if blind_rules else rules
