"""FORBID_COMMAND: a program run with this subcommand and these options, in any order or usual spelling."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from mneme.commands import matching
from mneme.commands.invocation import readings
from mneme.commands.spellings import other_spellings
from mneme.commands.wrappers import started_by
from mneme.ecosystems.npm import members_chosen_by
from mneme.model import UNKNOWN, Command, Rule, Severity
from mneme.rules.fields import Fields
from mneme.rules.kind import CommandKind, Doubt, OwnExamples
from mneme.rules.patterns import compiled
from mneme.rules.work import command_lines
from mneme.rules.work.command_lines import check_quotes, is_named, operator_in, spellings_of, words_of
from mneme.workspace import files, globs
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    commands: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()  # Each is options that make it fine, or a command that is fine or may start it.
    matches: str = ""
    on_branch: tuple[str, ...] = ()


def _options(rule: Rule) -> Options:
    options: Options = rule.options or Options((rule.value,))
    return options


def _broken(options: Options, command: Command, asks: bool = False) -> str | None:
    """The one of the rule's commands that this is, unless it is excused."""
    named = next((written for written in options.commands if _is_named(written, command)), None)
    if named is None or any(_excuses(exception, command) for exception in options.unless):
        return None
    has_flags = any(exception.startswith("-") for exception in options.unless)
    if has_flags and not asks and _may_hide_a_flag(named, command):
        return None
    return named if not options.matches or _has_match(options.matches, command) else None


def _is_named(written: str, command: Command) -> bool:
    return is_named(written, command) and operator_in(written) is None


def _has_match(pattern: str, command: Command) -> bool:
    arguments = [word.replace(UNKNOWN, "\0") for words in spellings_of(command) for word in words[1:]]
    return any(compiled(pattern).search(files.encode(argument)) for argument in arguments)


def _excuses(exception: str, command: Command) -> bool:
    if exception.startswith("-"):
        return any(_has_options(words, exception) for words in spellings_of(command))
    # The program is compared as it is spelt, so that `python3` can be the exception to `python`.
    allowed = command_lines.parsed(exception)
    starters = [command._replace(words=words, spellings=tuple(other_spellings(words))) for words in command.started_by]
    for other in (command, *starters):
        is_spelt_so = allowed.wrappers or any(words[0] == allowed.words[0] for words in spellings_of(other))
        if is_spelt_so and is_named(exception, other):
            return True
    wrapper = None if allowed.wrappers else started_by(allowed.words)
    return wrapper is not None and command_lines.is_started_by(wrapper, command)


def _has_options(words: tuple[str, ...], options: str) -> bool:
    return matching.is_instance(words, (words[0], *readings(words)[0].subcommand, *shlex.split(options)))


def _may_hide_a_flag(written: str, command: Command) -> bool:
    """`cargo update $ARGS` may. In `git push -f origin $BRANCH`, the unknown word is plainly one more operand."""
    further = [word for word in readings(command.words)[0].operands if word not in words_of(written)]
    return bool(further) and further[0].startswith(UNKNOWN)


def _is_in_scope(rule: Rule, command: Command, tree: Tree) -> bool:
    if not rule.is_scoped:
        return True
    if command.cwd is None:
        return False
    folders = members_chosen_by(command, tree) or [command.cwd]
    return any(folder != UNKNOWN and globs.in_scope(rule, folder or ".") for folder in folders)


def _listed(texts: tuple[str, ...]) -> str:
    return " or ".join(f"`{text}`" for text in texts)


def _covers_branches(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    """No globs at all stand for every branch."""
    if not new:
        return True
    if not old:
        return False
    return all(any(globs.contains(wider, glob) for wider in new) for glob in old)


class ForbidCommand(CommandKind, OwnExamples):
    fields = ("unless", "matches", "on_branch")

    def read(self, fields: Fields) -> tuple[str, Options]:
        commands = tuple(written.strip() for written in fields.texts("value"))
        exceptions = tuple(written.strip() for written in fields.texts("unless"))
        for name, entries in (("value", commands), ("unless", exceptions)):
            for written in entries:
                check_quotes(fields, name, written)
                if not words_of(written):
                    remedy = "Give a command, as it is typed." if name == "value" else "Give a flag or a command."
                    raise fields.error(name, f"an entry of {name} is empty, or names no program", remedy)
        fields.refuse_empty("on_branch")
        pattern = fields.pattern("matches")
        return ", ".join(commands), Options(commands, exceptions, pattern, fields.globs("on_branch"))

    def describe(self, rule: Rule) -> str:
        options = _options(rule)
        clause = f"do not run {_listed(options.commands)}"
        if options.matches:
            clause += f" with an argument that matches `{options.matches}`"
        if options.on_branch:
            clause += f" on the branch {_listed(options.on_branch)}"
        return f"{clause}, except with {_listed(options.unless)}" if options.unless else clause

    def in_command(self, rule: Rule, command: Command, tree: Tree) -> Iterator[str]:
        options = _options(rule)
        is_on_branch = command.branch and any(globs.matches(glob, command.branch) for glob in options.on_branch)
        if options.on_branch and not is_on_branch:
            return
        broken = _broken(options, command, asks=rule.severity is Severity.ASK)
        if broken and _is_in_scope(rule, command, tree):
            yield broken

    def concerns(self, rule: Rule, path: str) -> bool:
        return False

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        now, before = _options(new), _options(old)
        if not set(now.unless) <= set(before.unless) or now.matches not in ("", before.matches):
            return False
        if not _covers_branches(now.on_branch, before.on_branch):
            return False
        wider = Options(now.commands)
        lost = set(before.commands) - set(now.commands)
        return all(any(_broken(wider, command) for command in command_lines.as_run(written)) for written in lost)

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        for written in _options(rule).commands:
            if operator := operator_in(written):
                remedy = "Name only one of its programs."
                yield Doubt(f"FORBID_COMMAND matches one command, and this has {operator}", remedy)
            yield from command_lines.dead_words(written)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        for written in _options(rule).commands:
            if "*" in words_of(written) and not rule.bad_examples:
                message = f"the lone `*` in `{written}` matches only a star that is typed, and not any word"
                yield Doubt(message, "Leave it out to match any words. If a typed star is meant, give a bad example.")

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example is tried in no repository, so `on_branch` is left aside, as the scope is."""
        return any(_broken(_options(rule), command) for command in command_lines.commands_in(example))


KIND = ForbidCommand()
