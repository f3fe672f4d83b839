"""Set a project up: find its ADRs, and say what is enforced. Safe to repeat."""

import argparse
import os
import re
from collections import Counter

from mneme.cli import common
from mneme.decisions import authoring
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.names import is_decision_name
from mneme.gate.project import Project
from mneme.render.phrases import counted, one_line
from mneme.workspace.root import find_root

_NUMBERED = re.compile(r"(?i)adr[-_]?\d|0\d{2,3}[-_]")
_LOOKS_LIKE_ADRS = re.compile(r"(?i)(^|[/_-])(adrs?|decisions|decision[-_](records|log))$")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--path", metavar="FILE", help="mneme-hq's memory file path; only the root is taken from it")
    parser.add_argument("--force", action="store_true", help="accepted and ignored, since nothing is overwritten")


def run(args: argparse.Namespace) -> int:
    project = Project(common.root_of_memory(args.path) if args.path else find_root(os.getcwd()) or os.getcwd())
    if not os.path.lexists(os.path.join(project.root, CONFIG_FILE)):
        authoring.record_folders(project.root, [] if project.corpus.governs else _unusual_folders(project))
        print(f"Wrote {CONFIG_FILE} in {one_line(project.root)}.")
    corpus = project.corpus
    for folder, count in Counter(os.path.dirname(decision.path) for decision in corpus.decisions).items():
        print(f"Found {counted(count, 'decision')} in {one_line(folder or 'the top folder')}.")
    print(f"{common.tally(corpus)}.\n\nNext:")
    if not corpus.decisions:
        print(f'  mneme new "TITLE"       write an ADR, or name their folder as adr_dirs in {CONFIG_FILE}')
    if corpus.rules:
        print("  mneme check --all       see the old debt, which never blocks")
    else:
        print("  Add a rule to an ADR:   under `## Constraints`, a bullet such as `- FORBID_DEPENDENCY: requests`")
    print("  mneme install hermes    wire the gate in\n  mneme doctor            prove that it blocks")
    common.print_problems(corpus.problems)
    return 3 if corpus.errors else 0


def _unusual_folders(project: Project) -> list[str]:
    places = [os.path.split(path) for path in common.project_files(project)]
    found = {
        folder
        for folder, name in places
        if is_decision_name(name) and (_LOOKS_LIKE_ADRS.search(folder) or re.match(r"(?i)adr[-_]?\d", name))
    }
    # A repository that holds only decisions keeps them at its top.
    if sum(not folder and is_decision_name(name) and bool(_NUMBERED.match(name)) for folder, name in places) > 1:
        return ["."]
    return sorted(folder for folder in found if folder and not re.search(r"(^|/)(vendor|third_party|tests?)/", folder))
