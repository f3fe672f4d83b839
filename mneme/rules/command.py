"""FORBID_COMMAND: a program run with these first words."""

import shlex
from collections.abc import Iterator

from mneme.errors import MnemeError
from mneme.model import Command, Rule
from mneme.workspace.globs import in_scope


def validate(rule: Rule) -> None:
    try:
        shlex.split(rule.value)
    except ValueError as error:
        raise MnemeError(f"the command is not valid ({error})", "Close its quotes.") from error


def find(rule: Rule, command: Command) -> Iterator[str]:
    program, *arguments = shlex.split(rule.value)
    wanted = (program.rpartition("/")[2], *arguments)
    scoped = rule.include_paths or rule.exclude_paths
    applies = not scoped or (command.cwd is not None and in_scope(rule, command.cwd or "."))
    if applies and command.words[: len(wanted)] == wanted:
        yield rule.value
