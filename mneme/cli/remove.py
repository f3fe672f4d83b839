"""Take out what `mneme add` copied in."""

import argparse

from mneme.cli import common
from mneme.decisions.sharing.shelf import Shelf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME")
    common.add_user_option(parser)


def run(args: argparse.Namespace) -> int:
    shared = Shelf(common.chosen_root(args.user))
    for name in dict.fromkeys([shared.find(name) for name in args.names]):
        shared.remove(name)
        print(f"Removed {name} from {shared.folder}.")
    return 0
