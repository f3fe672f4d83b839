"""REQUIRE_COMMAND: a command that must have succeeded since the agent last changed a file in scope."""

import shlex

from mneme.commands import matching
from mneme.commands.runners import layers
from mneme.model import Command, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import placeholders
from mneme.rules.kind import OwnExamples, RunKind
from mneme.rules.work.command_lines import check_quotes, commands_in, operator_in, words_of
from mneme.workspace.tree import Tree


def for_file(rule: Rule, path: str) -> Rule:
    """The rule as it holds for one changed file, with `{dir}`, `{name}` and `{stem}` filled in."""
    if not placeholders.are_in(rule.value):
        return rule
    words = [placeholders.filled(word, path) for word in shlex.split(rule.value)]
    return rule._replace(value=shlex.join(words))


def _is_required_run(rule: Rule, command: Command) -> bool:
    """A runner makes no difference on either side: `pytest` and `uv run pytest` each count for the other."""
    for wanted in layers(words_of(rule.value), guesses=False):
        for given in layers(command.words):
            if matching.is_instance(given, wanted):
                return not any(matching.checks_nothing(layer, wanted) for layer in layers(given))
    return False


class RequireCommand(RunKind, OwnExamples):
    def read(self, fields: Fields) -> tuple[str, None]:
        written = fields.text("value")
        check_quotes(fields, "value", written)
        operator = operator_in(written)
        if operator is not None:
            remedy = "Write one rule for each command, or put them in a script and name that."
            raise fields.error("value", f"REQUIRE_COMMAND takes one command, and this has {operator}", remedy)
        if not words_of(written):
            raise fields.error("value", "the command names no program", "Write the command as you would type it.")
        return written, None

    def describe(self, rule: Rule) -> str:
        return (
            f"before you commit or finish, run `{rule.value}`{placeholders.explained(rule.value)} "
            "and see it succeed, after your last change to a file"
        )

    def is_required_run(self, rule: Rule, command: Command) -> bool:
        return _is_required_run(rule, command)

    def for_file(self, rule: Rule, path: str) -> Rule:
        return for_file(rule, path)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        """More words may well narrow a check, as with `pytest tests/one.py`, so only another spelling is as strict."""
        *_, new_words = layers(words_of(new.value), guesses=False)
        *_, old_words = layers(words_of(old.value), guesses=False)
        return matching.is_instance(new_words, old_words) and matching.is_instance(old_words, new_words)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """A bad example is a command line after which the rule is still owed."""
        rule = for_file(rule, "example")
        return not any(command.decides_status and _is_required_run(rule, command) for command in commands_in(example))


KIND = RequireCommand()
