"""Telling what a package manager installed from the project's own code."""

import os
from collections.abc import Callable
from functools import cache

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = {"bin", "conda-meta", "etc", "include", "lib", "lib64", "scripts", "share", "ssl"}


def is_environment(folder: str) -> bool:
    """Whether a folder is a Python virtual environment, or a conda one."""
    return any(os.path.exists(f"{folder}/{mark}") for mark in _ENVIRONMENT_MARKS)


def installed_file_finder(root: str) -> Callable[[str], bool]:
    """A function that says whether a path lies in `node_modules`, or in one of an environment's own folders."""

    @cache
    def holds_installed_files(folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if name in ("node_modules", "site-packages"):
            return True
        if not parent:
            return False
        if name.lower() in _ENVIRONMENT_FOLDERS and is_environment(f"{root}/{parent}"):
            return True
        return holds_installed_files(parent)

    def is_installed(path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name == "pyvenv.cfg" or holds_installed_files(folder)

    return is_installed
