"""Which folder of the project an install command acts on."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from mneme.languages.source import Source
from mneme.model import UNKNOWN, Command
from mneme.workspace.tree import Tree, is_outside


def joined(folder: str, path: str, tree: Tree) -> str:
    """The path from the root of what is written as `path` in a folder."""
    if path.startswith("/"):
        path, folder = posixpath.relpath(path, tree.root or "/"), ""
    result = posixpath.normpath(posixpath.join(folder, path))
    return "" if result == "." else result


def working_folder(command: Command, tree: Tree, changed_to: str = "") -> str:
    return joined(command.cwd or "", changed_to, tree)


def upwards(folder: str) -> Iterator[str]:
    """A folder and each one above it, as far as the root."""
    yield folder
    while folder and not is_outside(folder) and UNKNOWN not in folder:
        folder = posixpath.dirname(folder)
        yield folder


def nearest(folder: str, names: Sequence[str], tree: Tree) -> str:
    """The closest folder, from this one up, that has one of these files. If none has, this one."""
    if UNKNOWN in folder or is_outside(folder) or not tree.is_folder(folder):
        return folder
    for candidate in upwards(folder):
        if any(tree.is_file(path) for path in paths_in(candidate, names)):
            return candidate
    return folder


def paths_in(folder: str, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(posixpath.join(folder, name) for name in names)


def workspaces(tree: Tree, manifest: str, name_in: Callable[[Source], str]) -> dict[str, str]:
    """Each folder that has a manifest, and the name that it gives itself there."""
    paths = [path for path in tree.paths() if posixpath.basename(path) == manifest and "node_modules/" not in path]
    texts = {path: text for path, text in tree.read_many(paths).items() if isinstance(text, str)}
    return {posixpath.dirname(path): name_in(Source(path, text)) for path, text in sorted(texts.items())}


def manifests_named(name: str, tree: Tree, manifest: str, name_in: Callable[[Source], str]) -> list[str]:
    places = workspaces_named(name, tree, manifest, name_in)
    return [posixpath.join(place, manifest) for place in places if place != UNKNOWN]


def workspaces_named(name: str, tree: Tree, manifest: str, name_in: Callable[[Source], str]) -> list[str]:
    """The folders of a workspace's member. One that cannot be found is in a folder that is not known."""
    members = tree.derive(workspaces, manifest, name_in)
    return [folder for folder, own_name in members.items() if own_name == name] or [UNKNOWN]
