"""Git's aliases."""

import shlex

from mneme.commands.git.checkout import Checkout
from mneme.commands.invocation import Words, subcommands_of
from mneme.workspace.git.command import GitCommand

# No alias can hide one of git's own subcommands, so the settings need not be read for these, or for those in the table.
_READING = ("status", "rev-parse", "ls-files", "mv")


def alias_of(git: GitCommand, checkout: Checkout | None) -> str:
    """What the subcommand stands for. It is empty if that is no alias, and starts with `!` if it is for a shell."""
    if git.verb in _READING or git.verb in subcommands_of("git"):
        return ""
    key = f"alias.{git.verb}".lower()
    for option, assignment in reversed(git.global_options):
        name, _, value = assignment.partition("=")
        if option == "-c" and name.lower() == key:
            return value
    return checkout.setting(key) if checkout else ""


def split_at_verb(words: Words) -> tuple[Words, Words]:
    """The words before a git command's subcommand, and those after it."""
    position = next(end for end in range(1, len(words)) if GitCommand.parse(words[: end + 1]))
    return words[:position], words[position + 1 :]


def expanded(words: Words, alias: str) -> Words:
    """The command with an alias's words in place of its name. Git refuses an alias whose quotes are not closed."""
    before, after = split_at_verb(words)
    try:
        return (*before, *shlex.split(alias), *after)
    except ValueError:
        return words
