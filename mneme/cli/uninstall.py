"""Take the gate out of an agent, and leave the agent's other settings as they were. The decisions and journal stay."""

import argparse

from mneme.cli import common, install


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_hosts_argument(parser, default="those that have it")
    parser.add_argument("--user", action="store_true", help="from your home, not from this project")


def run(args: argparse.Namespace) -> int:
    install.require_posix()
    root = None if args.user else common.open_project().root
    chosen = install.chosen_hosts(args.hosts, by_default=lambda host: host.is_installed(root))
    for host in chosen:
        install.print_report(host, host.uninstall(root))
    if not chosen:
        print(f"The gate is not installed in {root or 'your home'}.")
    return 0
