"""Show what a rule would do: the files that it reads, today's debt, and the past commits that it would have stopped."""

import argparse
import math
from collections.abc import Sequence

from mneme import limits
from mneme.cli import common
from mneme.cli.progress import progress_line
from mneme.cli.wrapping import print_wrapped
from mneme.decisions.reach import CHECK, PERSON
from mneme.drafting import wording
from mneme.drafting.trial import Trial, commits_tried, stopped_commits, subject_of, try_out, whole_policy
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Decision


def add_arguments(parser: argparse.ArgumentParser) -> None:
    purpose = "such as 'FORBID_DEPENDENCY: requests', or a decision's id (default: all that is in force or proposed)"
    parser.add_argument("subject", nargs="?", metavar="RULE|ID", help=purpose)
    add_commits_option(parser)
    parser.add_argument("--json", action="store_true")


def add_commits_option(parser: argparse.ArgumentParser) -> None:
    purpose = "how many commits to go back (default: %(default)s)"
    parser.add_argument("--commits", type=int, default=limits.TRIAL_COMMITS, metavar="N", help=purpose)


def run(args: argparse.Namespace) -> int:
    project = common.open_project(reach=CHECK if args.subject is None else PERSON)
    common.print_problems(project.corpus.errors)
    corpus = project.corpus
    subjects = whole_policy(corpus) if args.subject is None else [subject_of(corpus, args.subject)]
    trials = with_progress(project, subjects, args.commits)
    if args.json:
        totals = {"commits_tried": commits_tried(trials), "stopped_count": len(stopped_commits(trials))}
        common.print_json({"schema": "mneme.try/v1", "rules": [trial.to_dict() for trial in trials], **totals})
    elif args.subject is None:
        print_wrapped(wording.policy_trial(trials, corpus.proposals))
    else:
        for number, trial in enumerate(trials):
            if number:
                print()
            print_wrapped(wording.trial(trial))
    return 0


def with_progress(
    project: Project, decisions: Sequence[Decision], commits: int, history_seconds: float = math.inf
) -> list[Trial]:
    if not 0 <= commits < 2**31:
        raise MnemeError(f"--commits cannot be {commits}", "Give a number from 0 up.")
    with progress_line() as show:
        return try_out(
            project.corpus,
            project.disk(),
            decisions,
            commits,
            lambda noun, done, total: show(f"trying {done:,}/{total:,} {noun}"),
            history_seconds=history_seconds,
        )
