"""Propose rules from linter settings, generated files, and plain sentences in ADRs and instructions for agents."""

import argparse
import os
import sys

from mneme.cli import common
from mneme.cli.wrapping import print_wrapped
from mneme.drafting import discovery, proposals, reference, wording
from mneme.errors import MnemeError
from mneme.render.phrases import counted, one_line
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="draft from these alone; any document will do")
    parser.add_argument("--write", action="store_true", help="save the drafts as proposed ADRs")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--reference", action="store_true", help="print how each kind of rule is written instead")


def run(args: argparse.Namespace) -> int:
    if args.reference:
        print(reference.text(), end="")
        return 0
    project = common.open_project()
    corpus = project.corpus
    common.print_problems(corpus.errors)
    if corpus.errors and args.write:
        raise MnemeError("nothing was drafted, since a rule that does not load could be proposed twice", "Mend it.")
    found = discovery.discover(corpus, project.disk(), [_inside(project.root, name) for name in args.files])
    saved = proposals.save_drafts(corpus, found.drafts) if args.write else []
    if args.json:
        common.print_json([draft.to_dict() for draft in found.drafts])
    elif saved:
        common.print_table(saved, (counted(len(decision.rules), "rule") for decision in saved))
        folder = one_line(os.path.dirname(saved[0].path) or ".")
        print(f"\nProposed {counted(len(saved), 'decision')} in {folder}. Nothing is enforced before `mneme accept`.")
    elif found.drafts:
        print_wrapped(wording.drafts(found.drafts))
        print(f"{counted(len(found.drafts), 'rule')} drafted. `mneme draft --write` saves them as proposals.")
    else:
        print("Nothing new to draft.\nYour agent can draft more: `mneme install` gives it the mneme-draft skill.")
    sys.stdout.flush()
    for entry in found.untranslated:
        print(f"not translated: {one_line(str(entry), 1000)}", file=sys.stderr)
    return 0


def _inside(root: str, name: str) -> str:
    if not os.path.isfile(name):
        raise MnemeError("there is no such file", "Check the path.", path=name)
    inside = relative_to(root, native.realpath(name))
    if inside is None:
        raise MnemeError(f"it is outside {root}", "Run the command from its own project.", path=name)
    return inside
