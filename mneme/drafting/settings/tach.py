"""tach.toml: what each module may depend on."""

import posixpath
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.drafting.settings.python_modules import Modules
from mneme.workspace import globs
from mneme.workspace.tree import Tree


class _Reference(Struct):
    path: str


class _Layer(Struct):
    name: str


class _Module(Struct):
    path: str = ""
    paths: list[str] = []
    depends_on: list[str | _Reference] | None = None
    cannot_depend_on: list[str | _Reference] = []
    layer: str | None = None
    utility: bool = False
    unchecked: bool = False
    visibility: list[str] | None = None


class _Settings(Struct):
    modules: list[_Module] = []
    source_roots: list[str] = []
    layers: list[str | _Layer] = []
    layers_explicit_depends_on: bool = False
    ignore_type_checking_imports: bool = True
    forbid_circular_dependencies: bool = False
    exclude: list[str] = []
    interfaces: list[Any] = []


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    settings = parsing.shaped(parsing.toml(file), _Settings)
    places = Modules(tree, [file.beside(root) for root in settings.source_roots or ["."]])
    left_out = tuple(file.beside(pattern.strip("/")) + "/**" for pattern in settings.exclude)
    declared = {}
    for module in settings.modules:
        for name in (name for pattern in module.paths or [module.path] for name in places.expand(pattern)):
            place = places.place(name)
            if place and not globs.first_match(left_out, place):
                declared[name] = msgspec.structs.replace(module, path=name)
    for path in sorted(path for path in tree.paths() if path.endswith("/tach.domain.toml")):
        domain = places.name_of(posixpath.dirname(path))
        if domain and not globs.first_match(left_out, path):
            declared[domain] = _Module(domain, unchecked=True)
            yield Untranslated(path, None, "a domain's own settings are not read, so imports to and from it are free")
    for module in declared.values():
        forbidden = [other.path for other in declared.values() if _is_forbidden(settings, places, module, other)]
        if forbidden and not module.unchecked:
            yield _draft(file, settings, places, module.path, forbidden, list(declared))
    for key in ("interfaces", "forbid_circular_dependencies"):
        if getattr(settings, key):
            yield Untranslated(file.path, file.line_of(key), f"{key} has no exact counterpart")


def _is_forbidden(settings: _Settings, places: Modules, module: _Module, other: _Module) -> bool:
    def among(references: list[str | _Reference], name: str) -> bool:
        patterns = [entry if isinstance(entry, str) else entry.path for entry in references]
        return any(name in places.expand(pattern) for pattern in patterns)

    if other is module or other.unchecked:
        return False
    if among(module.cannot_depend_on, other.path):
        return True
    if other.visibility is not None and not among(list(other.visibility), module.path) and "*" not in other.visibility:
        return True
    layers = [layer if isinstance(layer, str) else layer.name for layer in settings.layers]
    if module.layer in layers and other.layer in layers and module.layer != other.layer:
        if layers.index(other.layer) < layers.index(module.layer):
            return True
        if not settings.layers_explicit_depends_on:
            return False
    return module.depends_on is not None and not other.utility and not among(module.depends_on, other.path)


def _draft(
    file: File, settings: _Settings, places: Modules, name: str, forbidden: list[str], declared: list[str]
) -> Draft:
    """A module that is declared inside another is not a part of it."""
    allowed = [other for other in declared if other not in forbidden]
    fields: dict[str, object] = {
        "value": one_or_list(forbidden),
        "except": [other for other in allowed if other.startswith(tuple(f"{outer}." for outer in forbidden))],
        "include_paths": places.globs([name]),
        "exclude_paths": places.globs([other for other in declared if other.startswith(f"{name}.")]),
    }
    if settings.ignore_type_checking_imports:
        fields["type_imports"] = "allow"
    line = file.line_of("[[modules]]", f'path = "{name}"\n')
    return Draft(
        Origin(file.path, line, f"Modules depend only on what {file.path} allows"), "FORBID_DEPENDENCY", fields
    )
