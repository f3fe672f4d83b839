"""Disks that ignore letter case."""

import os
import unicodedata
from functools import lru_cache

from mneme.workspace.platforms import native


@lru_cache(maxsize=256)
def ignores_case(folder: str) -> bool:
    """Whether a project's disk takes `SRC` for `src`, as is usual on macOS and Windows."""
    if not native.isabs(folder):
        return False
    return any(_are_one_file(f"{folder}/{name}", f"{folder}/{name.upper()}") for name in (".git", ".mneme"))


def _are_one_file(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def as_spelt_on_disk(root: str, path: str) -> str:
    """An absolute path, with each part below `root` spelt as its folder lists it. Git and the globs go by that."""
    depth = len(root.rstrip("/").split("/"))
    names = path.split("/")
    if _folded("/".join(names[:depth])) != _folded(root):
        return path
    spelt = root
    for name in names[depth:]:
        spelt += "/" + _listed_name(spelt, name)
    return spelt


def _listed_name(folder: str, name: str) -> str:
    try:
        listed = os.listdir(folder)
    except (OSError, ValueError):
        return name
    if name in listed:
        return name
    wanted = _folded(name)
    return next((other for other in listed if _folded(other) == wanted), name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
