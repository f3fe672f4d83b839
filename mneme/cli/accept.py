"""Accept proposed decisions. On a terminal, with no id, go through them one by one. This is for a person to run."""

import argparse
import sys
from collections.abc import Sequence

from mneme import limits
from mneme.cli import common, trial
from mneme.cli.wrapping import print_wrapped
from mneme.decisions.corpus import Corpus
from mneme.decisions.reach import PERSON
from mneme.decisions.writing import authoring
from mneme.decisions.writing.proposing import is_in_a_sheet
from mneme.drafting import wording
from mneme.drafting.trial import Trial
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Decision, Problem, Status
from mneme.render.phrases import counted, one_line
from mneme.render.tally import tally

_QUESTION = "Accept? [y]es, [n]o and reject it, [s]kip for now, [q]uit: "
_ANSWERS = {"y": "yes", "n": "no", "s": "skip", "": "skip", "q": "quit"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--all", action="store_true", help="every proposal that has rules")
    trial.add_commits_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.ids and args.all:
        raise MnemeError("ids cannot be combined with --all", "Give one or the other.")
    project = common.open_project(reach=PERSON)
    corpus = project.corpus
    common.print_problems(corpus.problems)
    chosen = _named(corpus, args.ids) if args.ids else corpus.proposals
    if args.ids or args.all or not chosen:
        failures = [decision for decision in chosen if not _settle(corpus, decision, Status.ACCEPTED)]
    elif sys.stdin.isatty():
        failures = _review(project, chosen, args.commits)
    else:
        common.print_table(chosen, (counted(len(decision.rules), "rule") for decision in chosen))
        raise MnemeError("there is no terminal to ask on", "Give the ids to accept, or --all.")
    if not args.ids:
        _say_what_is_left(project.corpus, had_any=bool(chosen))
    print(f"{tally(project.corpus, project.disk())}.")
    return 3 if failures else 0


def _named(corpus: Corpus, ids: Sequence[str]) -> list[Decision]:
    decisions = list(dict.fromkeys(map(corpus.find, ids)))
    for decision in decisions:
        if not is_in_a_sheet(decision) and any(problem.path == decision.path for problem in corpus.errors):
            raise MnemeError(f"{decision.id} does not load, so nothing was accepted", "Mend the error above first.")
        if decision.status not in (Status.PROPOSED, Status.ACCEPTED):
            remedy = f"To bring it back, change its status in {decision.path}."
            raise MnemeError(f"{decision.id} is {decision.status}, so nothing was accepted", remedy)
    return [each.as_proposal() for each in decisions if each.status is Status.PROPOSED or each.proposed_rules]


def _settle(corpus: Corpus, decision: Decision, status: Status) -> bool:
    try:
        authoring.set_status(corpus, decision, status)
    except MnemeError as error:
        common.print_problems([Problem.of(error)])
        return False
    print(one_line(f"{status.capitalize()} {decision.id}: {decision.title}"))
    return True


def _review(project: Project, decisions: Sequence[Decision], commits: int) -> list[Decision]:
    """Ask about each, and return those whose file could not be changed."""
    corpus = project.corpus
    trials = trial.with_progress(project, decisions, commits, limits.TRIAL_REVIEW_SECONDS)
    failures = []
    for number, decision in enumerate(decisions, 1):
        print(one_line(f"[{number}/{len(decisions)}] {decision.id}: {decision.title}"))
        _show(decision, [tried for tried in trials if tried.coverage.decision.id == decision.id])
        answer = _ask()
        if answer == "quit":
            break
        status = Status.ACCEPTED if answer == "yes" else Status.REJECTED
        if answer != "skip" and not _settle(corpus, decision, status):
            failures.append(decision)
        print()
    return failures


def _show(decision: Decision, trials: Sequence[Trial]) -> None:
    if decision.quotation or not is_in_a_sheet(decision):
        words = decision.quotation or decision.summary or decision.title
        print_wrapped([one_line(f'From {decision.source or decision.path}: "{words}"', 800)])
    elif decision.summary:
        print_wrapped([one_line(decision.summary, 800)])
    if decision.supersedes:
        print(one_line(f"Accepting it retires {', '.join(decision.supersedes)}."))
    for tried in trials:
        print_wrapped(wording.trial(tried, limits.PLACES_IN_REVIEW))


def _ask() -> str:
    while True:
        try:
            typed = input(_QUESTION).strip().lower()
        except EOFError:
            return "quit"
        answer = _ANSWERS.get(typed[:1], "")
        if answer and answer.startswith(typed):
            return answer


def _say_what_is_left(corpus: Corpus, had_any: bool) -> None:
    if not had_any:
        print("No proposal with rules is waiting. `mneme draft --write` makes some.")
    prose_only = [d.id for d in corpus.decisions if d.status is Status.PROPOSED and not d.rules]
    if prose_only:
        print(one_line(f"Left as proposed, since they have no rules: {', '.join(prose_only)}. Name one to accept it."))
