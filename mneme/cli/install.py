"""Install the plugin, and enable it in Hermes's config.yaml."""

import argparse

from mneme.cli import common
from mneme.hosts.hermes import install as hermes_install


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=("hermes",))
    parser.add_argument("--user", action="store_true", help="in Hermes's home, for every project, not in this one")


def run(args: argparse.Namespace) -> int:
    root = None if args.user else common.open_project().root
    print(f"Installed the plugin in {hermes_install.install(root)}.")
    print(f"It is enabled in {hermes_install.hermes_home() / 'config.yaml'}.")
    if root:
        print(f"Start Hermes in {root}, with HERMES_ENABLE_PROJECT_PLUGINS=true set. (--user needs neither.)")
    print("Next: mneme doctor")
    return 0
