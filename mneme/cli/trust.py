"""Let agents in this project read the folders of decisions that it names, which lie outside it or git ignores."""

import argparse

from mneme.cli import common
from mneme.decisions import reach
from mneme.decisions.corpus import load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.render.phrases import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--forget", action="store_true", help="trust no folder here any longer")


def run(args: argparse.Namespace) -> int:
    project = common.open_project()
    if args.forget:
        reach.set_trusted_folders(project.root, [])
        print("Agents here now read no folder outside the project.")
        return 0
    files = PolicyFiles(project.disk(), reach.CHECK)
    corpus = load_corpus(files)
    common.print_problems(corpus.errors)
    folders = files.outside | files.ignored
    if not folders:
        print("This project names no decisions that lie outside it or that git ignores, so there is nothing to trust.")
        return 0
    reach.set_trusted_folders(project.root, sorted(set(folders.values())))
    for named, place in folders.items():
        decisions = [decision for decision in corpus.decisions if decision.path.startswith(f"{named}/")]
        print(one_line(f"Trusted {place}, which has {counted(len(decisions), 'decision')}."))
    print("Agents in this project are now told what is there. `mneme trust --forget` undoes this.")
    return 0
