"""FORBID_COMMAND: a program run with these first words."""

import shlex
from collections.abc import Iterator

from mneme.errors import MnemeError
from mneme.model import Command, Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Kind
from mneme.workspace.globs import in_scope
from mneme.workspace.tree import Tree


def _read(fields: Fields) -> tuple[str, None]:
    try:
        shlex.split(fields.text("value"))
    except ValueError as error:
        raise MnemeError(f"the command is not valid ({error})", "Close its quotes.") from error
    return fields.text("value"), None


def find(rule: Rule, command: Command, _tree: Tree) -> Iterator[str]:
    program, *arguments = shlex.split(rule.value)
    wanted = (program.rpartition("/")[2], *arguments)
    scoped = rule.include_paths or rule.exclude_paths
    applies = not scoped or (command.cwd is not None and in_scope(rule, command.cwd or "."))
    if applies and command.words[: len(wanted)] == wanted:
        yield rule.value


KIND = Kind(
    describe=lambda rule: f"do not run `{rule.value}`",
    read=_read,
    in_command=find,
    concerns=lambda _rule, _path: False,
    is_as_strict=lambda new, old: f"{old.value} ".startswith(f"{new.value} "),
)
