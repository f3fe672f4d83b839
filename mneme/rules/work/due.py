"""The field `before`, which names the commands at which a requirement is owed."""

from mneme.model import Command, Rule
from mneme.rules.fields import Fields
from mneme.rules.imports.exemptions import in_words
from mneme.rules.work.command_lines import check_quotes, dead_words, is_named, operator_in, words_of

# What people write for a command that they do not think of as one.
_MEANT = {"commit": "git commit", "push": "git push", "pull request": "gh pr create"}


def read(fields: Fields) -> tuple[str, ...]:
    commands = tuple(written.strip() for written in fields.texts("before"))
    for written in commands or ("",):
        check_quotes(fields, "before", written)
        if not words_of(written) or operator_in(written):
            remedy = "List commands as they are typed, such as [git push, gh pr create]."
            raise fields.error("before", f"{written!r} is not one command", remedy)
        if written.lower() in _MEANT:
            raise fields.error("before", f"{written!r} is not a command", f"Did you mean {_MEANT[written.lower()]}?")
        for doubt in dead_words(written):
            raise fields.error("before", doubt.message, doubt.remedy)
    return commands


def is_due_at(rule: Rule, command: Command) -> bool:
    return any(is_named(written, command) for written in rule.before)


def described(rule: Rule, otherwise: str) -> str:
    """When the rule is owed, as the start of its description."""
    commands = in_words([f"`{written}`" for written in rule.before], "or")
    return f"before you run {commands}" if commands else otherwise
