"""The process behind the Hermes plugin. Its protocol is private to the two."""

import argparse
import os

from mneme.gate.installation import Installation
from mneme.hosts.hermes.config import is_enabled_by
from mneme.hosts.hermes.worker import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plugin-folder", default="")
    parser.add_argument("--host-config", default="")


def run(args: argparse.Namespace) -> int:
    serve(Installation(args.plugin_folder, os.path.realpath(args.host_config), is_enabled_by))
    return 0
