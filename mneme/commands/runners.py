"""Programs that start the command that follows them, such as `npx` and `bundle exec`."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache

from mneme import limits
from mneme.commands.invocation import program_of, subcommands_of
from mneme.commands.options import Definitions, definitions, is_option, split_word
from mneme.commands.programs import usual_name

Words = tuple[str, ...]

_UV_OPTIONS = "--from= -w|--with= --with-requirements= --with-editable= --only-group= -p|--python="
# The words that make a program a runner, and which of that runner's own options take a value.
_RUNNERS = {
    "npx": "-p|--package=",
    "pnpx": "--package=",
    "bunx": "-p|--package=",
    "npm exec": "--package=",
    "npm x": "--package=",
    "pnpm exec": "",
    "pnpm dlx": "--package=",
    "yarn exec": "",
    "yarn dlx": "-p|--package=",
    "bun x": "-p|--package=",
    "corepack": "",
    "cross-env": "",
    "uv run": _UV_OPTIONS,
    "uv tool run": _UV_OPTIONS,
    "uvx": _UV_OPTIONS,
    "pipx run": "--spec= --python=",
    "poetry run": "",
    "pdm run": "-p|--project=",
    "pipenv run": "",
    "hatch run": "",
    "rye run": "",
    "pixi run": "-e|--environment=",
    "conda run": "-n|--name= -p|--prefix= --cwd=",
    "coverage run": "--source= --rcfile= --include= --omit=",
    "bundle exec": "",
    "composer exec": "",
    "go tool": "",
    "xvfb-run": "-s|--server-args= -n|--server-num=",
    "doas": "-u=",
    "watch": "-n|--interval=",
}
_RUNNER_PROGRAMS = {words.split()[0] for words in _RUNNERS}
# What an interpreter runs is a module or a script, unless it has one of these options.
_INTERPRETERS = {
    "python": ("-W= -X=", "-c"),
    "node": ("-r|--require= --import=", "-e -p -c --eval --print --check"),
    "ruby": ("-I= -r=", "-e -c"),
    "php": ("-d=", "-r -l"),
    "bash": ("-o=", "-c -n -s"),
    "sh": ("-o=", "-c -n -s"),
    "zsh": ("-o=", "-c -n -s"),
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


@lru_cache(maxsize=16)  # Each rule asks about the same command in turn.
def layers(words: Words, guesses: bool = True) -> tuple[Words, ...]:
    """The command, then the one that it starts, and so on. It is a guess that `yarn jest` starts jest."""
    found: list[Words] = []
    layer = as_command(words)
    while layer and len(found) < limits.COMMAND_DEPTH:
        found.append(layer)
        layer = as_command(_started_by(layer, guesses))
    return tuple(found)


def as_command(words: Sequence[str]) -> Words:
    """The words without leading variables, and with the program's bare name: `jest` for `bin/jest` or `jest@29`."""
    start = 0
    while start < len(words) and _ASSIGNMENT.match(words[start]):
        start += 1
    if start == len(words):
        return ()
    name = posixpath.basename(words[start]).partition("@")[0]
    return (name, *words[start + 1 :])


def script_of(words: Words) -> Words:
    """The script and its arguments, for a command such as `python manage.py migrate`. Otherwise nothing."""
    if usual_name(words[0]) not in _INTERPRETERS or len(words) < 2 or is_option(words[1]):
        return ()
    return as_command(words[1:])


def _started_by(words: Words, guesses: bool) -> Words:
    name = usual_name(words[0])
    if name == "python" and len(words) > 1 and re.fullmatch(r"-m.+", words[1]):
        return (words[1].removeprefix("-m"), *words[2:])
    if name in _INTERPRETERS:
        with_values, runs_no_file = _INTERPRETERS[name]
        options, rest = _past_options(words[1:], definitions(with_values))
        return () if options.intersection(runs_no_file.split()) else rest
    if name == "docker-compose":
        return ("docker", "compose", *words[1:])
    if name not in _RUNNER_PROGRAMS:
        return ()

    program = program_of(words)
    runner, rest = name, words[1:]
    while runner not in _RUNNERS:
        _, rest = _past_options(rest, definitions(program.options))
        if not rest or not any(f"{known} ".startswith(f"{runner} {rest[0]} ") for known in _RUNNERS):
            return _started_by_shortcut(words, rest) if guesses else ()
        runner, rest = f"{runner} {rest[0]}", rest[1:]
    return _past_options(rest, definitions(f"{program.options} {_RUNNERS[runner]}"))[1]


def _started_by_shortcut(words: Words, rest: Words) -> Words:
    """`yarn jest` starts jest, and `yarn workspace web test` is `yarn test` in another folder."""
    if not rest or "*" not in program_of(words).script_shortcuts.split():
        return ()
    if rest[0] == "workspace":
        return (words[0], *rest[2:])
    return () if rest[0] in subcommands_of(usual_name(words[0])) else rest


def _past_options(words: Words, known: Definitions) -> tuple[set[str], Words]:
    """The names of the options at the start, and the words after them."""
    names = set()
    position = 0
    while position < len(words) and is_option(words[position]):
        options = split_word(words[position], known, has_clusters=True)
        names |= {option.name for option in options}
        last = options[-1]
        position += 1
        if last.value is None and last.name in known and known[last.name].needs_value:
            position += 1
    if words[position : position + 1] == ("--",):
        position += 1
    return names, words[position:]
