"""Where a project begins, and where its private state is kept."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from mneme.model import FileChange


def ancestors(path: str) -> Iterator[str]:
    """`path` itself, then each folder above it."""
    while True:
        yield path
        path, child = os.path.dirname(path), path
        if path == child:
            return


def is_root(folder: str) -> bool:
    return os.access(folder + "/.mneme/", os.F_OK) or os.access(folder + "/.git", os.F_OK)


def find_root(path: str) -> str | None:
    return next((folder for folder in ancestors(path) if is_root(folder)), None)


def git_top(path: str) -> str | None:
    return next((folder for folder in ancestors(path) if os.path.exists(folder + "/.git")), None)


def relative_to(root: str, path: str) -> str | None:
    """The path from `root`, or None for one outside it. Both are absolute and resolved."""
    if path == root:
        return ""
    prefix = root.rstrip("/") + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None


def is_within(folder: str, path: str) -> bool:
    return relative_to(folder, path) is not None


def inner_root_finder(root: str) -> Callable[[str], str | None]:
    """A function that gives the inner project, if any, that owns a path. Both are from `root`."""

    @cache
    def owner(folder: str) -> str | None:
        if not folder or is_root(f"{root}/{folder}"):
            return folder or None
        return owner(folder.rpartition("/")[0])

    return lambda path: owner(path.rpartition("/")[0])


def user_folder(variable: str, default: str) -> str:
    """mneme's folder under one of the XDG base directories."""
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "mneme")


def seen_from(folder: str, change: FileChange) -> FileChange:
    """The change with paths from a folder that holds it. What moves in from outside brings no debt along."""
    origin = change.moved_from and relative_to(folder, change.moved_from)
    before = None if change.moved_from and not origin else change.before
    return FileChange(relative_to(folder, change.path) or "", before, change.after, origin)
