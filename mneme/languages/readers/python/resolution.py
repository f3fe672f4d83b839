"""From a Python import to the project's module, a package, or the standard library."""

import sys
from collections.abc import Iterator

from mneme.languages import folders
from mneme.languages.folders import join
from mneme.languages.reader import Import, Name, Origin, Target
from mneme.languages.readers.python import roots
from mneme.languages.readers.python.imports import EDITED_PATH
from mneme.workspace.tree import Tree

_SUFFIXES = (".py", ".pyi", ".pyx")
# With those that other versions of Python have, so that a verdict does not depend on the one that runs mneme.
_OTHER_VERSIONS = (
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "
    "mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib __main__ _typeshed"
)
_STANDARD = sys.stdlib_module_names | frozenset(_OTHER_VERSIONS.split())


def resolve(tree: Tree, path: str, found: Import) -> Iterator[Target]:
    written = tuple(filter(None, found.module.split(".")))
    level = len(found.module) - len(found.module.lstrip("."))
    for member in found.members or ("",):
        target = _target(tree, path, level, written, member)
        if found.mention and target.origin is not Origin.PROJECT:
            target = _holder(tree, path, level, written, target)
        if found.within == EDITED_PATH and target.origin is Origin.PACKAGE and written[0] in tree.derive(_all_names):
            target = target._replace(origin=Origin.UNRESOLVED)
        yield target


def _all_names(tree: Tree) -> set[str]:
    """Of every module and folder of Python code in the project, from whatever root."""
    return {name for path in tree.paths() if path.endswith(".py") for name in path.removesuffix(".py").split("/")}


def _target(tree: Tree, path: str, level: int, written: Name, member: str) -> Target:
    return _relative(tree, path, level, written, member) if level else _absolute(tree, path, written, member)


def _holder(tree: Tree, path: str, level: int, written: Name, attribute: Target) -> Target:
    """The module at which a chain of attributes, such as `app.db.Order.objects`, leaves the project's files."""
    for length in range(len(written) - 1, -1 if level else 0, -1):
        module = _target(tree, path, level, written[:length], written[length])
        if module.origin is Origin.PROJECT:
            return module._replace(names=attribute.names)
    return attribute


def names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    folder, _, name = path.rpartition("/")
    stem = name.rpartition(".")[0]
    below = () if stem == "__init__" else (stem,)
    return tuple((*package, *below) for package in tree.derive(_package_names, folder))


def _package_names(tree: Tree, folder: str) -> list[Name]:
    """A folder's name from its top package, then its names if that package is inside a namespace package."""
    segments = folders.segments_below("", folder)
    packages = [above for above in folders.upward(folder) if above and roots.is_package(tree, above)]
    if packages:
        top = packages[-1].count("/")
    else:
        holders = [root for root in roots.declared_roots(tree, folder) if root and folders.is_below(root, folder)]
        top = max((root.count("/") + 1 for root in holders), default=len(segments) - 1)
    starts = [start for start in range(top, 0, -1) if not _is_shadowed(tree, folder, start)]
    return [segments[start:] for start in (*starts, 0)]


def _is_shadowed(tree: Tree, folder: str, start: int) -> bool:
    """Whether a real root has this segment of the folder too. `tests/app` mirrors the package `app`, and is not it."""
    segments = folders.segments_below("", folder)
    declared = tree.derive(roots.declared_roots, folder)
    if start == len(segments) or "/".join(segments[:start]) in declared:
        return False
    places = [join(root, segments[start]) for root in declared]
    others = [place for place in places if not folders.is_below(place, folder)]
    return any(_file_at(tree, place) or _holds_python(tree, place) for place in others)


def _relative(tree: Tree, path: str, level: int, written: Name, member: str) -> Target:
    segments = path.split("/")
    if level > len(segments):  # It leaves the project.
        return Target(Origin.UNRESOLVED, "." * level + ".".join(written), ())
    base = "/".join(segments[:-level])
    modules = [(*package, *written) for package in tree.derive(_package_names, base)]
    return _in_project(tree, join(base, *written), tuple(modules), member)


def _absolute(tree: Tree, path: str, written: Name, member: str) -> Target:
    folder = folders.parent(path)
    root = tree.derive(_root_with, folder, written, member)
    # `tools/redis.py` means the package, and not itself, when it says `import redis`.
    if root is None or (len(written) == 1 and join(root, written[0]) + ".py" == path):
        origin = Origin.STANDARD if written[0] in _STANDARD else Origin.PACKAGE
        return Target(origin, ".".join(written), (_with(written, member),))
    modules = [written]
    if root and root in tree.derive(roots.declared_roots, folder):
        modules.append((*root.split("/"), *written))
    return tree.derive(_in_project, join(root, *written), tuple(modules), member)


def _root_with(tree: Tree, folder: str, written: Name, member: str) -> str | None:
    """The root that holds this module or, failing that, its top package."""
    declared = tree.derive(roots.declared_roots, folder)
    if written[0] in _STANDARD:
        # A project's own `platform` or `code` package shadows the standard one, but only from a real root.
        return next((root for root in declared if _file_at(tree, join(root, *written))), None)
    holders = []
    for find_roots in (roots.near_roots, roots.far_roots):
        found = [root for root in tree.derive(find_roots, folder) if tree.derive(_has_top, root, written[0])]
        # A neighbour of the file comes after the project's real roots.
        for root in sorted(found, key=lambda root: root not in declared):
            place = join(root, *written)
            if _file_at(tree, place) or (member and _file_at(tree, join(place, member))):
                return root
            holders.append(root)
    for root in holders:
        if _file_at(tree, join(root, written[0])) or _holds_python(tree, join(root, *written)):
            return root
    return None


def _has_top(tree: Tree, root: str, top: str) -> bool:
    children = tree.children(root) or {}
    return children.get(top, False) or any(top + suffix in children for suffix in _SUFFIXES)


def _holds_python(tree: Tree, folder: str) -> bool:
    """Whether a folder can be a namespace package. A folder of data named `redis` is not."""
    inner = [folder, *folders.subfolders(tree, folder)]
    return any(folders.files_in(tree, each, _SUFFIXES) for each in inner)


def _file_at(tree: Tree, place: str) -> str | None:
    """The file of the package or module at a path that has no suffix."""
    return tree.derive(_find_file, place)


def _find_file(tree: Tree, place: str) -> str | None:
    for stem in (join(place, "__init__"), place):
        for suffix in _SUFFIXES:
            if tree.is_file(stem + suffix):
                return stem + suffix
    return None


def _in_project(tree: Tree, place: str, modules: tuple[Name, ...], member: str) -> Target:
    names = tuple(_with(module, member) for module in modules)
    module = ".".join(modules[0])
    if member:
        inner = join(place, member)
        if file := _file_at(tree, inner):
            return Target.of_file(".".join(names[0]), names, file)
        if _holds_python(tree, inner):
            return Target(Origin.PROJECT, ".".join(names[0]), names, inner)
    if file := _file_at(tree, place):
        return Target.of_file(module, names, file)
    if not member and tree.is_folder(place):
        return Target(Origin.PROJECT, module, names, place)
    return Target(Origin.UNRESOLVED, module, names, join(place, member))


def _with(module: Name, member: str) -> Name:
    return (*module, member) if member else module
