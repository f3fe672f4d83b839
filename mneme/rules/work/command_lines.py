"""A command as a rule writes it, and whether one that is run is that command."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mneme import limits
from mneme.commands import matching
from mneme.commands.invocation import Words, program_of, readings
from mneme.commands.programs import PROGRAMS, usual_name
from mneme.commands.spellings import ASSIGNMENT, as_command, script_of, without_folder_option
from mneme.commands.wrappers import Sort, Started, started_by
from mneme.model import Command
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt
from mneme.workspace.platforms import native

_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<", "2>&1")
_PLACEHOLDER = re.compile(r"<[\w -]+>|^\[[-\w .]+\]$|^(?:\.\.\.|…)$|^\{\w+\}$|\$\{?(?!HOME\b)[A-Za-z_]\w*\}?")
_CHOICE = re.compile(r"[^\s|]+\|[^\s|]+|\{[^{}\s]*,[^{}]*\}|\S+,(?= )")
# A wrapper's options that only say whether there is a terminal, tidy up, or answer a question.
_INCIDENTAL = {(name, None) for name in ("-i", "-t", "-T", "--interactive", "--tty", "--rm", "-y", "--yes")}
_HOME = re.compile(r"^(~|\$HOME|\$\{HOME\})(?=/|$)")


class Written(NamedTuple):
    """`CI=1 uv run pytest -q` has a variable, a wrapper and the command proper."""

    environment: Words
    words: Words  # All but the variables.
    wrappers: tuple[Started, ...]
    inner: Words  # The command that the last wrapper starts, or else `words`.
    folders: tuple[str, ...]  # Those that its options name, as `make -C web` does. `inner` is without those options.


@lru_cache(maxsize=8192)
def parsed(written: str, guesses: bool = True) -> Written:
    """It is a guess that `yarn jest` starts jest."""
    typed = [_HOME.sub(lambda _: native.expanduser("~"), word) for word in shlex.split(written)]
    words = as_command(typed)
    wrappers: list[Started] = []
    inner, folders = without_folder_option(words) if words else ((), [])
    while inner and len(wrappers) < limits.COMMAND_DEPTH:
        started = started_by(inner)
        if started is None or not as_command(started.words) or (started.sort is Sort.GUESS and not guesses):
            break
        if guesses and "@" in started.words[0][1:]:  # It is about one version, which only the wrapper's words show.
            break
        wrappers.append(started)
        inner, further_folders = without_folder_option(as_command(started.words))
        folders += further_folders
    return Written(tuple(typed[: len(typed) - len(words)]), words, tuple(wrappers), inner, tuple(folders))


def words_of(written: str) -> Words:
    return parsed(written).words


def spellings_of(command: Command) -> tuple[Words, ...]:
    return (as_command(command.words) or command.words, *command.spellings)


def is_named(written: str, command: Command) -> bool:
    """Whether a command is the written one, in any usual spelling. It may have more options and operands."""
    wanted = parsed(written)
    if not wanted.words or not all(_is_set(assignment, command) for assignment in wanted.environment):
        return False
    if is_spelt(wanted.words, command):
        return True
    if wanted.folders and not f"/{command.cwd}".endswith("/" + native.normpath("/".join(wanted.folders))):
        return False
    is_wrapped = all(is_started_by(wrapper, command) for wrapper in wanted.wrappers)
    return wanted.inner != wanted.words and is_wrapped and is_spelt(wanted.inner, command)


def is_spelt(wanted: Words, command: Command) -> bool:
    given = [words for words in spellings_of(command) if not matching.asks_for_help(words)]
    return any(
        matching.is_instance(words, sought) for sought in (wanted, script_of(wanted)) if sought for words in given
    )


def is_started_by(wanted: Started, command: Command) -> bool:
    """Whether one of the command's wrappers is this one, with at least its options and operands."""
    for given in filter(None, map(started_by, command.started_by)):
        has_operands = all(any(matching.fits(word, own) for word in given.operands) for own in wanted.operands)
        if given.wrapper == wanted.wrapper and has_operands and set(wanted.options) - _INCIDENTAL <= set(given.options):
            return True
    return False


def _is_set(assignment: str, command: Command) -> bool:
    """Make and rake take variables among their operands too."""
    given = [*command.environment, *filter(ASSIGNMENT.match, command.words)]
    return any(matching.fits(each, assignment) for each in given)


def as_run(written: str) -> list[Command]:
    """The written command and the one that it starts, as if they were run, to compare one rule with another."""
    wanted = parsed(written)
    outer = Command(wanted.words, None, environment=wanted.environment)
    return [outer, outer._replace(words=wanted.inner, started_by=(wanted.words,))] if wanted.words else []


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


def dead_words(written: str) -> Iterator[Doubt]:
    """Words that no command will have as they are written."""
    words = words_of(written)
    if re.fullmatch(r"\w+\(.*\)", written):
        yield Doubt(f"`{written}` is in the syntax of a host's settings", "Write only the command, as it is typed.")
        return
    for word in words:
        if placeholder := _PLACEHOLDER.search(word):
            remedy = "Leave it out, since a command may have more words than the rule. `*` inside a word is a wildcard."
            yield Doubt(f"`{placeholder[0]}` is compared as it is written, and stands for nothing", remedy)
    has_quotes = "'" in written or '"' in written
    if not has_quotes and (choice := _CHOICE.search(written)):
        yield Doubt(f"`{choice[0]}` is compared as it is written, and is no choice", "Give a list, as in [npm, yarn].")
    if words and words[-1].endswith(":*") and _has_no_tasks(words):
        remedy = "Leave it out, since a command may have more words than the rule."
        yield Doubt(f"`{words[-1]}` matches only a word that has this colon", remedy)


def _has_no_tasks(words: Words) -> bool:
    """Whether a colon cannot be part of the last word, as it can in `rails db:*` and `npm run test:*`."""
    if len(words) == 1 or words[-1].startswith("-"):
        return True
    is_listed = usual_name(words[0]) in PROGRAMS
    return is_listed and program_of(words).has_subcommands and readings(words)[0].subcommand[:1] != ("run",)


def commands_in(example: str) -> tuple[Command, ...]:
    """The commands of an example, which is tried in no particular folder."""
    from mneme.predict.shell import predict_command

    return predict_command(example, None, native.expanduser("~")).commands
