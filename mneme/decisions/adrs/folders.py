"""Where a project keeps its ADRs."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mneme import limits
from mneme.decisions.adrs.names import is_cover, is_decision_name, is_numbered
from mneme.decisions.config import CONFIG_FILE, Folder, default_namespace
from mneme.decisions.markup import is_document
from mneme.decisions.places import POINTER_FILE, USUAL_FOLDERS
from mneme.decisions.policy_files import LEADS_OUT, PolicyFiles
from mneme.errors import MnemeError
from mneme.model import Problem
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within, relative_to
from mneme.workspace.tree import Children

_SUBMODULE_PATH = re.compile(r"(?m)^\s*path *= *(.*\S)")
_SKIPPED_FOLDERS = ("template", "templates", "node_modules")


def find_folders(files: PolicyFiles, configured: Sequence[Folder], problems: list[Problem]) -> list[Folder]:
    """The configured folders, the one that `.adr-dir` names, and the usual ones that exist."""
    found: dict[str, Folder] = {}
    named = [(folder, CONFIG_FILE) for folder in configured]
    with noting(problems):
        if pointer := (files.read(POINTER_FILE) or "").strip():
            named.append((Folder(pointer.partition("\n")[0].strip()), POINTER_FILE))
    for written, origin in named:
        with noting(problems):
            folder = _placed(written, files.root)
            if files.children(folder.path) is None:
                raise MnemeError(f"there is no folder {written.path}", "Correct the path, or fetch it.", path=origin)
            found.setdefault(folder.path, folder)
    for usual in USUAL_FOLDERS:
        with noting(problems):
            for path in _in_any_case(files, usual):
                found.setdefault(path, Folder(path))
    with noting(problems):
        for path in _submodules_in(files, [*found, *USUAL_FOLDERS]):
            if not files.children(path):
                remedy = "Run `git submodule update --init`. In CI, check out submodules too."
                problems.append(Problem("this submodule of decisions is not checked out", remedy, path))
            elif not any(is_within(folder, path) for folder in found):
                found.setdefault(path, Folder(path))
    return list(found.values())


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    """A file or folder that cannot be read is a problem of its own, and the rest of the policy still loads."""
    try:
        yield
    except MnemeError as error:
        if Problem.of(error) not in problems:
            problems.append(Problem.of(error))


def _submodules_in(files: PolicyFiles, folders: Sequence[str]) -> list[str]:
    """The submodules at or below these folders. A commit lists none as a folder, so .gitmodules is read."""
    paths = _SUBMODULE_PATH.findall(files.read(".gitmodules") or "")
    return [path for path in paths if any(is_within(folder, path) for folder in folders)]


def _placed(folder: Folder, root: str) -> Folder:
    """The folder with its path from the root or, if it lies outside, with a namespace."""
    path = native.normpath(native.expanduser(folder.path))
    inside = relative_to(root, native.normpath(native.join(root, path)))
    if inside is None:
        return Folder(path, folder.namespace or default_namespace(path))
    return Folder(inside or ".", folder.namespace)


def _in_any_case(files: PolicyFiles, path: str) -> list[str]:
    found = [""]
    for part in path.split("/"):
        parents, found = found, []
        for parent in parents:
            try:
                children = files.children(parent) or {}
            except MnemeError as error:
                if error.message == LEADS_OUT and not os.path.isdir(native.join(files.root, path)):
                    continue  # A `docs` that is a link, with no decisions behind it, is nobody's concern.
                raise
            found += [native.join(parent, name) for name in sorted(children) if children[name] and name.lower() == part]
    return found


def adrs_below(files: PolicyFiles, folder: str, problems: list[Problem], depth: int = 0) -> Iterator[str]:
    try:
        children = files.children(folder) or {}
    except MnemeError as error:
        problems.append(Problem.of(error))
        return
    if depth and (cover := _lone_adr(folder, children)):
        yield native.join(folder, cover)
        return
    for name, is_folder in sorted(children.items()):
        path = native.normpath(native.join(folder, name))
        if name.startswith("."):
            continue
        if not is_folder and is_decision_name(name):
            yield path
        elif is_folder and depth < limits.ADR_FOLDER_DEPTH and name.lower().strip("_") not in _SKIPPED_FOLDERS:
            yield from adrs_below(files, path, problems, depth + 1)


def _lone_adr(folder: str, children: Children) -> str | None:
    """The README of a numbered folder that one ADR has to itself."""
    holds_others = any(is_numbered(name) and (children[name] or is_document(name)) for name in children)
    if holds_others or not is_numbered(os.path.basename(folder)):
        return None
    return next(filter(is_cover, sorted(children)), None)
