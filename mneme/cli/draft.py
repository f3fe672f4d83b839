"""Propose rules from linter settings, generated files and plain sentences, or have your own agent draft them."""

import argparse
import os
import sys
from collections.abc import Sequence

from mneme.cli import common
from mneme.cli.progress import progress_line
from mneme.cli.wrapping import print_wrapped
from mneme.drafting import discovery, proposals, reference, wording
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Decision
from mneme.render.phrases import counted, escaped, one_line
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="draft from these alone; any document will do")
    parser.add_argument("--write", action="store_true", help="save the drafts as proposals")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--with", dest="host", metavar="HOST", help="save them, and have this agent draft the rest")
    output.add_argument("--json", action="store_true")
    output.add_argument("--reference", action="store_true", help="print how each kind of rule is written instead")


def run(args: argparse.Namespace) -> int:
    if args.reference:
        print(reference.text(), end="")
        return 0
    project = common.open_project()
    named = [_inside(project.root, name) for name in args.files]
    if args.host:
        from mneme.hosts.drafter.run import program_of

        program_of(args.host)
    saves = args.write or bool(args.host)
    found = find(project, named, saves)
    saved = proposals.save_drafts(project.corpus, found.drafts) if saves else []
    if args.json:
        common.print_json([draft.to_dict() for draft in found.drafts])
    elif saves:
        print_proposals(saved)
    elif found.drafts:
        print_wrapped(wording.drafts(found.drafts))
        print(f"{counted(len(found.drafts), 'rule')} drafted. `mneme draft --write` saves them as proposals.")
    else:
        print("Nothing new was found.")
    print_untranslated(found)
    if args.host:
        with_agent(project, args.host, named)
    elif not args.json:
        print("Your agent can draft far more from prose: run `mneme draft --with HOST`.")
    if saves and not args.json:
        print(
            f"{counted(len(project.corpus.proposals), 'proposal')} waiting. Nothing is enforced before `mneme accept`."
        )
    return 0


def find(project: Project, named: Sequence[str], saves: bool) -> discovery.Found:
    corpus = project.corpus
    common.print_problems(corpus.errors)
    if corpus.errors and saves:
        raise MnemeError("nothing was drafted, since a rule that does not load could be proposed twice", "Mend it.")
    return discovery.discover(corpus, project.disk(), named)


def print_proposals(saved: Sequence[Decision]) -> None:
    for decision in saved:
        print(one_line(f"Proposed in {decision.path}: {decision.title} ({counted(len(decision.rules), 'rule')})"))


def print_untranslated(found: discovery.Found) -> None:
    sys.stdout.flush()
    for entry in found.untranslated:
        print(f"not translated: {one_line(str(entry), 1000)}", file=sys.stderr)


def with_agent(project: Project, host: str, named: Sequence[str] = ()) -> None:
    """Print each proposal as the agent makes it, and then the agent's own report."""
    from mneme.hosts.drafter.run import draft_with

    known = {decision.id: decision.rules for decision in project.corpus.proposals}

    def print_new_proposals() -> None:
        new = [decision for decision in project.corpus.proposals if decision.rules != known.get(decision.id)]
        known.update((decision.id, decision.rules) for decision in new)
        print_proposals(new)
        sys.stdout.flush()

    def on_step(step: str) -> None:
        show("")
        print_new_proposals()
        if sys.stderr.isatty():
            show(f"{host} is {step}")
        else:
            print(f"{host} is {step}", file=sys.stderr)

    print(
        f"Running {host}, which can only read the project, try rules and propose them. It takes a few minutes.",
        flush=True,
    )
    try:
        with progress_line() as show:
            report = draft_with(host, project, named, on_step)
    except MnemeError as error:
        kept = " What was proposed is kept, for `mneme accept`." if project.corpus.proposals else ""
        raise MnemeError(error.message, error.remedy + kept) from error
    finally:
        print_new_proposals()
    print_wrapped(["", *map(escaped, report.splitlines()), ""])


def _inside(root: str, name: str) -> str:
    if not os.path.isfile(name):
        raise MnemeError("there is no such file", "Check the path.", path=name)
    inside = relative_to(root, native.realpath(name))
    if inside is None:
        raise MnemeError(f"it is outside {root}", "Run the command from its own project.", path=name)
    return inside
