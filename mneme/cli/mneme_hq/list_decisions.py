"""List the decisions in force, in mneme-hq's layout."""

import argparse

from mneme.cli import common
from mneme.mneme_hq import listings
from mneme.render.phrases import escaped

add_arguments = common.add_memory_option


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project(args.memory).corpus
    lines = [escaped(line) for decision in corpus.in_force for line in listings.listing(decision)]
    print("\n".join(lines) or "(no decisions)")
    return common.reported(corpus)
