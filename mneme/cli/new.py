"""Write an ADR under the next number."""

import argparse
import os

from mneme.cli import common
from mneme.decisions import authoring
from mneme.model import Status

_HINT = """<!-- Rules go in the fence, one to a bullet, such as `- FORBID_DEPENDENCY: requests`. -->

```mneme
```"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("title", nargs="+", metavar="TITLE")
    parser.add_argument("--rule", action="append", help="such as 'FORBID_DEPENDENCY: requests'; repeatable")
    parser.add_argument("--why", default="<!-- What makes this decision necessary? -->", help="the Context section")
    parser.add_argument("--status", choices=("accepted", "proposed"), default="accepted")


def run(args: argparse.Namespace) -> int:
    corpus, title = common.open_project().corpus, " ".join(args.title)
    sections = {"Context": args.why, "Decision": "<!-- What is to be done, and why? -->"}
    text = authoring.compose(title, Status(args.status), sections, args.rule or [_HINT])
    decision = authoring.write_adr(corpus, title, text, rules_wanted=len(args.rule or ()))
    print(os.path.relpath(os.path.join(corpus.root, decision.path)))
    return 0
