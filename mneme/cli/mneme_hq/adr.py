"""`adr import DIR`: validate a folder of ADRs. With --apply, record it in the configuration. Nothing is copied."""

import argparse
import os

from mneme.cli import common
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.writing import authoring
from mneme.errors import MnemeError
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("import",))
    parser.add_argument("folder", metavar="DIR")
    common.add_memory_option(parser)
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--dry-run", action="store_true", help="only validate (the default)")
    step.add_argument("--apply", action="store_true")
    for flag in ("--update-existing", "--approve-conflicts"):
        parser.add_argument(flag, action="store_true", help="accepted and ignored")
    for flag in ("--preserve-protection", "--release-protection", "--expected-predecessor"):
        parser.add_argument(flag, action="append", metavar="ID", help="accepted and ignored")


def run(args: argparse.Namespace) -> int:
    project, folder = common.open_project(args.memory), native.realpath(args.folder)
    if not os.path.isdir(folder):
        raise MnemeError("there is no such folder", "Check the path.", path=args.folder)
    corpus = common.with_folders(project, [folder])

    def is_inside(path: str | None) -> bool:
        return is_within(folder, native.realpath(native.join(project.root, path or "")))

    decisions = [decision for decision in corpus.decisions if is_inside(decision.path)]
    problems = [problem for problem in corpus.problems if is_inside(problem.path) or problem.path == CONFIG_FILE]
    common.print_table(decisions, (decision.status.value for decision in decisions))
    common.print_problems(problems)
    if not decisions and not problems:
        remedy = "They are Markdown, reStructuredText or AsciiDoc files, such as 0001-title.md."
        raise MnemeError("it holds no ADRs", remedy, path=args.folder)
    if not args.apply:
        return 1 if problems else 0
    if any(problem.is_error for problem in problems):
        raise MnemeError("nothing was recorded", "Mend the errors above first.")
    relative = native.relpath(folder, project.root)
    if relative not in (native.normpath(entry.path) for entry in corpus.config.adr_dirs):
        authoring.record_folders(project.root, [relative])
    print(f"{relative} is recorded in {CONFIG_FILE}. Its ADRs are read from there as they change.")
    return 0
