"""Whether a command is the one that a rule names."""

import re
from collections.abc import Iterable

from mneme.commands.invocation import Invocation, program_of, readings
from mneme.commands.options import Option
from mneme.commands.programs import PROGRAMS, usual_name
from mneme.commands.runners import Words

_CHECKS_NOTHING = ("--help", "--version", "--dry-run", "--dryrun")


def is_instance(command: Words, wanted: Words) -> bool:
    """Whether a command has the program, subcommand, options and operands of `wanted`. It may have more."""
    if not _is_same_program(command[0], wanted[0]):
        return False
    default = program_of(command).default_subcommand
    if default and not readings(command)[0].subcommand and not has_option(command, ("--version", "-v")):
        command = (command[0], default, *command[1:])
    given_readings = readings(command)
    return any(_covers(given, sought) for sought in readings(wanted) for given in given_readings)


def has_option(command: Words, names: Iterable[str]) -> bool:
    """Whether a command has one of these options. They are given in the spelling that is compared."""
    return not {option.name for option in readings(command)[0].options}.isdisjoint(names)


def asks_for_help(command: Words) -> bool:
    """A last `-h` has no value, so it is not the host that it is in `psql -h db`."""
    is_unlisted = usual_name(command[0]) not in PROGRAMS
    return has_option(command, ("--help",)) or (is_unlisted and command[-1] == "-h")


def checks_nothing(command: Words, wanted: Words) -> bool:
    """Whether a command has an option such as `--dry-run`, which `wanted` has not."""
    names = (
        *_CHECKS_NOTHING,
        *program_of(command).checks_nothing.split(),
    )
    unwanted = [name for name in names if not has_option(wanted, (name,))]
    # After `--` it goes to the program that does the work, as in `npm test -- --help`.
    is_passed_on = not set(unwanted).isdisjoint(readings(command)[0].operands)
    return is_passed_on or has_option(command, unwanted) or (asks_for_help(command) and not asks_for_help(wanted))


def _is_same_program(given: str, wanted: str) -> bool:
    if usual_name(given) != usual_name(wanted):
        return False
    names_one_version = re.search(r"\.\d+$", wanted) is not None
    return given == wanted or not names_one_version


def _covers(given: Invocation, sought: Invocation) -> bool:
    if sought.subcommand and sought.subcommand != given.subcommand:
        return False
    if sought.has_separator and not sought.operands and not given.has_separator:
        return False
    return _has_operands(given, sought) and all(_has(given, option) for option in sought.options)


def _has_operands(given: Invocation, sought: Invocation) -> bool:
    if given.operands_are_a_list:
        return set(sought.operands) <= set(given.operands)
    # What follows `--` may be the options of another program, as in `npm test -- --watch`.
    passed_on = {word for word in sought.operands if word.startswith("-")}
    in_order = [word for word in sought.operands if word not in passed_on]
    given_in_order = [word for word in given.operands if not word.startswith("-")]
    return passed_on <= set(given.operands) and given_in_order[: len(in_order)] == in_order


def _has(given: Invocation, sought: Option) -> bool:
    if sought.value is not None:
        return sought in given.options
    return any(option.name == sought.name and option.value != "false" for option in given.options)
