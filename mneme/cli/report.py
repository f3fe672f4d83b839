"""Summarise the project's decisions as Markdown or, with --base, what one branch does to them."""

import argparse
from dataclasses import replace

from mneme.check.audit import audit
from mneme.check.linting.coverage import coverage
from mneme.cli import check, common, subjects
from mneme.cli.progress import progress_line
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.gate.storage import journal
from mneme.model import Problem, Report
from mneme.render import activity, markdown, overview
from mneme.render.tally import tally

_SCHEMA = "mneme.report/v1"
_OUTCOMES = {"blocked": "blocked", "caught": "caught", "approved": "approval_given"}  # The journal's name for each.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="report on the changes since the merge base with REF")
    parser.add_argument("--policy-from", metavar="REF", help="with --base, judge by the decisions as they are at REF")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    if args.policy_from is not None and args.base is None:
        raise MnemeError("--policy-from needs --base", "Name the branch to compare with.")
    project = common.open_project()
    report = _on_project(project, args.json) if args.base is None else _on_branch(project, args)
    common.print_problems(report.errors)
    return 3 if report.errors else 0


def _on_project(project: Project, as_json: bool) -> Report:
    corpus, tree = project.corpus, project.disk()
    with progress_line() as show:
        found = audit(corpus, tree, progress=lambda done, total: show(f"checking {done:,}/{total:,} files"))
    found = replace(found, errors=(*corpus.errors, *found.errors))
    covered = coverage(corpus, tree, found)
    standings = overview.standings(corpus, tree, covered, found, _stops(project))
    if as_json:
        gaps = {key: value for key, value in found.to_dict().items() if key in ("unevaluated", "errors")}
        common.print_json({"schema": _SCHEMA, "decisions": [standing.to_dict() for standing in standings], **gaps})
    else:
        print(markdown.project(standings, found, tally(corpus, tree, covered)))
    return found


def _stops(project: Project) -> dict[str, dict[str, int]]:
    try:
        events, _ = journal.read(journal.journal_path(project))
    except MnemeError as error:
        common.print_problems([Problem.of(error)._replace(is_error=False)])
        events = []
    return {name: activity.calls_by_decision(events, outcome) for name, outcome in _OUTCOMES.items()}


def _on_branch(project: Project, args: argparse.Namespace) -> Report:
    """The very check that `mneme check --base` makes."""
    parser = argparse.ArgumentParser()
    check.add_arguments(parser)
    as_check = parser.parse_args([], argparse.Namespace(base=args.base, policy_from=args.policy_from))
    report, corpus = subjects.judge_subject(project, as_check)
    remedy = "`mneme check` says how to mend it."
    faults = [Problem(f"it could not be checked: {g.reason}", remedy, g.path) for g in report.unevaluated if g.fault]
    errors = [*corpus.errors, *report.errors, *faults]
    if not corpus.governs:
        errors.append(common.NO_DECISIONS)
    report = replace(report, errors=tuple(dict.fromkeys(errors)), mode=corpus.config.mode)
    if args.json:
        common.print_json({"schema": _SCHEMA, "base": args.base, "check": report.to_dict()})
    else:
        print(markdown.branch(report, args.base, project.disk()))
    return report
