"""From a Rust path to a crate, and through a crate's modules to a file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mneme.languages import folders
from mneme.languages.folders import join, string_at, table_at
from mneme.languages.reader import Import, Name, Origin, Target
from mneme.languages.readers.rust.imports import RELATIVE
from mneme.languages.source import Source
from mneme.workspace.tree import Tree, is_outside

_MANIFEST = "Cargo.toml"
_STANDARD = ("std", "core", "alloc", "proc_macro", "test")
_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
# Each file or folder in one of these is a crate of its own.
_PROGRAM_FOLDERS = ("src/bin", "tests", "examples", "benches")


class _Crate(NamedTuple):
    name: str
    root: str  # Its top file.


class _Dependency(NamedTuple):
    package: str
    folder: str | None = None


def resolve(tree: Tree, path: str, found: Import) -> Iterator[Target]:
    module = tuple(filter(None, found.module.split("::")))
    for member in found.members or ("",):
        name = (*module, member) if member else module
        if found.relative:
            yield _relative(tree, path, found, name)
        else:
            yield _from_another_crate(tree, path, found, name)


def names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    crate, below = tree.derive(_place_of, path)
    return _names(crate, below)


def spellings(value: str) -> set[Name]:
    first, *rest = value.split("::")
    return {(_identifier(first), *rest)}


def aliased(source: Source) -> list[str]:
    """The crates that the manifest gives another name."""
    tree = source.project
    home = folders.nearest(tree, folders.parent(source.path), _MANIFEST)
    dependencies = {} if home is None else tree.derive(_dependencies, home)
    return [dependency.package for name, dependency in dependencies.items() if dependency.package != name]


def _identifier(package: str) -> str:
    return package.replace("-", "_")


def _names(crate: _Crate, below: Name) -> tuple[Name, ...]:
    return tuple((top, *below) for top in ("crate", crate.name) if top)


def _library(tree: Tree, home: str) -> _Crate:
    manifest = folders.toml_at(tree, join(home, _MANIFEST))
    name = string_at(manifest, "lib", "name") or string_at(manifest, "package", "name")
    root = join(home, string_at(manifest, "lib", "path") or "src/lib.rs")
    program = join(home, "src/main.rs")
    return _Crate(_identifier(name), program if tree.is_file(program) and not tree.is_file(root) else root)


def _place_of(tree: Tree, path: str) -> tuple[_Crate, Name]:
    """The crate that holds a file, and the file's module in it."""
    crate = _crate_of(tree, path)
    below = folders.segments_below(folders.parent(crate.root), path.removesuffix(".rs"))
    if path == crate.root or below in (("lib",), ("main",)):
        return crate._replace(root=path), ()
    return crate, below[:-1] if below[-1] == "mod" else below


def _crate_of(tree: Tree, path: str) -> _Crate:
    home = folders.nearest(tree, folders.parent(path), _MANIFEST)
    if home is None:
        home = f"/{path}".rpartition("/src/")[0].lstrip("/")
    library = _library(tree, home)
    programs = [join(home, name) for name in _PROGRAM_FOLDERS]
    for folder in folders.upward(folders.parent(path)):
        if folder == folders.parent(library.root):
            return library
        if folder in programs:
            return _Crate("", path if folder == folders.parent(path) else join(folder, "main.rs"))
        if tree.is_file(join(folder, "main.rs")) and not _is_a_module(tree, folder):
            return _Crate("", join(folder, "main.rs"))
        if folder == home:
            break
    return _Crate("", path)


def _is_a_module(tree: Tree, folder: str) -> bool:
    return tree.is_file(join(folder, "mod.rs")) or tree.is_file(folder + ".rs")


def _relative(tree: Tree, path: str, found: Import, name: Name) -> Target:
    crate, here = tree.derive(_place_of, path)
    here = () if name[0] == "crate" else (*here, *filter(None, found.within.split("::")))
    kept = here[: max(0, len(here) - name.count("super"))]
    below = (*kept, *(segment for segment in name if segment not in RELATIVE))
    return _in_crate(tree, crate, below, _names(crate, below))


def _from_another_crate(tree: Tree, path: str, found: Import, name: Name) -> Target:
    module = name[0] if found.mention else found.module
    if name[0] in _STANDARD:
        return Target(Origin.STANDARD, module, (name,))
    home = folders.nearest(tree, folders.parent(path), _MANIFEST)
    dependency = None if home is None else tree.derive(_dependencies, home).get(name[0])
    if dependency is None:
        # A glob import may have brought in a module of this name.
        is_unsure = found.mention and home is not None
        return Target(Origin.UNRESOLVED if is_unsure else Origin.PACKAGE, module, (name,))
    names = tuple(dict.fromkeys([(dependency.package, *name[1:]), name]))
    if dependency.folder is None:
        return Target(Origin.PACKAGE, module, names)
    return _in_crate(tree, _library(tree, dependency.folder), name[1:], names)


def _workspace_table(tree: Tree, folder: str) -> dict[str, Any]:
    return table_at(folders.toml_at(tree, join(folder, _MANIFEST)), "workspace")


def _dependencies(tree: Tree, home: str) -> dict[str, _Dependency]:
    """The crates that a package can name, its own library included."""
    manifest = folders.toml_at(tree, join(home, _MANIFEST))
    workspace = next((above for above in folders.upward(home) if _workspace_table(tree, above)), home)
    settings = _workspace_table(tree, workspace)
    shared = table_at(settings, "dependencies")
    members = folders.members(tree, workspace, folders.texts_at(settings, "members"))
    crates = {_library(tree, member).name: member for member in (*members, home)}
    dependencies = {name: _Dependency(name, folder) for name, folder in crates.items()}
    holders = [manifest, *table_at(manifest, "target").values()]
    for key, entry in (item for holder in holders for name in _SECTIONS for item in table_at(holder, name).items()):
        is_shared = folders.value_at(entry, "workspace") is True
        written, base = (shared.get(key), workspace) if is_shared else (entry, home)
        package = _identifier(string_at(written, "package") or key)
        folder = join(base, string_at(written, "path"))
        is_local = bool(string_at(written, "path")) and not is_outside(folder)
        dependencies[_identifier(key)] = _Dependency(package, folder if is_local else None)
    return dependencies


def _in_crate(tree: Tree, crate: _Crate, below: Name, names: tuple[Name, ...]) -> Target:
    """The file of the deepest module on the path. What is left of the path is an item in that file."""
    file, depth = crate.root, 0
    folder = folders.parent(file)
    for count, segment in enumerate(below, 1):
        name = segment.removeprefix("r#")
        inner = _module_file(tree, file, folder, name)
        if inner:
            file, depth = inner, count
        folder = join(folder, name)
        if not tree.is_folder(folder):
            break
    if tree.is_file(file) and (len(below) < depth + 2 or _may_define(tree, file, below[depth])):
        return Target.of_file("::".join(names[0][: depth + 1]), names, file)
    place = join(folders.parent(crate.root), *below[: depth + 1])
    return Target(Origin.UNRESOLVED, "::".join(names[0][: depth + 2]), names, place)


def _may_define(tree: Tree, file: str, name: str) -> bool:
    """Whether a file may hold this item itself. If it only says `mod name;`, the module's file is missing."""
    text = tree.derive(folders.text_at, file)
    return "::*" in text or re.search(rf"(?<!mod )\b{re.escape(name)}\b|mod {re.escape(name)}\s*\{{", text) is not None


def _module_file(tree: Tree, parent_file: str, folder: str, name: str) -> str | None:
    for file in (join(folder, f"{name}.rs"), join(folder, name, "mod.rs")):
        if tree.is_file(file):
            return file
    placed = tree.derive(_placed_modules, parent_file).get(name)
    return placed if placed and tree.is_file(placed) else None


def _placed_modules(tree: Tree, file: str) -> dict[str, str]:
    """The modules to which a file gives a `#[path]`."""
    pattern = r'#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;'
    declared = re.findall(pattern, folders.text_at(tree, file))
    return {name: join(folders.parent(file), place) for place, name in declared}
