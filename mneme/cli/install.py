"""Wire the gate into an agent: its hooks or plugin, its tools, and the skill that drafts rules."""

import argparse
from collections.abc import Callable, Sequence

from mneme import hosts
from mneme.cli import common
from mneme.errors import MnemeError, did_you_mean
from mneme.hosts.host import Host
from mneme.model import Problem


def add_hosts_argument(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("hosts", nargs="*", metavar="HOST", help=f"{', '.join(hosts.HOSTS)} (default: {default})")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_hosts_argument(parser, default="those on this machine")
    parser.add_argument("--user", action="store_true", help="in your home, for every project, not in this one")


def chosen_hosts(names: Sequence[str], by_default: Callable[[Host], bool]) -> list[Host]:
    for name in names:
        if name not in hosts.HOSTS:
            raise MnemeError(f"there is no host {name!r}", did_you_mean(name, hosts.HOSTS))
    if names:
        return [hosts.load(name) for name in dict.fromkeys(names)]
    return [host for host in map(hosts.load, hosts.HOSTS) if by_default(host)]


def change_each(chosen: Sequence[Host], change: Callable[[Host], list[str]]) -> int:
    """Print what was done in each host, and return the exit code. One host's bad file does not stop the others."""
    status = 0
    for host in chosen:
        try:
            print(f"{host.title}:", *change(host), sep="\n  ", flush=True)
        except MnemeError as error:
            common.print_problems([Problem.of(error)])
            status = 3
    return status


def run(args: argparse.Namespace) -> int:
    chosen = chosen_hosts(args.hosts, by_default=lambda host: host.is_present())
    root = common.chosen_root(args.user)
    if not chosen:
        raise MnemeError("no agent was found on this machine", f"Name one of: {', '.join(hosts.HOSTS)}.")
    status = change_each(chosen, lambda host: host.install(root))
    if not status:
        print("Next: mneme doctor")
    return status
