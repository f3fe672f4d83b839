"""Where a project begins, and where its private state is kept."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from mneme.errors import MnemeError
from mneme.model import FileChange
from mneme.workspace.platforms import letter_case, native

_USER_FOLDERS = {
    "XDG_CACHE_HOME": "~/.cache",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_STATE_HOME": "~/.local/state",
}


def ancestors(path: str) -> Iterator[str]:
    """`path` itself, then each folder above it."""
    yield path
    parent = os.path.dirname(path)
    while parent != path:
        yield parent
        path, parent = parent, os.path.dirname(parent)


def is_root(folder: str) -> bool:
    return os.access(folder + "/.mneme/", os.F_OK) or os.access(folder + "/.git", os.F_OK)


def find_root(path: str) -> str | None:
    return next((folder for folder in ancestors(native.spelt(path)) if is_root(folder)), None)


def git_top(path: str) -> str | None:
    return next((folder for folder in ancestors(native.spelt(path)) if os.path.exists(folder + "/.git")), None)


def relative_to(root: str, path: str) -> str | None:
    """The path from `root`, or None for one outside it. This is how a native path becomes a project path.

    Both are absolute and resolved, or both are from one project's root.
    """
    root, path = native.spelt(root), native.spelt(path)
    if letter_case.ignores_case(root):
        path = letter_case.as_spelt_on_disk(root, path)
    if path == root:
        return ""
    prefix = root.rstrip("/") + "/"
    return path.removeprefix(prefix) if path.startswith(prefix) else None


def is_within(folder: str, path: str) -> bool:
    return relative_to(folder, path) is not None


def require_inside(root: str, path: str, remedy: str = "Replace the link with a file or folder of its own.") -> None:
    """Refuse to write where a link leads out of the project, or into git's own folder."""
    inside = relative_to(root, native.realpath(native.join(root, path)))
    if inside is None or ".git" in inside.lower().split("/"):
        raise MnemeError("a link leads from here out of the project", remedy, path=path)


def inner_root_finder(root: str) -> Callable[[str], str | None]:
    """A function that gives the inner project, if any, that owns a path. Both are from `root`."""

    @cache
    def owner(folder: str) -> str | None:
        if not folder or is_root(f"{root}/{folder}"):
            return folder or None
        return owner(folder.rpartition("/")[0])

    return lambda path: owner(path.rpartition("/")[0])


def user_folder(variable: str) -> str:
    """mneme's folder under the XDG base directory that `variable` names. These are used on macOS too."""
    # Importing platformdirs for this would add a tenth to every check.
    chosen = os.environ.get(variable, "")
    base = chosen if native.isabs(chosen) else native.expanduser(_USER_FOLDERS[variable])
    return native.join(base, "mneme")


def seen_from(folder: str, change: FileChange) -> FileChange:
    """The change with paths from a folder that holds it. What moves in from outside brings no debt along."""
    path = relative_to(folder, change.path) or ""
    if not change.moved_from:
        return FileChange(path, change.before, change.after)
    origin = relative_to(folder, change.moved_from)
    return FileChange(path, change.before if origin else None, change.after, origin)
