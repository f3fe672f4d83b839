"""REQUIRE_COMMAND: a command that must have succeeded since the agent last changed a file in scope."""

import posixpath
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from mneme.commands import matching, whole_runs
from mneme.commands.invocation import Words
from mneme.commands.spellings import script_of
from mneme.commands.wrappers import Sort
from mneme.ecosystems.npm import members_chosen_by
from mneme.model import UNKNOWN, Command, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import placeholders
from mneme.rules.kind import Doubt, OwnExamples, Run, RunKind
from mneme.rules.work import command_lines, due
from mneme.rules.work.command_lines import Written, check_quotes, commands_in, operator_in, spellings_of, words_of
from mneme.workspace.tree import Tree

_CHOOSING_MEMBERS = ("--filter", "--workspace")


class Options(NamedTuple):
    allows_partial: bool = False


def _options(rule: Rule) -> Options:
    options: Options = rule.options or Options()
    return options


def _wanted(rule: Rule) -> Written:
    return command_lines.parsed(rule.value, guesses=False)


def for_file(rule: Rule, path: str) -> Rule:
    """The rule as it holds for one changed file, with `{dir}`, `{name}` and `{stem}` filled in."""
    if not placeholders.are_in(rule.value):
        return rule
    words = [placeholders.filled(word, path) for word in shlex.split(rule.value)]
    return rule._replace(value=shlex.join(words))


def _matching_words(wanted: Written, command: Command) -> tuple[Words, Words] | None:
    """The command's words and the rule's, in spellings in which the one is an instance of the other.

    A runner makes no difference on either side, but a container or a machine that the rule names does.
    """
    places = [wrapper for wrapper in wanted.wrappers if wrapper.sort is Sort.REMOTE]
    if not all(command_lines.is_started_by(place, command) for place in places):
        return None
    for sought in filter(None, (script_of(wanted.inner), wanted.inner, whole_runs.without_its_default(wanted.inner))):
        for given in spellings_of(command):
            if matching.is_instance(given, sought):
                return given, sought
    return None


def _folders(wanted: Written, command: Command, tree: Tree) -> tuple[str, ...]:
    """Where the rule itself names a folder or a member of a workspace, a run there counts for all its scope."""
    members = members_chosen_by(command, tree)
    if command.cwd is None and not members:
        return ("",)
    ran_in = members or [command.cwd or ""]
    folder = posixpath.normpath(posixpath.join("", *wanted.folders))
    as_written = Command(wanted.words, "" if folder == "." else folder)
    named = members_chosen_by(as_written, tree) or [as_written.cwd or ""]
    if named != [""]:
        return ("",) if set(named) <= set(ran_in) else ()
    return tuple(folder for folder in ran_in if folder != UNKNOWN)


class RequireCommand(RunKind, OwnExamples):
    fields = ("partial", "before")

    def read(self, fields: Fields) -> tuple[str, Options]:
        written = fields.text("value")
        check_quotes(fields, "value", written)
        operator = operator_in(written)
        if operator is not None:
            remedy = "Write one rule for each command, or put them in a script and name that."
            raise fields.error("value", f"REQUIRE_COMMAND takes one command, and this has {operator}", remedy)
        if not words_of(written):
            raise fields.error("value", "the command names no program", "Write the command as you would type it.")
        return written, Options(fields.choice("partial", ("forbid", "allow")) == "allow")

    def describe(self, rule: Rule) -> str:
        when = due.described(rule, "before you commit or finish")
        return (
            f"{when}, run `{rule.value}`{placeholders.explained(rule.value)} "
            "and see it succeed, after your last change to a file"
        )

    def run_of(self, rule: Rule, command: Command, tree: Tree) -> Run | None:
        wanted = _wanted(rule)
        matched = _matching_words(wanted, command)
        if matched is None:
            return None
        given, sought = matched
        if idle := whole_runs.idle_part(given, sought):
            return Run((), f"with `{idle}` it checks nothing")
        if _options(rule).allows_partial:
            return Run()
        variables = [each for each in command.environment if each not in wanted.environment]
        ignored = _CHOOSING_MEMBERS if members_chosen_by(command, tree) else ()
        parts = [part for part in whole_runs.narrowing_parts(given, sought, variables) if part not in ignored]
        if parts:
            return Run((), f"`{parts[0].replace(UNKNOWN, '...')}` narrows it to a part")
        folders = _folders(wanted, command, tree)
        return Run(folders, "" if folders else "it runs in another folder")

    def for_file(self, rule: Rule, path: str) -> Rule:
        return for_file(rule, path)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        """More words may well narrow a check, as with `pytest tests/one.py`, so only another spelling is as strict."""
        now, before = _wanted(new), _wanted(old)
        if now.folders != before.folders or _options(new).allows_partial > _options(old).allows_partial:
            return False
        return matching.is_instance(now.inner, before.inner) and matching.is_instance(before.inner, now.inner)

    def doubts(self, rule: Rule) -> Iterator[Doubt]:
        return command_lines.dead_words(for_file(rule, "example").value)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """A bad example is a command line after which the rule is still owed."""
        rule = for_file(rule, "example")
        runs = [self.run_of(rule, command, tree) for command in commands_in(example) if command.decides_status]
        return not any(run and not run.flaw for run in runs)


KIND = RequireCommand()
