"""What a C# file imports without saying so: its project's `global using` directives and `<Using>` items."""

import re
from collections.abc import Iterator

from mneme.languages import folders
from mneme.languages.reader import WILDCARD, Ambient, Binding, Import
from mneme.languages.readers.namespaces import scanned
from mneme.workspace.tree import Tree

_DIRECTIVE = re.compile(r"(?m)^\ufeff?[ \t]*global\s+using\s+(?:static\s+)?(?:(\w+)\s*=\s*)?(?:global::)?([\w.]+)")
_ITEM = re.compile(rb"""<!--.*?-->|<Using\s[^<>]*?\bInclude=["']([\w.]+)["'][^<>]*""", re.DOTALL)
_ALIAS = re.compile(rb"""\bAlias=["'](\w+)""")
_SHARED_FILES = ("Directory.Build.props", "Directory.Build.targets")


def of_file(tree: Tree, path: str) -> list[Ambient]:
    return tree.derive(_of_project, tree.derive(_project_folder, folders.parent(path)))


def in_project_file(data: bytes) -> Iterator[Import]:
    for item in _ITEM.finditer(data):
        if item[1]:
            alias = _ALIAS.search(item[0])
            yield _using(item[1].decode(), alias[1].decode() if alias else "", item.span(1))


def _using(module: str, alias: str, span: tuple[int, int] = (0, 0)) -> Import:
    return Import(module, *span, bindings=(Binding(alias or WILDCARD, module),))


def _project_folder(tree: Tree, folder: str) -> str:
    return next((above for above in folders.upward(folder) if folders.files_in(tree, above, (".csproj",))), "")


def _directives(text: str) -> tuple[Import, ...]:
    return tuple(_using(module, alias) for alias, module in _DIRECTIVE.findall(text)) if "global" in text else ()


def _files_by_project(tree: Tree) -> dict[str, list[str]]:
    by_project: dict[str, list[str]] = {}
    for path in tree.paths():
        if path.endswith(".cs"):
            by_project.setdefault(tree.derive(_project_folder, folders.parent(path)), []).append(path)
    return by_project


def _of_project(tree: Tree, folder: str) -> list[Ambient]:
    in_code = scanned(tree, tree.derive(_files_by_project).get(folder, []), _directives)
    usings = [Ambient(path, found) for path in sorted(in_code) for found in in_code[path]]
    shared = [folders.join(above, name) for above in folders.upward(folder) for name in _SHARED_FILES]
    for path in [*folders.files_in(tree, folder, (".csproj",)), *shared]:
        data = folders.text_at(tree, path).encode(errors="replace")
        usings += [Ambient(path, found) for found in in_project_file(data)]
    return usings
