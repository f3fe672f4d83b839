"""Finding a linter's settings in a tree, and all that they ban."""

import posixpath
from collections.abc import Collection, Iterator
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.linters import LINTERS, Linter
from mneme.linters.bans import Ban, Unfollowed
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree, folders_of


class Reading(NamedTuple):
    bans: list[Ban]
    unfollowed: list[Unfollowed]


def read(name: str, tree: Tree, near: Collection[str] | None = None) -> Reading:
    """What the settings ban. With `near` it holds for those files only, and the tree is not searched."""
    linter = LINTERS[name]
    if near is None:
        folders = {posixpath.dirname(path) for path in tree.paths() if posixpath.basename(path) in linter.settings}
    else:
        folders = set(folders_of(near))
    found = [file for folder in sorted(folders) if (file := tree.derive(settings_in, name, folder))]
    reading = Reading([], [])
    for file in found:
        prefix = posixpath.join(file.folder, "")
        below = [other for other in found if other is not file and other.path.startswith(prefix)]
        replaced = tuple(other.beside("**") for other in below if linter.nearest_wins)
        for entry in tree.derive(_read_file, name, file):
            if isinstance(entry, Unfollowed):
                reading.unfollowed.append(entry)
            else:
                scope = entry.scope._replace(exclude=(*entry.scope.exclude, *replaced))
                reading.bans.append(entry._replace(scope=scope))
    return Reading(reading.bans, list(dict.fromkeys(reading.unfollowed)))


def settings_in(tree: Tree, name: str, folder: str) -> TextFile | None:
    """The one file that the linter would read in this folder."""
    for file_name, mark in LINTERS[name].settings.items():
        path = posixpath.join(folder, file_name)
        if tree.is_file(path) and mark in (file := TextFile.read(tree, path)).text:
            return file
    return None


def _read_file(tree: Tree, name: str, file: TextFile) -> list[Ban | Unfollowed]:
    try:
        return list(_entries(LINTERS[name], file, tree))
    except MnemeError as error:
        return [Unfollowed(error.path or file.path, error.line, error.message, is_whole_file=True)]
    except RecursionError:
        return [Unfollowed(file.path, None, "it is nested too deeply, or extends itself", is_whole_file=True)]


def _entries(linter: Linter, file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    if tree.text(file.path) is None:
        raise MnemeError("it cannot be read as UTF-8 text")
    if len(file.text) > limits.DRAFT_SOURCE_BYTES:
        raise MnemeError(f"it is over {limits.DRAFT_SOURCE_BYTES // limits.MIB} MiB")
    yield from _module(linter).read(file, tree)


def _module(linter: Linter) -> ModuleType:
    return import_module(f"mneme.linters.{linter.module}")


def may_hold_settings(name: str, path: str, text: str) -> bool:
    """Whether a change to a file with this text could alter what the linter bans."""
    linter, file_name = LINTERS[name], posixpath.basename(path)
    if file_name in linter.settings:
        return linter.settings[file_name] in text
    is_data_or_program = file_name.endswith((".toml", ".json", ".jsonc", ".yml", ".yaml", "js", "ts"))
    return file_name == ".eslintignore" or (is_data_or_program and any(mark in text for mark in linter.marks))


def suppression(name: str, source: Source, line: int, check: str) -> int | None:
    """The line of the linter's own comment that switches this check off on that line."""
    find = getattr(_module(LINTERS[name]), "suppression", None)
    return find(source, line, check) if find else None
