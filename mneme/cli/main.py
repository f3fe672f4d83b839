"""The table of subcommands, and the one place where errors are caught."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from mneme.errors import MnemeError, did_you_mean
from mneme.render.phrases import one_line
from mneme.version import VERSION
from mneme.workspace.platforms.console import prepare_streams

CANNOT_EVALUATE = 3

_COMMANDS = {
    "check": "judge changes, files or a shell command",
    "list": "list the decisions in force",
    "show": "show one decision in full",
    "search": "list the decisions that a prompt would bring up",
    "init": "set a project up",
    "new": "write an ADR",
    "draft": "propose rules from what the project already has",
    "try": "show what a rule would do, today and in past commits",
    "accept": "accept proposed decisions",
    "add": "copy in a pack, or the decisions of a git repository",
    "update": "fetch shared decisions again, and show what changed",
    "remove": "take shared decisions out",
    "trust": "let agents read the folders of decisions that this project names outside itself",
    "report": "summarise the decisions, or one branch, as Markdown",
    "lint": "validate the decisions, their examples and the waivers",
    "install": "wire the gate into an agent",
    "uninstall": "take the gate out of an agent",
    "doctor": "prove that the gate works, or say why not",
    "allow": "list what stands in an agent's way here, and approve it",
    "log": "review what the gate did",
    "mcp": "serve the agent's tools over MCP",
    "benchmark": "run a suite of scenarios against the decisions",
    "list_decisions": "`list`, in mneme-hq's form",
    "test_query": "`search`, in mneme-hq's form",
    "add_decision": "`new`, in mneme-hq's form",
    "adr": "`adr import`: validate a folder of ADRs and record it",
    "worker": "the process behind a host's plugin, which starts it",
}
# Scripts written for mneme-hq expect 2 when one of these refuses.
_PEER_COMMANDS = ("list_decisions", "test_query", "add_decision", "adr", "benchmark")
# Where a command's name is not its module's.
_MODULES = {"try": "trial"} | {name: f"mneme_hq.{name}" for name in _PEER_COMMANDS}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None) -> None:
        # Measuring the terminal imports three compression libraries, so it is left until help is asked for.
        super().__init__(prog, description=description, formatter_class=partial(argparse.HelpFormatter, width=80))

    def format_help(self) -> str:
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        # argparse would exit 2, which means that a decision was broken.
        raise MnemeError(message, f"See `{self.prog} --help`.")


def start() -> NoReturn:
    """The program's entry. It spares a short run the cost of collecting and tearing down what it has imported."""
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    name, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    prepare_streams()
    try:
        status = _run(name, arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("MNEME_DEBUG"):
            raise
        print(f"error: {one_line(_explained(error), 2000)}", file=sys.stderr)
        return 2 if name in _PEER_COMMANDS else CANNOT_EVALUATE


def _explained(error: Exception) -> str:
    if isinstance(error, OSError):
        remedy = "Check the path, its permissions and the free space."
        return str(MnemeError(error.strerror or str(error), remedy, path=error.filename))
    if isinstance(error, MnemeError):
        return str(error)
    return f"mneme itself failed ({type(error).__name__}: {error}). Set MNEME_DEBUG=1 for a traceback, and report it."


def _run(name: str, arguments: list[str]) -> int:
    if name in ("-V", "--version"):
        print(f"mneme-gate {VERSION}")
        return 0
    if name in ("-h", "--help", "help"):
        print("usage: mneme COMMAND [--help] ...\n\nKeeps coding agents to a team's architecture decisions.\n")
        print("\n".join(f"  {command:<16}{purpose}" for command, purpose in _COMMANDS.items()))
        return 0
    if name not in _COMMANDS:
        raise MnemeError(f"there is no command {name!r}", did_you_mean(name, _COMMANDS))
    command = import_module(f"mneme.cli.{_MODULES.get(name, name)}")  # Only the one, to start quickly.
    parser = _Parser(prog=f"mneme {name}", description=command.__doc__)
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(arguments)))
