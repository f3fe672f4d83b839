"""FORBID_COMMAND: a program run with this subcommand and these options, in any order or usual spelling."""

import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mneme.commands import matching
from mneme.commands.invocation import readings
from mneme.commands.runners import Words, layers, script_of
from mneme.model import UNKNOWN, Command, Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import CommandKind, Doubt, OwnExamples
from mneme.rules.work.command_lines import check_quotes, commands_in, operator_in, words_of
from mneme.workspace.globs import in_scope
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    unless: tuple[str, ...] = ()  # Each is options that make it fine, or a command that is fine or may start it.


def _exceptions(rule: Rule) -> tuple[str, ...]:
    options: Options = rule.options or Options()
    return options.unless


def _forbids(rule: Rule, command: Command) -> bool:
    starters = list(command.started_by)
    for layer in layers(command.words):
        if _is_named(rule, layer) and not matching.asks_for_help(layer):
            return not any(_excuses(written, layer, starters) for written in _exceptions(rule))
        starters.append(layer)
    return False


def _is_named(rule: Rule, words: Words) -> bool:
    if _flaw(rule.value) is not None:
        return False
    wanted = words_of(rule.value)
    script = script_of(wanted)
    return matching.is_instance(words, wanted) or (bool(script) and matching.is_instance(words, script))


def _excuses(exception: str, words: Words, starters: list[Words]) -> bool:
    if not exception.startswith("-"):
        # The program is compared as it is spelt, so that `python3` can be the exception to `python`.
        allowed = words_of(exception)
        return any(other[0] == allowed[0] and matching.is_instance(other, allowed) for other in [words, *starters])
    reading = readings(words)[0]
    if any(operand.startswith(UNKNOWN) for operand in reading.operands):
        return True  # It may hold the option.
    return matching.is_instance(words, (words[0], *reading.subcommand, *shlex.split(exception)))


@lru_cache(maxsize=8192)
def _flaw(written: str) -> Doubt | None:
    operator = operator_in(written)
    if operator is not None:
        return Doubt(f"FORBID_COMMAND matches one command, and this has {operator}", "Name only one of its programs.")
    if len(words_of(written)) != len(shlex.split(written)):
        return Doubt("FORBID_COMMAND does not see the variables that are set for a command", "Start with the program.")
    return None


class ForbidCommand(CommandKind, OwnExamples):
    fields = ("unless",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        check_quotes(fields, "value", fields.text("value"))
        exceptions = tuple(written.strip() for written in fields.texts("unless"))
        for written in exceptions:
            check_quotes(fields, "unless", written)
            if not words_of(written):
                raise fields.error(
                    "unless", "an entry of unless is empty", "Give a flag such as --dry-run, or a command."
                )
        return fields.text("value"), Options(exceptions)

    def describe(self, rule: Rule) -> str:
        exceptions = " or ".join(f"`{written}`" for written in _exceptions(rule))
        return f"do not run `{rule.value}`" + (f", except with {exceptions}" if exceptions else "")

    def in_command(self, rule: Rule, command: Command, tree: Tree) -> Iterator[str]:
        if rule.is_scoped and (command.cwd is None or not in_scope(rule, command.cwd or ".")):
            return
        if _forbids(rule, command):
            yield rule.value

    def concerns(self, rule: Rule, path: str) -> bool:
        return False

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        if not set(_exceptions(new)) <= set(_exceptions(old)):
            return False
        return new.value == old.value or any(_is_named(new, layer) for layer in layers(words_of(old.value)))

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        flaw = _flaw(rule.value)
        if flaw is not None:
            yield flaw

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        return any(_forbids(rule, command) for command in commands_in(example))


KIND = ForbidCommand()
