"""Take the gate out of an agent, and leave the agent's other settings as they were. The decisions and journal stay."""

import argparse

from mneme.cli import common, install


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_hosts_argument(parser, default="those that have it")
    parser.add_argument("--user", action="store_true", help="from your home, not from this project")


def run(args: argparse.Namespace) -> int:
    root = common.chosen_root(args.user)
    chosen = install.chosen_hosts(args.hosts, by_default=lambda host: host.is_installed(root))
    status = install.change_each(chosen, lambda host: host.uninstall(root))
    if not chosen:
        print(f"The gate is not installed in {root or 'your home'}.")
    if root:
        _name_users_installs(args.hosts)
    return status


def _name_users_installs(names: list[str]) -> None:
    for host in install.chosen_hosts(names, by_default=lambda _: True):
        if host.is_installed(None):
            print(f"{host.title} still has the gate in every project. `mneme uninstall {host.name} --user` removes it.")
