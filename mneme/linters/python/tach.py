"""tach.toml: what each module may depend on."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.linters import comments, parsing
from mneme.linters.bans import Ban, Scope, Unfollowed, Written
from mneme.linters.python.modules import Modules
from mneme.workspace import globs
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_IGNORE = re.compile(r"# *tach-ignore\b")


class _Reference(Struct):
    path: str


class _Layer(Struct):
    name: str
    closed: bool = False  # Higher layers may not reach past it.


class _Module(Struct):
    path: str = ""
    paths: list[str] = []
    depends_on: list[str | _Reference] | None = None
    cannot_depend_on: list[str | _Reference] = []
    layer: str | None = None
    utility: bool = False
    unchecked: bool = False
    visibility: list[str] | None = None
    depends_on_external: list[str] | None = None
    cannot_depend_on_external: list[str] = []


class _Settings(Struct):
    modules: list[_Module] = []
    source_roots: list[str] = []
    layers: list[str | _Layer] = []
    layers_explicit_depends_on: bool = False
    ignore_type_checking_imports: bool = True
    forbid_circular_dependencies: bool = False
    exclude: list[str] = []
    interfaces: list[Any] = []
    root_module: str = "ignore"


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    settings = parsing.shaped(parsing.toml(file), _Settings)
    places = Modules(tree, [file.beside(root) for root in settings.source_roots or ["."]])
    left_out = _left_out(file, settings)
    declared = {}
    for module in settings.modules:
        if not module.path and not module.paths:
            raise MnemeError("a module has no path")
        for name in (name for pattern in module.paths or [module.path] for name in _expanded(places, pattern)):
            place = places.place(name)
            if place and not globs.first_match(left_out, place):
                declared[name] = msgspec.structs.replace(module, path=name)
    for path in sorted(path for path in tree.paths() if path.endswith("/tach.domain.toml")):
        domain = places.name_of(posixpath.dirname(path))
        if domain and not globs.first_match(left_out, path):
            declared[domain] = _Module(domain, unchecked=True, utility=True)
            yield Unfollowed(path, None, "a domain's own settings are not read, so imports to and from it are free")
    for module in declared.values():
        forbidden = [other.path for other in declared.values() if _is_forbidden(settings, places, module, other)]
        if forbidden and not module.unchecked:
            yield _ban(file, settings, places, module.path, forbidden, list(declared))
    for key in _without_counterpart(settings):
        yield Unfollowed(file.path, file.line_of(key), f"{key} has no exact counterpart")


def _without_counterpart(settings: _Settings) -> list[str]:
    is_set = {
        "interfaces": bool(settings.interfaces),
        "forbid_circular_dependencies": settings.forbid_circular_dependencies,
        "root_module": settings.root_module != "ignore",
        "depends_on_external": any(module.depends_on_external is not None for module in settings.modules),
        "cannot_depend_on_external": any(module.cannot_depend_on_external for module in settings.modules),
    }
    return [key for key in is_set if is_set[key]]


def _left_out(file: TextFile, settings: _Settings) -> tuple[str, ...]:
    patterns = [pattern.strip("/") for pattern in settings.exclude if re.fullmatch(r"[\w./*-]+", pattern)]
    return tuple(file.beside(pattern).removesuffix("/**") + "/**" for pattern in patterns)


def _expanded(places: Modules, pattern: str) -> list[str]:
    """In tach, `a.**` takes in `a` itself."""
    itself = places.expand(pattern.removesuffix(".**")) if pattern.endswith(".**") else []
    return itself + places.expand(pattern)


def _is_forbidden(settings: _Settings, places: Modules, module: _Module, other: _Module) -> bool:
    def among(references: list[str | _Reference], name: str) -> bool:
        patterns = [entry if isinstance(entry, str) else entry.path for entry in references]
        return any(name in _expanded(places, pattern) for pattern in patterns)

    if other is module:
        return False
    if among(module.cannot_depend_on, other.path):
        return True
    if other.visibility is not None and not among(list(other.visibility), module.path) and "*" not in other.visibility:
        return True
    layers = [_Layer(layer) if isinstance(layer, str) else layer for layer in settings.layers]
    names = [layer.name for layer in layers]
    if module.layer in names and other.layer in names and module.layer != other.layer:
        importer, imported = names.index(module.layer), names.index(other.layer)
        layers_between = layers[importer + 1 : imported]
        if imported < importer or any(layer.closed for layer in layers_between):
            return True
        if not settings.layers_explicit_depends_on:
            return False
    return module.depends_on is not None and not other.utility and not among(module.depends_on, other.path)


def _left_out_of(file: TextFile, settings: _Settings, places: Modules, name: str) -> list[str]:
    """The exclusions that can reach into one module. Tach's usual ones are too many to repeat in every rule."""
    folder = f"{places.place(name)}/"
    return [glob for glob in _left_out(file, settings) if glob.startswith(folder) or "*" in glob.removesuffix("/**")]


def _ban(
    file: TextFile, settings: _Settings, places: Modules, name: str, forbidden: list[str], declared: list[str]
) -> Ban:
    """A module that is declared inside another is not a part of it."""
    allowed = [other for other in declared if other not in forbidden]
    inner = places.globs([other for other in declared if other.startswith(f"{name}.")])
    fields: dict[str, object] = {
        "value": forbidden,
        "except": [other for other in allowed if other.startswith(tuple(f"{outer}." for outer in forbidden))],
    }
    if settings.ignore_type_checking_imports:
        fields["type_imports"] = "allow"
    scope = Scope(places.globs([name]), (*inner, *_left_out_of(file, settings, places, name)))
    line = file.line_of("[[modules]]", f'path = "{name}"\n')
    return Ban(file.path, line, name, Written("FORBID_DEPENDENCY", fields), scope)


def suppression(source: Source, line: int, check: str) -> int | None:
    lines = comments.statement_lines(source, line)
    for comment in comments.directives(source, _IGNORE):
        meant = comment.line + 1 if comment.stands_alone else comment.line
        if meant in lines:
            return comment.line
    return None
