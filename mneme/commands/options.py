"""Telling a command's options from its operands."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

_LONGEST_GUESSED_CLUSTER = 3


class Option(NamedTuple):
    name: str
    value: str | None = None


class Definition(NamedTuple):
    """What one spelling of an option means."""

    names: tuple[str, ...]
    needs_value: bool = False
    may_have_value: bool = False


Definitions = Mapping[str, Definition]


@cache
def definitions(written: str) -> Definitions:
    """Read the notation of the table of programs. A later entry replaces an earlier one."""
    by_spelling = {}
    for entry in written.split():
        *other_spellings, meaning = entry.rstrip("=?").split("|")
        names = tuple(meaning.split("+"))
        definition = Definition(names, needs_value=entry.endswith("="), may_have_value=entry.endswith(("=", "?")))
        for spelling in other_spellings if len(names) > 1 else [*other_spellings, meaning]:
            by_spelling[spelling] = definition
    return by_spelling


def is_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def in_full(name: str, known: Definitions) -> str:
    """The one known option that a long name is the start of, or else the name as it is."""
    if name in known or not name.startswith("--"):
        return name
    longer = [spelling for spelling in known if spelling.startswith(name)]
    return longer[0] if len(longer) == 1 else name


def split_word(word: str, known: Definitions, has_clusters: bool | None) -> list[Option]:
    """The options in one word, as they are spelt. `has_clusters` is None for a program that is not in the table."""
    name, equals, value = word.partition("=")
    if has_clusters is None:
        has_clusters = re.fullmatch(rf"-[A-Za-z]{{1,{_LONGEST_GUESSED_CLUSTER}}}\d*", word) is not None
    if word.startswith("--") or len(name) == 2:
        return [Option(name, value if equals else None)]
    if not has_clusters:
        return [Option("-" + name, value if equals else None)]
    options: list[Option] = []
    for position, letter in enumerate(word[1:], start=1):
        rest = word[position + 1 :]
        definition = known.get("-" + letter)
        takes_rest = rest.isdigit() if definition is None else definition.may_have_value
        if rest and (takes_rest or rest.startswith("=")):
            return [*options, Option("-" + letter, rest.removeprefix("="))]
        options.append(Option("-" + letter))
    return options
