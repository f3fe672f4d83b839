"""Telling what a package manager installed from the project's own code."""

import os
from collections.abc import Iterable

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = {"bin", "conda-meta", "etc", "include", "lib", "lib64", "scripts", "share", "ssl"}


def is_environment(folder: str) -> bool:
    """Whether a folder is a Python virtual environment, or a conda one."""
    return any(os.path.exists(f"{folder}/{mark}") for mark in _ENVIRONMENT_MARKS)


def installed_among(root: str, paths: Iterable[str]) -> set[str]:
    """The paths that lie in `node_modules`, or in one of an environment's own folders."""
    by_folder: dict[str, bool] = {}
    installed = set()
    for path in paths:
        folder, _, name = path.rpartition("/")
        if folder not in by_folder:
            by_folder[folder] = _holds_installed_files(root, folder)
        if by_folder[folder] or name == "pyvenv.cfg":
            installed.add(path)
    return installed


def _holds_installed_files(root: str, folder: str) -> bool:
    names = folder.split("/")
    if "node_modules" in names or "site-packages" in names:
        return True
    depths = [depth for depth in range(1, len(names)) if names[depth].lower() in _ENVIRONMENT_FOLDERS]
    return any(is_environment("/".join([root, *names[:depth]])) for depth in depths)
