"""Other words for the same run of a program."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Sequence

from mneme.commands.invocation import Words, options_of, program_of, subcommands_of
from mneme.commands.options import Option, definitions, is_option, split_word
from mneme.commands.programs import usual_name
from mneme.commands.wrappers import started_by

ASSIGNMENT = re.compile(r"[A-Za-z_][\w*]*=")  # In a rule, the name may have a wildcard.
# How the operand of `run` names a program that is fetched.
_RUNNING_A_PACKAGE = {
    "go": r"[\w.-]+\.\w+/(?:[\w.-]+/)*?([\w.-]+?)(?:/v\d+)?(?:@.+)?",
    "deno": r"(?:npm|jsr):(?:@[\w.-]+/)?([\w.-]+)(?:@.+)?",
    "nix": r".*#([\w.-]+)",
}
# For each interpreter, its options that take a value, and those with which it runs no file.
_INTERPRETERS = {
    "python": ("-W= -X=", "-c -m"),
    "node": ("-r|--require= --import=", "-e -p -c --eval --print --check"),
    "ruby": ("-I= -r=", "-e -c"),
    "php": ("-d=", "-r -l"),
    **dict.fromkeys(("bash", "sh", "dash", "zsh", "ksh"), ("-o=", "-c -n -s")),
}


def as_command(words: Sequence[str]) -> Words:
    """The words without leading variables, and with the program's bare name: `jest` for `bin/jest` or `jest@29`."""
    start = 0
    while start < len(words) and ASSIGNMENT.match(words[start]):
        start += 1
    if start == len(words):
        return ()
    name = re.split(r"(?<=.)(?:@|==)", posixpath.basename(words[start]))[0]
    return (name, *words[start + 1 :])


def other_spellings(words: Words) -> Iterator[Words]:
    """Those that follow from the words alone."""
    name = usual_name(words[0])
    if script := script_of(words):
        yield script
    if name in _RUNNING_A_PACKAGE and words[1:2] == ("run",):
        yield from _package_run_by(name, words[2:])
    elif name == "artisan":
        yield ("php", *words)
    elif name in ("docker-compose", "podman-compose"):
        yield (*name.split("-"), *words[1:])
    elif name in ("mvnw", "gradlew"):
        yield (name.removesuffix("w"), *words[1:])
    elif name == "vitest" and "--run" in words and "run" not in words:
        yield (words[0], "run", *words[1:])
    elif name == "rake" and any(":" in word for word in words):
        yield ("rails", *words[1:])
    elif name == "yarn" and words[1:2] == ("workspace",):
        yield (words[0], *words[3:])
    elif name in ("terraform", "tofu") and "apply" in words and "-destroy" in words:
        yield tuple("destroy" if word == "apply" else word for word in words)


def _package_run_by(runner: str, words: Words) -> Iterator[Words]:
    for position, word in enumerate(words):
        if package := re.fullmatch(_RUNNING_A_PACKAGE[runner], word):
            yield (package[1], *(argument for argument in words[position + 1 :] if argument != "--"))
            return


def script_of(words: Words) -> Words:
    """The script and its arguments, for a command such as `python manage.py migrate`. Otherwise nothing."""
    if usual_name(words[0]) not in _INTERPRETERS:
        return ()
    with_values, runs_no_file = _INTERPRETERS[usual_name(words[0])]
    known = definitions(with_values)
    position = 1
    while position < len(words) and is_option(words[position]):
        options = split_word(words[position], known, has_clusters=True)
        if any(option.name in runs_no_file.split() for option in options):
            return ()
        position += 2 if options[-1].value is None and options[-1].name in known else 1
    return as_command(words[position:])


def without_folder_option(words: Words) -> tuple[Words, list[str]]:
    """`make -C web test` is `make test` in `web`. Each folder is from the one before it."""
    program = program_of(words)
    if not program.folder_option and not program.project_option:
        return words, []
    started = started_by(words)
    own = words[: len(words) - len(started.words)] if started else words
    kept: list[str] = []
    folders = []
    for group, options in _grouped(own):
        name, value = options[-1] if options else ("", None)
        if value is not None and name == program.folder_option:
            folders.append(value)
        elif value is not None and name == program.project_option and not started:
            folders.append(posixpath.dirname(value) if value.endswith((".toml", ".xml")) else value)
        else:
            kept += group
            continue
        kept += [option.name for option in options[:-1]]
    return (*kept, *words[len(own) :]), folders


def _grouped(words: Words) -> Iterator[tuple[Words, list[Option]]]:
    """Each word, together with its value if it takes the next, and the options in it. The last has its usual name."""
    name, program = usual_name(words[0]), program_of(words)
    known = options_of(name)
    awaits_subcommand = program.has_subcommands
    yield words[:1], []
    remaining = deque(words[1:])
    while remaining and remaining[0] != "--":
        word = remaining.popleft()
        if not is_option(word):
            if awaits_subcommand:
                known = options_of(name, tuple(subcommands_of(name).get(word, word).split()))
            awaits_subcommand = False
            yield (word,), []
            continue
        *clustered, (spelling, value) = split_word(word, known, program.has_clusters)
        definition = known.get(spelling)
        if definition is None or not definition.needs_value:
            yield (word,), []
        elif value is None and remaining:
            value = remaining.popleft()
            yield (word, value), [*clustered, Option(definition.names[0], value)]
        else:
            yield (word,), [*clustered, Option(definition.names[0], value)]
    yield tuple(remaining), []
