"""Run a suite of scenarios against the decisions. Exits 1 if one fails, or if none could be scored."""

import argparse
import json
from pathlib import Path

from mneme.cli import common
from mneme.errors import MnemeError
from mneme.mneme_hq.benchmark import report, suite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="YAML scenarios, and mneme-hq's scenario folders")
    common.add_memory_option(parser)
    for form in ("json", "markdown"):
        parser.add_argument(
            f"--{form}", nargs="?", const="-", metavar="OUT", help="write this report to OUT, or print it"
        )


def run(args: argparse.Namespace) -> int:
    if not Path(args.folder).is_dir():
        raise MnemeError("there is no such folder", "Name the suite's folder.", path=args.folder)
    corpus = common.open_project(args.memory).corpus
    common.print_problems(corpus.problems)
    if corpus.errors or not corpus.in_force:
        raise MnemeError("the policy is empty or does not load, so a pass would mean nothing", "Run `mneme lint`.")
    results = suite.run_suite(corpus, Path(args.folder))
    reports = ((args.json, json.dumps(report.as_json(results), indent=2)), (args.markdown, report.as_markdown(results)))
    for name, text in reports:
        if name == "-":
            print(text)
        elif name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text + "\n", encoding="utf-8")
    if "-" not in (args.json, args.markdown):
        print(report.as_text(results))
    return 0 if report.succeeded(results) else 1
