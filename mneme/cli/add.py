"""Copy in a built-in pack of rules, or the decisions of a git repository. URL#BRANCH names a branch or a tag."""

import argparse
import os
from collections.abc import Sequence

from mneme.cli import common
from mneme.decisions.sharing import shelf, sources
from mneme.errors import MnemeError
from mneme.render.phrases import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=f"{', '.join(sources.pack_names())}, or a git URL")
    parser.add_argument("--as", dest="name", metavar="NAME", help="its decisions' ids are NAME/...")
    common.add_user_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.name is not None and len(args.sources) > 1:
        raise MnemeError("--as names one source", "Add the others by themselves.")
    add_sources(common.chosen_root(args.user), args.sources, args.name)
    return 0


def add_sources(root: str | None, written: Sequence[str], chosen_name: str | None = None) -> None:
    """Add them to a project or, with no root, for the person. If one cannot be added, none is."""
    shared = shelf.Shelf(root)
    copies: dict[str, sources.Copy] = {}
    for source in dict.fromkeys(map(sources.spelt_out, written)):
        name = sources.default_name(source) if chosen_name is None else chosen_name
        shelf.require_name(name)
        known = shared.holding(name)
        if known and shared.record(known).source == sources.without_login(source):
            print(f"{known} has been added already. `mneme update{'' if root else ' --user'}` fetches it again.")
        elif known or name in copies:
            raise MnemeError(f"the name {name} is taken by another source", "Choose another with --as NAME.")
        else:
            copies[name] = sources.fetch(source)
    policies = {name: shelf.loaded(name, copy) for name, copy in copies.items()}
    for name, copy in copies.items():
        shared.put(name, copy)
    for name, policy in policies.items():
        print(f"Added {name}, with {counted(len(policy.rules), 'rule')}, in {shared.folder}/{name}:")
        for decision in policy.in_force:
            print(one_line(f"  {decision.id}: {decision.title}"))
        if root and os.path.isabs(copies[name].source):
            print("Its source is a folder, so it can be updated only on this machine. A URL would serve everyone.")
    if copies:
        print("Commit that, so that your team and CI have it." if root else common.WHERE_YOUR_RULES_HOLD)
