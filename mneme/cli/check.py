"""Judge what changes introduce. Exits 0 for PASS, 1 for WARN, 2 for FAIL, and 3 if it could not evaluate."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace

from mneme.cli import common, subjects
from mneme.decisions.config import MODES
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError, did_you_mean
from mneme.gate.project import Project
from mneme.model import Problem, Report, Verdict

_EXIT_CODES = {Verdict.PASS: 0, Verdict.WARN: 1, Verdict.FAIL: 2}
_COULD_NOT_EVALUATE = 3
_FAIL_ON = ("unevaluated", "weakening")
_NOT_STAGED = Problem("no decisions were found in the index", "Stage the project's decisions with `git add`.")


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
    subject.add_argument(
        "--commit-message", metavar="FILE", help="a commit's message, as git's commit-msg hook gets it"
    )
    parser.add_argument(
        "--pull-request",
        metavar="github|gitlab|FILE",
        help="judge a pull request's title, body and branch too, from that service's pipeline or from JSON",
    )
    parser.add_argument("--mode", choices=MODES, help="warn exits 0 on findings (default: the configuration's)")
    parser.add_argument(
        "--fail-on",
        type=_conditions,
        action="extend",
        default=[],
        metavar="unevaluated,weakening",
        help="exit 3 if a rule could not read a file that it covers; exit 2 if the policy was weakened",
    )
    parser.add_argument("--policy-from", metavar="REF", help="judge by the decisions as they are at REF")
    parser.add_argument("--format", choices=("text", "json", "sarif", "github", "gitlab"), default="text")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="--format json")
    common.add_memory_option(parser)
    parser.add_argument("--target-path", metavar="PATH", help="judge --input as if it were at this path")
    parser.add_argument("--adr-dir", metavar="DIR", help="with --input, one more folder of ADRs")
    parser.add_argument("--query", help="accepted and ignored, since ranking never decides enforcement")
    parser.add_argument("--top", type=int, metavar="N", help="accepted and ignored")


def _conditions(text: str) -> list[str]:
    conditions = [word.strip().lower() for word in text.split(",")]
    for condition in conditions:
        if condition not in _FAIL_ON:
            raise argparse.ArgumentTypeError(
                f"there is no condition {condition!r}. {did_you_mean(condition, _FAIL_ON)}"
            )
    return conditions


def run(args: argparse.Namespace) -> int:
    _refuse_mixed_subjects(args)
    project = common.open_project(args.memory)
    report, corpus = _judge(project, args)
    errors = [*corpus.errors, *report.errors, *_unread(report, "unevaluated" in args.fail_on)]
    if not corpus.governs:
        errors.append(_NOT_STAGED if args.staged and project.corpus.governs else common.NO_DECISIONS)
    report = replace(report, errors=tuple(dict.fromkeys(errors)), mode=args.mode or corpus.config.mode)
    fails_on_weakening = "weakening" in args.fail_on and bool(report.policy_changes)
    report = replace(report, fails_on_weakening=fails_on_weakening)
    _print(report, args, project)
    warnings = [problem for problem in corpus.problems if not problem.is_error]
    common.print_problems([*warnings, *report.errors])
    if report.errors:
        return _COULD_NOT_EVALUATE
    # Warn mode does not excuse a weakening, since a change can switch that mode on.
    return _EXIT_CODES[report.verdict] if report.mode == "strict" or fails_on_weakening else 0


def _judge(project: Project, args: argparse.Namespace) -> tuple[Report, Corpus]:
    if args.commit_message is None and not args.pull_request and not args.base:
        return subjects.judge_subject(project, args)
    from mneme.cli import messages  # Its imports would add a fifth to the check of one file.

    if args.commit_message is not None:
        return messages.judge_commit_message(project.corpus, project.repository, args.commit_message), project.corpus
    request = messages.read_pull_request(args.pull_request) if args.pull_request else None
    report, corpus = subjects.judge_subject(project, args)
    if request:
        report = Report.joined([report, messages.judge_pull_request(corpus, request)])
    if args.base and project.repository and not (request and request.branch):
        report = Report.joined([report, messages.judge_current_branch(corpus, project.repository, args.base)])
    return report, corpus


def _refuse_mixed_subjects(args: argparse.Namespace) -> None:
    has_value = any(
        value is not None for value in (args.base, args.diff, args.command, args.input, args.commit_message)
    )
    if args.paths and (args.staged or args.all or has_value):
        raise MnemeError("paths cannot be combined with another thing to check", "Give one or the other.")
    if (args.target_path or args.adr_dir) and args.input is None:
        raise MnemeError("--target-path and --adr-dir need --input", "Name the file to check.")


def _unread(report: Report, any_gap_fails: bool) -> Iterator[Problem]:
    for gap in report.unevaluated:
        if gap.fault or (any_gap_fails and not gap.harmless):
            remedy = "Mend it, or leave it out with exclude_paths."
            if gap.lacks_reader:
                remedy = "Leave it out with exclude_paths, and cover it with FORBID_PATTERN, which reads any text."
            yield Problem(f"it could not be checked: {gap.reason}", remedy, gap.path)


def _print(report: Report, args: argparse.Namespace, project: Project) -> None:
    if args.format == "json":
        common.print_json(report.to_dict())
    elif args.format == "text":
        from mneme.render import terminal
        from mneme.workspace.platforms import console

        colour = console.takes_colour()
        print(terminal.render(report, whole_files=bool(args.all or args.paths or args.input), colour=colour))
    else:
        from mneme.render import annotations

        prefix = project.repository.prefix if project.repository else ""
        if args.format == "sarif":
            common.print_json(annotations.sarif(report, prefix))
        elif args.format == "gitlab":
            common.print_json(annotations.gitlab(report, prefix))
        else:
            result = "INCOMPLETE" if report.errors else report.verdict
            print(*annotations.github(report, prefix), f"Result: {result}", sep="\n")
    sys.stdout.flush()
