"""Whether a run of a checker does all that the command in a rule would do."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mneme.commands import matching
from mneme.commands.invocation import Invocation, Words, options_of, program_of, readings, subcommands_of
from mneme.commands.options import Option, is_option
from mneme.commands.programs import usual_name
from mneme.commands.spellings import ASSIGNMENT

_CHECKS_NOTHING = ("--help", "--version", "--dry-run", "--dryrun")
# What test runners and linters commonly call the options that pick a part. Letter case and dashes are left out.
_PICKS_A_PART = re.compile(
    r"filter.*|f?grep.*|only.*|.*changed.*|since|affected|shard|tests?|spec|testsuite|group|match|deselect|select"
    r"|test(name|path).*|(exclude|skip).*|ignore|ignorepattern|findrelatedtests|related|tag|staged|(rerun|last)?failed|stale"
)
_PICKS_A_PART_WHEN_PASSED_ON = ("-t", "-k", "-g", "-m", "-o")
# An option that is not in the table is taken to have a value only if it is called like this.
_HAS_A_VALUE = re.compile(
    r"-[DWA]|--(?i:.*(config|rcfile|out|output|report|reporters?|format|formatter|xml|file|dir|log|level|timeout|workers"
    r"|jobs|threads|seed|colou?r|env|environment|mode|pool|settings|version|provider|cov|project|parallel).*)"
)
_VARIABLE_THAT_PICKS = re.compile(r"(?i)\w*(tests?|spec|skip|only|filter|args|pkgs?|packages?|files?|run|k|pattern)=.+")
_ENVIRONMENT_THAT_PICKS = re.compile(r"(TESTS?|SPEC|SKIP|TOXENV)=.+|PYTEST_ADDOPTS=(.* )?(-[km]|--lf|--deselect).*")


def idle_part(command: Words, wanted: Words) -> str | None:
    """An option such as `--dry-run`, with which the command checks nothing, unless `wanted` has it too."""
    operands = readings(command)[0].operands  # After `--` it goes to the program that does the work.
    for name in (*_CHECKS_NOTHING, *program_of(command).checks_nothing.split()):
        if (name in operands or matching.has_option(command, [name])) and not matching.has_option(wanted, [name]):
            return name
    return "-h" if matching.asks_for_help(command) and not matching.asks_for_help(wanted) else None


def without_its_default(wanted: Words) -> Words:
    """`ruff check` for `ruff check .`, since that is what it checks anyway. Otherwise nothing."""
    looks_here = usual_name(wanted[0]) in ("ruff", "pytest", "eslint", "flake8", "biome", "oxlint", "rubocop")
    return tuple(word for word in wanted if word != ".") if looks_here and "." in wanted else ()


def narrowing_parts(command: Words, wanted: Words, environment: Sequence[str] = ()) -> list[str]:
    """The options, operands and variables with which the command checks less than `wanted`, whose instance it is."""
    given, sought = readings(command)[0], readings(wanted)[0]
    variables = [each for each in environment if _ENVIRONMENT_THAT_PICKS.fullmatch(each)]
    return [*_picking_options(command, given, sought), *_further_operands(command, given, sought), *variables]


def _picking_options(command: Words, given: Invocation, sought: Invocation) -> Iterator[str]:
    own = program_of(command).checks_part.split()
    passed_on = [
        Option(word.partition("=")[0]) for word in given.operands if is_option(word) and word not in sought.operands
    ]
    for option in (*sorted(given.options - sought.options, key=str), *passed_on):
        goes_on = option in passed_on or given.subcommand == ("run",)
        is_common = _PICKS_A_PART.fullmatch(option.name.replace("-", "").lower())
        if option.name in own or is_common or (goes_on and option.name in _PICKS_A_PART_WHEN_PASSED_ON):
            yield option.name


def _further_operands(command: Words, given: Invocation, sought: Invocation) -> Iterator[str]:
    name = usual_name(command[0])
    operands = list(given.operands)
    if not sought.subcommand and " ".join(given.subcommand) not in subcommands_of(name):
        operands += given.subcommand
    for pattern in sought.operands:
        operands = [word for word in operands if not matching.fits(word, pattern)]
    # Further tasks or folders add to those that the rule names. The words after a recipe of `just` are its arguments.
    adds_to_a_list = given.operands_are_a_list and set(sought.operands) - {"."} and name != "just"
    for word in operands:
        if ASSIGNMENT.match(word):
            is_further = bool(_VARIABLE_THAT_PICKS.fullmatch(word))
        else:
            is_further = not adds_to_a_list and not is_option(word) and not _means_everything(word)
        if is_further and not _is_a_value(word, command, given):
            yield word


def _means_everything(operand: str) -> bool:
    return operand in (".", "...", "run")  # As in `./...` and `npm test -- run`.


def _is_a_value(operand: str, command: Words, given: Invocation) -> bool:
    before = next((before for before, word in pairwise(command) if operand in (word, posixpath.normpath(word))), "")
    if not is_option(before) or "=" in before:
        return False
    if re.fullmatch(r"\d+%?|auto|true|false", operand):
        return True
    is_known = before in options_of(usual_name(command[0]), given.subcommand)
    return not is_known and _HAS_A_VALUE.fullmatch(before) is not None
