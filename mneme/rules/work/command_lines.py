"""What the kinds whose value is a command have in common."""

import shlex
from functools import lru_cache

from mneme.commands.runners import Words, as_command
from mneme.model import Command
from mneme.rules.fields import Fields

_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<", "2>&1")


@lru_cache(maxsize=8192)
def words_of(written: str) -> Words:
    return as_command(shlex.split(written))


def check_quotes(fields: Fields, name: str, written: str) -> None:
    try:
        shlex.split(written)
    except ValueError as error:
        raise fields.error(name, f"the command is not valid ({error})", "Close its quotes.") from error


def operator_in(written: str) -> str | None:
    """A shell operator that joins this command to something else, if it has one."""
    for word in shlex.split(written):
        if word in _OPERATORS:
            return word
    return ";" if "; " in written and not set(written) & set("'\"") else None


def commands_in(example: str) -> tuple[Command, ...]:
    """The commands of an example, which is tried in no particular folder."""
    from mneme.predict.shell import predict_command

    return predict_command(example, None, "/").commands
