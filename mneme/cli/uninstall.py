"""Remove the plugin, and its entry in Hermes's config.yaml. The decisions and the journal stay."""

import argparse

from mneme.cli import common, install
from mneme.hosts.hermes import install as hermes_install

add_arguments = install.add_arguments


def run(args: argparse.Namespace) -> int:
    root = None if args.user else common.open_project().root
    removed = hermes_install.uninstall(root)
    print(f"{'Removed' if removed else 'There was no plugin in'} {hermes_install.plugin_folder(root)}.")
    return 0
