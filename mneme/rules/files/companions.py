"""What REQUIRE_FILE and REQUIRE_CHANGE have in common: a value that names a companion for each file in scope."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator
from functools import lru_cache

from mneme.errors import MnemeError
from mneme.model import FileChange, Rule
from mneme.rules.fields import Fields
from mneme.rules.files import placeholders
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_FROM_THE_FOLDER = re.compile(r"\{dir\}(/\.\.)*")


def read_value(fields: Fields) -> str:
    value = fields.text("value")
    placeholders.check_names(fields, "value", value)
    try:
        globs.validate(_FROM_THE_FOLDER.sub("{dir}", value))
    except MnemeError as error:
        raise fields.error("value", error.message, error.remedy) from error
    return value


def wanted_for(rule: Rule, path: str) -> list[str]:
    """The paths or globs of a file's companion. Any one of them will do."""
    return [posixpath.normpath(placeholders.filled(glob, path)) for glob in globs.alternatives(rule.value)]


def shown_for(rule: Rule, path: str) -> str:
    return " or ".join(f"a file matching {glob}" if "*" in glob else glob for glob in wanted_for(rule, path))


def the_only_one(rule: Rule) -> list[str]:
    """The companion, if the value names one file. A glob may rightly be left empty, as by a release."""
    return [] if set(rule.value) & set("*{") else [rule.value]


def needs_one(rule: Rule, path: str) -> bool:
    """A companion needs none of its own, although a test may well lie in the same scope as its subject."""
    return globs.in_scope(rule, path) and not could_be_one(rule, path)


def could_be_one(rule: Rule, path: str) -> bool:
    return any(globs.matches(glob, path) for glob in _for_any_file(rule.value))


@lru_cache(maxsize=1024)
def _for_any_file(value: str) -> tuple[str, ...]:
    """The value's globs, with a wildcard for each placeholder."""
    general = []
    for glob in globs.alternatives(value):
        segments = _FROM_THE_FOLDER.sub("{dir}", glob).split("/")
        general.append("/".join(map(_general_segment, segments)))
    return tuple(general)


def _general_segment(segment: str) -> str:
    if segment in ("{dir}", "**"):
        return "**"
    return re.sub(r"(\{dir\}|\{name\}|\{stem\}|\*)+", "*", segment)


def matching(glob: str, paths: Collection[str]) -> Iterator[str]:
    """Those of the paths that a filled-in glob names."""
    if "*" not in glob:
        if glob in paths:
            yield glob
        return
    # Looking for its longest plain part first is far quicker than matching each path.
    plain = max((part.strip("/") for part in glob.split("*")), key=len)
    yield from (path for path in paths if plain in path and globs.matches(glob, path))


def is_as_strict(new: Rule, old: Rule) -> bool:
    """The fewer files that will do, the stricter it is."""
    return new.value == old.value or globs.contains(old.value, new.value)


def read_example(example: str) -> tuple[list[str], str]:
    """An example is the paths that one change adds, with spaces or commas between, and then lines of their text."""
    first_line, _, text = example.strip().partition("\n")
    try:
        return [word.rstrip(",") for word in shlex.split(first_line)], text
    except ValueError:
        return [first_line], text


def adding(paths: list[str], text: str, tree: Tree) -> Comparison:
    return Comparison.of_changes(tree, [FileChange(path, None, f"{text}\n") for path in paths], Occasion.END)
