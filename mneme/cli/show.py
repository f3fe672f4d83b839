"""Show one decision in full."""

import argparse

from mneme.cli import common
from mneme.decisions.reach import PERSON
from mneme.render.phrases import escaped, whole_rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="such as ADR-0007, or just 7")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project(reach=PERSON).corpus
    common.print_problems(corpus.errors)
    decision = corpus.find(args.id)
    links = {"supersedes": decision.supersedes, "superseded_by": decision.superseded_by}
    if args.json:
        common.print_json({**decision.to_dict(), **links, "guidance": decision.guidance, "text": decision.body})
        return 0
    lines = [f"{decision.id}: {decision.title}", f"status: {decision.status}", f"file: {decision.path}"]
    lines += [f"{name.replace('_', ' ')}: {', '.join(ids)}" for name, ids in links.items() if ids]
    for rule in decision.rules:
        lines.append(f"rule: {rule.kind} ({rule.severity.lower()}): {whole_rule(rule)}")
        if rule.instead:
            lines.append(f"  instead: {rule.instead}")
    lines += [f"guidance: {text}" for text in decision.guidance if text not in decision.body]
    print("\n".join(escaped(line) for line in (*lines, "", *decision.body.split("\n"))).rstrip())
    return 0
