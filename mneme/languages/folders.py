"""Looking about in a tree, as every resolver has to."""

import posixpath
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

import tomli

from mneme import limits
from mneme.workspace import globs
from mneme.workspace.tree import Tree, is_outside

_INSTALLED = frozenset({"node_modules", "bower_components", "site-packages", "venv", "__pycache__"})


def parent(path: str) -> str:
    return path.rpartition("/")[0]


@lru_cache(maxsize=8192)
def join(folder: str, *parts: str) -> str:
    """A normal path from the root, which is "" itself. One that leaves the tree starts with `..` or `/`."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == "." else path


def upward(folder: str) -> Iterator[str]:
    """A folder, and each one above it up to the root."""
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def is_below(folder: str, path: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def segments_below(folder: str, path: str) -> tuple[str, ...]:
    return tuple(filter(None, path[len(folder) :].split("/")))


def nearest(tree: Tree, folder: str, name: str) -> str | None:
    """The closest folder, from this one upward, that holds a file of this name."""
    for above in upward(folder):
        if tree.is_file(join(above, name)):
            return above
    return None


def closest(path: str, candidates: Iterable[str]) -> str:
    """The candidate that shares the most folders with the path, and of those the shortest."""

    def distance(candidate: str) -> tuple[int, int, str]:
        return -len(posixpath.commonpath([path, candidate])), len(candidate), candidate

    return min(candidates, key=distance)


def subfolders(tree: Tree, folder: str) -> list[str]:
    """The folders in a folder, less the hidden ones and those that hold installed packages."""
    children = tree.children(folder) or {}
    names = [name for name, is_folder in children.items() if is_folder and name[0] != "." and name not in _INSTALLED]
    return [join(folder, name) for name in sorted(names)]


def files_in(tree: Tree, folder: str, suffixes: tuple[str, ...]) -> list[str]:
    children = tree.children(folder) or {}
    names = [name for name, is_folder in children.items() if not is_folder and name.endswith(suffixes)]
    return [join(folder, name) for name in sorted(names)]


def members(tree: Tree, root: str, patterns: Iterable[str]) -> list[str]:
    """The folders that a workspace's patterns name. One that starts with `!` takes folders out."""
    included: list[str] = []
    excluded: set[str] = set()
    for pattern in patterns:
        for glob in globs.alternatives(join(root, pattern.removeprefix("!"))):
            found = [] if is_outside(glob) else list(_matching(tree, "", segments_below("", glob)))
            if pattern.startswith("!"):
                excluded.update(found)
            else:
                included += found
    return [folder for folder in dict.fromkeys(included) if folder not in excluded]


def _matching(tree: Tree, folder: str, segments: tuple[str, ...], depth: int = 0) -> Iterator[str]:
    if not segments:
        yield folder
        return
    first, rest = segments[0], segments[1:]
    if first == "**":
        yield from _matching(tree, folder, rest, depth)
        for inner in subfolders(tree, folder) if depth < limits.WORKSPACE_DEPTH else ():
            yield from _matching(tree, inner, segments, depth + 1)
    elif any(special in first for special in "*?["):
        for inner in subfolders(tree, folder):
            if fnmatchcase(posixpath.basename(inner), first):
                yield from _matching(tree, inner, rest, depth)
    elif tree.is_folder(join(folder, first)):
        yield from _matching(tree, join(folder, first), rest, depth)


def text_at(tree: Tree, path: str) -> str:
    """A configuration file's text, or "" if there is none."""
    if is_outside(path) or not tree.is_file(path):
        return ""
    content = tree.read(path)
    text = content if isinstance(content, str) else tree.text(path)  # The second follows a link, and is slower.
    return (text or "").removeprefix("\ufeff")


def toml_at(tree: Tree, path: str) -> dict[str, Any]:
    """A TOML file's tables. They are shared, so do not change them. Empty if it is missing or broken."""
    return _toml(tree.derive(text_at, path))


@lru_cache(maxsize=512)
def _toml(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except (tomli.TOMLDecodeError, RecursionError):
        return {}


def value_at(data: Any, *keys: str) -> Any:
    """What nested mappings hold under these keys, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: Any, *keys: str) -> dict[str, Any]:
    value = value_at(data, *keys)
    return value if isinstance(value, dict) else {}


def list_at(data: Any, *keys: str) -> list[Any]:
    """A list, or one value by itself as a list."""
    value = value_at(data, *keys)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def texts_at(data: Any, *keys: str) -> list[str]:
    return [item for item in list_at(data, *keys) if isinstance(item, str)]


def string_at(data: Any, *keys: str) -> str:
    value = value_at(data, *keys)
    return value if isinstance(value, str) else ""
