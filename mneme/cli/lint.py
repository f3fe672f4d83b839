"""Validate the decisions, their examples and the waivers. Exits 0 if clean, 1 for warnings and 2 for errors."""

import argparse

from mneme.check.audit import audit
from mneme.check.judge import inner_project_finder
from mneme.check.linting.coverage import Coverage, coverage, enforced_count
from mneme.check.linting.lint import lint
from mneme.cli import common
from mneme.cli.progress import progress_line
from mneme.decisions.corpus import load_personal
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import PERSON
from mneme.model import Problem
from mneme.render.phrases import counted, one_line
from mneme.render.tally import tally


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    project = common.open_project()
    corpus, disk = project.corpus, project.disk()
    owner = inner_project_finder(disk)
    paths = [path for path in disk.paths() if owner(path) is None]
    with progress_line() as show:
        found = audit(corpus, disk, paths, lambda done, total: show(f"checking {done:,}/{total:,} files"))
    covered = coverage(corpus, disk, found)
    problems = lint(corpus, disk, paths, covered) if corpus.governs else [common.NO_DECISIONS]
    personal = load_personal(PolicyFiles(disk, PERSON))
    if personal.governs:  # They are written for every project, so they need not fit this one.
        own = problems if corpus.governs else []
        problems = [*own, *personal.problems, *personal.hints]
    enforced = enforced_count(covered)
    if args.json:
        common.print_json(
            {
                "problems": [_problem_as_json(problem) for problem in problems],
                "enforced": enforced,
                "guidance_only": len([decision for decision in corpus.in_force if not decision.rules]),
                "coverage": [_coverage_as_json(entry) for entry in covered if entry.reads_files],
            }
        )
    else:
        for problem in problems:
            print(f"{_level(problem)}: {one_line(str(problem), 2000)}")
        for entry in covered:
            if entry.reads_files:
                print(_coverage_as_text(entry))
        print(tally(corpus, disk, covered))
    if any(problem.is_error for problem in problems):
        return 2
    return 1 if problems else 0


def _level(problem: Problem) -> str:
    return "error" if problem.is_error else "warning"


def _problem_as_json(problem: Problem) -> dict[str, object]:
    place = {"path": problem.path, "line": problem.line}
    return {"level": _level(problem), **place, "message": problem.message, "remedy": problem.remedy}


def _coverage_as_json(entry: Coverage) -> dict[str, object]:
    rule = {"decision_id": entry.decision.id, "rule_type": entry.rule.kind, "rule": entry.rule.value}
    return {**rule, "covered": entry.covered, "readable": entry.readable}


def _coverage_as_text(entry: Coverage) -> str:
    rule = one_line(f"{entry.decision.id} {entry.rule.kind} {entry.rule.value}", 100)
    return f"{rule}: reads {entry.readable:,} of {counted(entry.covered, 'file')}"
