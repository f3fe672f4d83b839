"""The process behind a host's plugin. Its protocol is private to the two."""

import argparse

from mneme.hosts.worker import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plugin-folder", default="")
    parser.add_argument("--host-config", default="")


def run(args: argparse.Namespace) -> int:
    serve(args.plugin_folder, args.host_config)
    return 0
