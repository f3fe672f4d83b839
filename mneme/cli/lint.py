"""Validate the decisions, their examples and the waivers. Exits 0 if clean, 1 for warnings and 2 for errors."""

import argparse

from mneme.check.lint import lint
from mneme.cli import common
from mneme.render.phrases import one_line
from mneme.workspace.root import inner_root_finder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    project = common.open_project()
    corpus = project.corpus
    paths = common.project_files(project)
    owner = inner_root_finder(project.root)
    problems = (
        lint(corpus, project.disk(), [path for path in paths if not owner(path)])
        if corpus.governs
        else [common.NO_DECISIONS]
    )
    levels = ["error" if problem.is_error else "warning" for problem in problems]
    if args.json:
        listed = [
            {"level": level, "path": p.path, "line": p.line, "message": p.message, "remedy": p.remedy}
            for level, p in zip(levels, problems, strict=True)
        ]
        enforced = corpus.enforced_count
        common.print_json({"problems": listed, "enforced": enforced, "guidance_only": len(corpus.in_force) - enforced})
    else:
        for level, problem in zip(levels, problems, strict=True):
            print(f"{level}: {one_line(str(problem), 2000)}")
        print(common.tally(corpus))
    return 2 if "error" in levels else int(bool(levels))
