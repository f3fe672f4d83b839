""".NET's project files. A reference to another project is an import of that project as a whole."""

import posixpath
import re
from collections.abc import Iterator

from mneme.languages import folders
from mneme.languages.reader import CallSyntax, Import, Name, Origin, Reader, Target
from mneme.languages.readers import csharp, global_usings
from mneme.languages.source import Source
from mneme.workspace.tree import Tree, is_outside

_REFERENCE = re.compile(rb"""<!--.*?-->|<ProjectReference\s[^<>]*?\bInclude=["']([^"']+)["'][^<>]*""", re.DOTALL | re.I)
_ONLY_BUILT_FIRST = re.compile(rb"""ReferenceOutputAssembly=["']false""", re.I)


def _read(source: Source) -> Iterator[Import]:
    for reference in _REFERENCE.finditer(source.data):
        if reference[1] and not _ONLY_BUILT_FIRST.search(reference[0]):
            for path in reference[1].decode().replace("\\", "/").split(";"):
                yield Import(path.strip(), *reference.span(1), relative=True)
    yield from global_usings.in_project_file(source.data)


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    if not found.relative:
        return csharp.NAMESPACES.resolve(tree, path, found)
    file = folders.join(folders.parent(path), found.module.removeprefix("$(MSBuildThisFileDirectory)"))
    names = _names_of(tree, file)
    module = ".".join(names[0])
    if is_outside(file) or not tree.is_file(file):
        return [Target(Origin.UNRESOLVED, module, names, is_whole_project=True)]
    return [Target(Origin.PROJECT, module, names, folders.parent(file), (file,), is_whole_project=True)]


def _names_of(_tree: Tree, path: str) -> tuple[Name, ...]:
    """A project's root namespace is called as its file is, unless it says otherwise."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return (tuple(stem.split(".")),)


READER = Reader(separator=".", read=_read, resolve=_resolve, names_of=_names_of, calls=CallSyntax("", ""))
