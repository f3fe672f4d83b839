"""Send a violating call through each installed host, and name each fault with its remedy. Exits 1 on a fault."""

import argparse

from mneme.cli import common, install
from mneme.hosts.health import diagnose
from mneme.hosts.host import Host
from mneme.render.phrases import one_line
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_hosts_argument(parser, default="those that have the gate")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> int:
    root = find_root(native.getcwd())

    def has_gate(host: Host) -> bool:
        return host.is_installed(root) or host.is_installed(None)

    chosen = install.chosen_hosts(args.hosts, by_default=has_gate)
    others = [] if args.hosts else install.chosen_hosts([], lambda host: host.is_present() and not has_gate(host))
    results = list(diagnose(root, chosen, others))
    if args.json:
        common.print_json([{"ok": not result.remedy, **result._asdict()} for result in results])
    else:
        for text, remedy in results:
            print(f"FAULT {one_line(text, 1000)}\n      {remedy}" if remedy else f"ok    {one_line(text, 1000)}")
    return int(any(result.remedy for result in results))
