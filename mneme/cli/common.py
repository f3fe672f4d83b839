"""What the subcommands share."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Sequence

from mneme.decisions.corpus import MEMORY_FILE, USUAL_FOLDERS, Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import CHECK, Reach
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Decision, Problem
from mneme.render.phrases import one_line
from mneme.workspace.platforms import native

NO_DECISIONS = Problem(
    "no decisions were found",
    f"Rules are read from .mneme/rules.md, and ADRs from {', '.join(USUAL_FOLDERS)} and the configured adr_dirs. "
    "Run `mneme init` to find yours, or `mneme new TITLE` to write one.",
)

WHERE_YOUR_RULES_HOLD = "Your own rules hold in every repository, once you have run `mneme install --user`."


def add_memory_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--memory", metavar="FILE", help="a project_memory.json, whose place also gives the root")


def add_user_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="your own rules, for every repository, not this project's")


def chosen_root(for_user: bool) -> str | None:
    if for_user:
        return None
    try:
        return open_project().root
    except MnemeError as error:
        raise MnemeError(error.message, f"{error.remedy} Or add --user, for all your projects.") from error


def root_of_memory(memory: str) -> str:
    folder = native.realpath(os.path.dirname(memory) or ".")
    return os.path.dirname(folder) if os.path.basename(folder) == ".mneme" else folder


def open_project(memory: str | None = None, reach: Reach = CHECK) -> Project:
    if memory is None:
        return Project.around(".", reach)
    root = root_of_memory(memory)
    relative = native.relpath(
        native.join(native.realpath(os.path.dirname(memory) or "."), os.path.basename(memory)), root
    )
    project = Project(root, relative, reach)
    # `mneme init` writes no memory file, so a script may name the usual one in a project that has none.
    if not os.path.exists(memory) and not (relative == MEMORY_FILE and os.path.isdir(root + "/.mneme")):
        raise MnemeError("there is no such memory file", "Check the path, or leave --memory out.", path=memory)
    return project


def with_folders(project: Project, folders: Sequence[str]) -> Corpus:
    files = PolicyFiles(project.disk(), project.reach)
    return load_corpus(files, project.memory_file, [native.realpath(f) for f in folders])


def project_files(project: Project) -> list[str]:
    return list(project.disk().paths())


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        print(f"{'error' if problem.is_error else 'warning'}: {one_line(str(problem), 2000)}", file=sys.stderr)


def reported(corpus: Corpus) -> int:
    """Print the corpus's problems, and return the exit code for a command that only reads it."""
    print_problems(corpus.problems or ([] if corpus.decisions else [NO_DECISIONS._replace(is_error=False)]))
    return 3 if corpus.errors else 0


def print_table(decisions: Sequence[Decision], notes: Iterable[str]) -> None:
    rows = list(zip(decisions, notes, strict=True))
    id_width, note_width = (
        max(map(len, column), default=0) for column in ([d.id for d in decisions], [n for _, n in rows])
    )
    for decision, note in rows:
        print(one_line(f"{decision.id:<{id_width}}  {note:<{note_width}}  {decision.title}"))
