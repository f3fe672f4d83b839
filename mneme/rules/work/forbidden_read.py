"""FORBID_READ: a tool or a command that would read the content of a file that it names."""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.errors import MnemeError
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.imports.exemptions import in_words
from mneme.rules.kind import Doubt, ReadKind
from mneme.workspace import globs
from mneme.workspace.tree import Tree

HOME = "~/"


class Options(NamedTuple):
    forbidden: tuple[str, ...]
    excepted: tuple[str, ...]


class ForbidRead(ReadKind):
    fields = ("except",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        options = Options(_globs(fields, "value"), _globs(fields, "except"))
        return ", ".join(options.forbidden), options

    def describe(self, rule: Rule) -> str:
        options: Options = rule.options
        exceptions = f", except {_listed(options.excepted, 'and')}" if options.excepted else ""
        return f"do not read {_listed(options.forbidden, 'or')}{exceptions}"

    def forbids_read(self, rule: Rule, path: str) -> bool:
        options: Options = rule.options
        is_from_home = path.startswith(HOME)
        # `**` would take in `~` too, and with it every folder above the project.
        forbidden = tuple(glob for glob in options.forbidden if glob.startswith(HOME) == is_from_home)
        if not globs.first_match(forbidden, path) or globs.first_match(options.excepted, path):
            return False
        return is_from_home or globs.in_scope(rule, path)

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        """Only its folders. A file may rightly take a name that can be read, as `.env` does in `.env.example`."""
        return [glob for glob in rule.options.forbidden if glob.endswith("/**") and not glob.startswith(HOME)]

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        is_as_wide = _are_within(old.options.forbidden, new.options.forbidden)
        return is_as_wide and _are_within(new.options.excepted, old.options.excepted)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        for glob in rule.options.forbidden:
            if tree.is_folder(glob):
                yield Doubt(f"{glob} is a folder, and covers no file in it", f"Write {glob}/**.")


def _globs(fields: Fields, name: str) -> tuple[str, ...]:
    for glob in fields.texts(name):
        try:
            globs.validate(glob)
        except MnemeError as error:
            remedy = error.remedy
            if glob.startswith(("/", "$HOME")):
                remedy = "Write it from the project's root, or from the home folder as in ~/.ssh/**."
            raise fields.error(name, error.message, remedy) from error
    return fields.texts(name)


def _listed(paths: tuple[str, ...], conjunction: str) -> str:
    return in_words([f"`{path}`" for path in paths], conjunction)


def _are_within(inner: tuple[str, ...], outer: tuple[str, ...]) -> bool:
    return all(
        any(wide.startswith(HOME) == narrow.startswith(HOME) and globs.contains(wide, narrow) for wide in outer)
        for narrow in inner
    )


KIND = ForbidRead()
