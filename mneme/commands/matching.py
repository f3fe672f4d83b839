"""Whether a command is the one that a rule names. A `*` inside one of the rule's words is a wildcard."""

import re
from collections.abc import Iterable

from mneme.commands.invocation import Invocation, Words, program_of, readings
from mneme.commands.options import Option
from mneme.commands.programs import PROGRAMS, usual_name


def is_instance(command: Words, wanted: Words) -> bool:
    """Whether a command has the program, subcommand, options and operands of `wanted`. It may have more."""
    if not _is_same_program(command[0], wanted[0]):
        return False
    given_readings = [_with_default(reading, command) for reading in readings(command)]
    if wanted[-1] == "--":  # Then the rule is about the separator itself.
        given_readings = [given for given in given_readings if given.has_separator]
    return any(_covers(given, sought) for sought in readings(wanted) for given in given_readings)


def has_option(command: Words, names: Iterable[str]) -> bool:
    """Whether a command has one of these options. They are given in the spelling that is compared."""
    return not {option.name for option in readings(command)[0].options}.isdisjoint(names)


def asks_for_help(command: Words) -> bool:
    """A last `-h` has no value, so it is not the host that it is in `psql -h db`."""
    is_unlisted = usual_name(command[0]) not in PROGRAMS
    return has_option(command, ("--help",)) or (is_unlisted and command[-1] == "-h")


def fits(word: str, pattern: str) -> bool:
    """A star that stands alone is only itself."""
    if "*" not in pattern or pattern == "*":
        return word == pattern
    first, *middle, last = pattern.split("*")
    if not word.startswith(first):
        return False
    rest = word.removeprefix(first)
    for part in filter(None, middle):
        _, found, rest = rest.partition(part)
        if not found:
            return False
    return rest.endswith(last)


def _is_same_program(given: str, wanted: str) -> bool:
    if fits(given, wanted):
        return True
    names_one_version = re.search(r"\.\d+$", wanted) is not None
    return usual_name(given) == usual_name(wanted) and not names_one_version


def _with_default(given: Invocation, command: Words) -> Invocation:
    """`yarn` is `yarn install`, and `git stash` is `git stash push`."""
    default = program_of(command).defaults.get(" ".join(given.subcommand))
    has_another_word = given.operands and not given.has_separator
    if default is None or has_another_word or has_option(command, ("--version", "-v")):
        return given
    return given._replace(subcommand=tuple(default.split()))


def _covers(given: Invocation, sought: Invocation) -> bool:
    if not _starts_with(given.subcommand, sought.subcommand):
        return False
    if sought.subcommand:
        given = given._replace(operands=(*given.subcommand[len(sought.subcommand) :], *given.operands))
    return _has_operands(given, sought) and all(_has(given, option) for option in sought.options)


def _has_operands(given: Invocation, sought: Invocation) -> bool:
    # What follows `--` may be the options of another program, as in `npm test -- --watch`.
    anywhere = [word for word in sought.operands if given.operands_are_a_list or word.startswith("-")]
    in_order = [word for word in sought.operands if word not in anywhere]
    given_in_order = [word for word in given.operands if not word.startswith("-")]
    has_the_others = all(any(fits(word, pattern) for word in given.operands) for pattern in anywhere)
    return has_the_others and _starts_with(tuple(given_in_order), tuple(in_order))


def _starts_with(words: Words, patterns: Words) -> bool:
    return len(words) >= len(patterns) and all(map(fits, words, patterns))


def _has(given: Invocation, sought: Option) -> bool:
    values = [option.value for option in given.options if fits(option.name, sought.name)]
    if sought.value is None:
        return any(value != "false" for value in values)
    return any(value is not None and (sought.value == "*" or fits(value, sought.value)) for value in values)
