"""Finding the file that a path in an import stands for."""

import posixpath
import re

from mneme.languages import folders, jsonc
from mneme.languages.folders import join, string_at
from mneme.workspace.tree import Tree, is_outside

_TYPED_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_PLAIN_FIRST = (".js", ".jsx", ".ts", ".tsx", ".d.ts")
_OTHERS = (".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte", ".native.ts", ".native.tsx", ".native.js")
_PLATFORMS = tuple(f".{platform}{suffix}" for platform in ("ios", "android", "web") for suffix in _TYPED_FIRST)
# An import names the compiled file, and the project holds its source.
_SOURCES = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}


def without_suffix(path: str) -> str:
    return re.sub(r"(\.d)?\.[cm]?[jt]sx?$", "", path)


def module_of(path: str) -> str:
    """One spelling for a file, with no suffix and no `index`."""
    return without_suffix(path).removesuffix("/index")


def find(tree: Tree, place: str, prefers_types: bool = True, is_folder: bool = False) -> str | None:
    """The file at this path, with a suffix added or exchanged, or as a folder's entry."""
    if is_outside(place):
        return None
    place = join(tree.derive(Tree.resolve, folders.parent(place)), posixpath.basename(place))
    if is_outside(place):
        return None
    file = None if is_folder else _file(tree, place, prefers_types)
    file = file or _entry(tree, place, prefers_types)
    if file and tree.link_target(file):
        real = tree.resolve(file)
        return real if not is_outside(real) and tree.is_file(real) else None
    return file


def _file(tree: Tree, place: str, prefers_types: bool) -> str | None:
    folder, _, name = place.rpartition("/")
    children = tree.children(folder) or {}
    stem, suffix = posixpath.splitext(name)
    sources = [stem + other for other in _SOURCES.get(suffix, ())]
    exact = [*sources, name] if prefers_types else [name, *sources]
    suffixes = (*(_TYPED_FIRST if prefers_types else _PLAIN_FIRST), *_OTHERS, *_PLATFORMS)
    for candidate in (*exact, *(name + added for added in suffixes)):
        if children.get(candidate) is False:
            return join(folder, candidate)
    return None


def _entry(tree: Tree, folder: str, prefers_types: bool) -> str | None:
    folder = tree.derive(Tree.resolve, folder)
    if is_outside(folder) or not tree.is_folder(folder):
        return None
    manifest = jsonc.read(tree, join(folder, "package.json"))
    for field in ("types", "main", "module"):
        entry = join(folder, string_at(manifest, field))
        if entry != folder and not is_outside(entry) and (file := _file(tree, entry, prefers_types)):
            return file
    return _file(tree, join(folder, "index"), prefers_types)
