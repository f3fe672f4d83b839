"""What differs between systems: native Windows is refused, and some disks ignore letter case."""

import os
import sys
import unicodedata
from functools import lru_cache

from mneme.errors import MnemeError


def refuse_native_windows() -> None:
    """There, every path would count as outside the project, and so pass unchecked."""
    if sys.platform.startswith("win") or os.name == "nt":
        remedy = "Run mneme and the agent inside WSL: https://learn.microsoft.com/windows/wsl/install"
        raise MnemeError("mneme does not run on native Windows", remedy)


@lru_cache(maxsize=256)
def ignores_case(folder: str) -> bool:
    """Whether a project's disk takes `SRC` for `src`, as is usual on macOS and under /mnt in WSL."""
    if not folder.startswith("/"):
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
