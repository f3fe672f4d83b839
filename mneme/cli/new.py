"""Write an ADR under the next number, or a section of a rule sheet."""

import argparse
import sys

from mneme.check.linting.lint import lint
from mneme.cli import common
from mneme.decisions.writing import authoring
from mneme.decisions.writing.proposing import add_section
from mneme.drafting import proposals
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Decision, Status
from mneme.workspace.platforms import native

_HINT = """<!-- Rules go in the fence, one to a bullet, such as `- FORBID_DEPENDENCY: requests`. -->

```mneme
```"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("title", nargs="+", metavar="TITLE")
    parser.add_argument("--rule", action="append", help="such as 'FORBID_DEPENDENCY: requests'; repeatable")
    parser.add_argument("--why", default="", help="the reason, which the agent is told")
    parser.add_argument("--status", choices=("accepted", "proposed"), default="accepted")
    parser.add_argument("--sheet", action="store_true", help="in .mneme/rules.md, not as an ADR")
    parser.add_argument("--source", metavar="FILE", help="the file, from the root, that a proposal is drafted from")
    parser.add_argument("--quote", default="", metavar="WORDS", help="its sentence that states the decision")
    common.add_user_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.source or args.quote:
        return _propose_quoted(args)
    if args.user:
        decision = add_section(None, " ".join(args.title), args.rule or (), Status(args.status), args.why)
        print(decision.path, flush=True)
        print(common.WHERE_YOUR_RULES_HOLD, file=sys.stderr)
        return 0
    project = common.open_project()
    corpus, title = project.corpus, " ".join(args.title)
    sections = {
        "Context": args.why or "<!-- What makes this decision necessary? -->",
        "Decision": "<!-- What is to be done, and why? -->",
    }
    text = authoring.compose(title, Status(args.status), sections, args.rule or [_HINT])
    composed = authoring.load_composed(text, rules_wanted=len(args.rule or ()))
    if composed.status is Status.PROPOSED:  # As for an agent's proposal, since an agent may use this command.
        proposals.require_sound(corpus, project.disk(), composed)
    if args.sheet:
        decision = add_section(corpus.root, title, args.rule or (), composed.status, args.why)
    else:
        decision = authoring.write_adr(corpus, title, text)
    print(native.relpath(native.join(corpus.root, decision.path)))
    _print_warnings(project, decision)
    return 0


def _propose_quoted(args: argparse.Namespace) -> int:
    if not (args.source and args.quote) or args.status != Status.PROPOSED or args.user:
        raise MnemeError(
            "--source and --quote go together, for a project's proposal", "Give both, and --status proposed."
        )
    project, title = common.open_project(), " ".join(args.title)
    corpus, tree = project.corpus, project.disk()
    proposal = proposals.propose_quoted(corpus, tree, title, args.rule or (), args.source, args.quote, args.why)
    print(native.relpath(native.join(corpus.root, proposal.path)))
    return 0


def _print_warnings(project: Project, decision: Decision) -> None:
    """A rule that can never fire is saved all the same, since its files may be yet to come."""
    if decision.rules:
        disk = project.disk()
        problems = lint(project.corpus, disk, list(disk.paths()))
        common.print_problems(problem._replace(is_error=False) for problem in problems if problem.path == decision.path)
