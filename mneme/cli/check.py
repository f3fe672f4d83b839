"""Judge what changes introduce. Exits 0 for PASS, 1 for WARN, 2 for FAIL, and 3 if it could not evaluate."""

import argparse
import os
import sys
from dataclasses import replace

from mneme.cli import common, subjects
from mneme.decisions.config import MODES
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Problem, Report, Verdict
from mneme.render import terminal

_EXIT_CODES = {Verdict.PASS: 0, Verdict.WARN: 1, Verdict.FAIL: 2}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="every finding in these files and folders")
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument(
        "--base", metavar="REF", help="the working tree against its merge base with REF (default: HEAD)"
    )
    subject.add_argument("--staged", action="store_true", help="the index against HEAD")
    subject.add_argument("--diff", metavar="FILE", help="a unified diff; - reads standard input")
    subject.add_argument("--command", metavar="TEXT", help="what a shell command would do, without running it")
    subject.add_argument("--all", action="store_true", help="every finding in the project, old debt included")
    subject.add_argument("--input", metavar="FILE", help="one whole file, in mneme-hq's form")
    parser.add_argument("--mode", choices=MODES, help="warn exits 0 on findings (default: the configuration's)")
    parser.add_argument("--policy-from", metavar="REF", help="judge by the decisions as they are at REF")
    parser.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="--format json")
    common.add_memory_option(parser)
    parser.add_argument("--target-path", metavar="PATH", help="judge --input as if it were at this path")
    parser.add_argument("--adr-dir", metavar="DIR", help="with --input, one more folder of ADRs")
    parser.add_argument("--query", help="accepted and ignored, since ranking never decides enforcement")
    parser.add_argument("--top", type=int, metavar="N", help="accepted and ignored")


def run(args: argparse.Namespace) -> int:
    if args.paths and (
        args.staged or args.all or any(v is not None for v in (args.base, args.diff, args.command, args.input))
    ):
        raise MnemeError("paths cannot be combined with another thing to check", "Give one or the other.")
    if (args.target_path or args.adr_dir) and args.input is None:
        raise MnemeError("--target-path and --adr-dir need --input", "Name the file to check.")
    project = common.open_project(args.memory)
    report, corpus = subjects.judge_subject(project, args)
    faults = [
        Problem(f"it could not be checked: {gap.reason}", "Mend it, or leave it out with exclude_paths.", gap.path)
        for gap in report.unevaluated
        if gap.fault
    ]
    errors = [*corpus.errors, *report.errors, *faults, *([] if corpus.governs else [common.NO_DECISIONS])]
    report = replace(report, errors=tuple(dict.fromkeys(errors)), mode=args.mode or corpus.config.mode)
    _print(report, args, project)
    common.print_problems([*(problem for problem in corpus.problems if not problem.is_error), *report.errors])
    return 3 if report.errors else _EXIT_CODES[report.verdict] * (report.mode == "strict")


def _print(report: Report, args: argparse.Namespace, project: Project) -> None:
    if args.format == "json":
        common.print_json(report.to_dict())
    elif args.format == "text":
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(terminal.render(report, whole_files=bool(args.all or args.paths or args.input), colour=colour))
    else:
        from mneme.render import annotations

        prefix = project.repository.prefix if project.repository else ""
        if args.format == "sarif":
            common.print_json(annotations.sarif(report, prefix))
        else:
            print(
                *annotations.github(report, prefix),
                f"Result: {'INCOMPLETE' if report.errors else report.verdict}",
                sep="\n",
            )
    sys.stdout.flush()
