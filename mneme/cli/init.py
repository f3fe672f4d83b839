"""Set a project up. On a terminal it asks its way to a working gate, and elsewhere it lists the steps."""

import argparse
import os
import re
import sys
from collections import Counter

from mneme.cli import common
from mneme.decisions.adrs.names import is_decision_name
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus
from mneme.decisions.reach import CHECK
from mneme.decisions.sharing.sources import pack_names
from mneme.decisions.writing import authoring
from mneme.drafting.discovery import discover
from mneme.gate.project import Project
from mneme.render.phrases import counted, one_line
from mneme.render.tally import tally
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root

_NUMBERED = re.compile(r"(?i)adr[-_]?\d|0\d{2,3}[-_]")
_LOOKS_LIKE_ADRS = re.compile(r"(?i)(^|[/_-])(adrs?|decisions|decision[-_](records|log))$")
_SOMEONE_ELSES = re.compile(r"(^|/)(vendor|third_party|tests?)/")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--path", metavar="FILE", help="mneme-hq's memory file path; only the root is taken from it")
    parser.add_argument("--force", action="store_true", help="accepted and ignored, since nothing is overwritten")


def run(args: argparse.Namespace) -> int:
    project = Project(
        common.root_of_memory(args.path) if args.path else find_root(native.getcwd()) or native.getcwd(), reach=CHECK
    )
    if not os.path.lexists(native.join(project.root, CONFIG_FILE)):
        authoring.record_folders(project.root, [] if project.corpus.governs else _unusual_folders(project))
        print(f"Wrote {CONFIG_FILE} in {one_line(project.root)}.")
    corpus, tree = project.corpus, project.disk()
    common.print_problems(corpus.problems)
    for folder, count in Counter(os.path.dirname(decision.path) for decision in corpus.decisions).items():
        print(f"Found {counted(count, 'decision')} in {one_line(folder or 'the top folder')}.")
    if not corpus.decisions:
        print(f"Found no ADRs, and none are needed to start.\nIf you have some, name their folder in {CONFIG_FILE}.")
    is_from_a_script = args.path or args.force  # Those are mneme-hq's, whose `init` asks nothing.
    if sys.stdin.isatty() and sys.stdout.isatty() and not is_from_a_script and not corpus.errors:
        from mneme.cli.walkthrough import walk_through

        return walk_through(project)
    print(f"{tally(corpus, tree)}.\n\nNext:")
    unsaved = len(discover(corpus, tree).drafts)
    saved = sum(len(decision.rules) for decision in corpus.proposals)
    for command, purpose in _next_steps(corpus, unsaved, saved).items():
        print(f"  {command:<28}{purpose}")
    print(f"\n{counted(unsaved + saved, 'draft')} waiting.")
    return 3 if corpus.errors else 0


def _next_steps(corpus: Corpus, unsaved: int, saved: int) -> dict[str, str]:
    steps = {"mneme add PACK...": f"take ready-made rules: {', '.join(pack_names())}"}
    if unsaved:
        steps["mneme draft --write"] = f"propose {counted(unsaved, 'rule')} from what the project already has"
    steps["mneme draft --with HOST"] = "have your own agent turn the project's prose into rules"
    if unsaved or saved:
        steps["mneme accept"] = "see what each would do, and take or leave it"
    else:
        steps['mneme new --sheet "TITLE"'] = "write a decision, as with --rule 'FORBID_CALL: eval'"
    if corpus.rules:
        steps["mneme check --all"] = "see the old debt, which never blocks"
    steps["mneme install"] = "wire the gate into your agents"
    steps["mneme doctor"] = "prove that it blocks"
    return steps


def _unusual_folders(project: Project) -> list[str]:
    places = [os.path.split(path) for path in common.project_files(project)]
    adrs = [(folder, name) for folder, name in places if is_decision_name(name)]
    # A repository that holds only decisions keeps them at its top.
    if len([name for folder, name in adrs if not folder and _NUMBERED.match(name)]) > 1:
        return ["."]
    found = {folder for folder, name in adrs if _LOOKS_LIKE_ADRS.search(folder) or re.match(r"(?i)adr[-_]?\d", name)}
    return sorted(folder for folder in found if folder and not _SOMEONE_ELSES.search(folder))
