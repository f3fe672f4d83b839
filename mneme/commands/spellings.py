"""Other words for the same run of a program."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mneme.commands.invocation import Words, options_of, program_of, subcommands_of
from mneme.commands.options import definitions, is_option, split_word
from mneme.commands.programs import usual_name
from mneme.commands.wrappers import started_by

ASSIGNMENT = re.compile(r"[A-Za-z_][\w*]*=")  # In a rule, the name may have a wildcard.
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
    if name == "artisan":
        yield ("php", *words)
    elif name in ("docker-compose", "podman-compose"):
        yield (*name.split("-"), *words[1:])
    elif name == "rake" and any(":" in word for word in words):
        yield ("rails", *words[1:])
    elif name == "yarn" and words[1:2] == ("workspace",):
        yield (words[0], *words[3:])
    elif name in ("terraform", "tofu") and "apply" in words and "-destroy" in words:
        yield tuple("destroy" if word == "apply" else word for word in words)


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
    if not program.folder_option:
        return words, []
    name = usual_name(words[0])
    known = options_of(name)
    started = started_by(words)
    end = len(words) - len(started.words) if started else len(words)
    kept, folders = [words[0]], []
    position = 1
    while position < end and words[position] != "--":
        word = words[position]
        if not is_option(word):
            if program.has_subcommands:
                known = options_of(name, tuple(subcommands_of(name).get(word, word).split()))
            kept.append(word)
            position += 1
            continue
        *clustered, (spelling, value) = split_word(word, known, program.has_clusters)
        needs_value = spelling in known and known[spelling].needs_value
        taken = words[position : position + 2] if needs_value and value is None else (word,)
        folder = taken[1] if len(taken) == 2 else value
        if folder is not None and needs_value and program.folder_option in known[spelling].names:
            folders.append(folder)
            kept += [option.name for option in clustered]
        else:
            kept += taken
        position += len(taken)
    return (*kept, *words[position:]), folders
