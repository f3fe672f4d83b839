"""Send a violating call through the installed plugin, and name each fault with its remedy. Exits 1 on a fault."""

import argparse

from mneme.cli import common
from mneme.hosts.hermes.diagnosis import diagnose
from mneme.render.phrases import one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    results = list(diagnose())
    if args.json:
        common.print_json([{"ok": not result.remedy, **result._asdict()} for result in results])
    for text, remedy in () if args.json else results:
        print(f"FAULT {one_line(text, 1000)}\n      {remedy}" if remedy else f"ok    {one_line(text)}")
    return int(any(result.remedy for result in results))
