"""dependency-cruiser's forbidden dependencies, where its settings are JSON."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.drafting.settings.path_patterns import as_globs
from mneme.errors import MnemeError
from mneme.workspace.tree import Tree

_SOURCE_FILES = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
_SEVERITIES = {"error": "", "warn": "warn", "info": "warn"}
_EACH_FOLDER = re.compile(r"\(?\^\(?([\w./-]+?)/?\)?/?\(\[\^/\][+*]\)/?(?:\.[+*])?")


class _Rule(Struct):
    name: str = "unnamed"
    comment: str = ""
    severity: str = "warn"
    source: dict[str, Any] = field(name="from", default_factory=dict)
    to: dict[str, Any] = {}
    scope: str = "module"
    module: dict[str, Any] = {}


class _Settings(Struct):
    forbidden: list[_Rule] = []
    options: dict[str, Any] = {}


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if file.path.endswith(("js", "ts")):
        yield Untranslated(file.path, None, "these settings are a program, and mneme runs none")
        return
    written = parsing.json(file, tree)
    settings = parsing.shaped(written, _Settings)
    for rule in settings.forbidden:
        if rule.severity not in _SEVERITIES:
            continue
        line = file.line_of(f'"{rule.name}"')
        try:
            kind, fields = _translated(rule, settings.options, file, tree)
        except MnemeError as error:
            yield Untranslated(file.path, line, f"in {rule.name}, {error.message}")
            continue
        # Unless told otherwise, it reads TypeScript as compiled, when imports of types are gone.
        ignores_types = "type-only" in parsing.listed(rule.to.get("dependencyTypesNot"))
        if ignores_types or not settings.options.get("tsPreCompilationDeps"):
            fields["type_imports"] = "allow"
        origin = Origin(file.path, line, rule.name.replace("-", " ").capitalize(), rule.comment)
        yield Draft(origin, kind, fields | {"severity": _SEVERITIES[rule.severity]})
    for key in ("allowed", "required", "extends"):
        if written.get(key):
            yield Untranslated(file.path, file.line_of(f'"{key}"'), f"only `forbidden` is read, and not `{key}`")


def _translated(rule: _Rule, options: dict[str, Any], file: File, tree: Tree) -> tuple[str, dict[str, object]]:
    def paths(end: dict[str, Any], key: str) -> list[str]:
        below = tree.below(file.folder) if file.folder else tree
        return [_from_root(file, glob) for pattern in _patterns(end, key) for glob in as_globs(pattern, below)]

    _require_plain_conditions(rule)
    if folder := _folder_of_peers(rule):
        return "REQUIRE_INDEPENDENCE", {"value": file.beside(f"{folder}/*")}
    scope, left_out = paths(rule.source, "path"), paths(rule.source, "pathNot")
    excluded = options.get("exclude")
    left_out += paths(excluded if isinstance(excluded, dict) else {"path": excluded}, "path")
    if rule.to.get("circular"):
        if rule.to.keys() & {"path", "pathNot"}:
            raise MnemeError("the circle is narrowed to some targets")
        units = [f"{glob}/{_SOURCE_FILES}" if glob.endswith("**") else glob for glob in scope or [file.beside("**")]]
        return "FORBID_CYCLES", {"value": one_or_list(units), "exclude_paths": left_out}
    targets = paths(rule.to, "path")
    if not targets:
        raise MnemeError("no path is named as the target")
    return "FORBID_DEPENDENCY", {
        "value": one_or_list(targets),
        "except": paths(rule.to, "pathNot"),
        "include_paths": scope or [file.beside(f"**/{_SOURCE_FILES}")],
        "exclude_paths": left_out,
        "indirect": rule.to.get("reachable") is True,
    }


def _require_plain_conditions(rule: _Rule) -> None:
    others = (rule.source.keys() | rule.to.keys()) - {"path", "pathNot"}
    others -= {key for key in ("circular", "reachable") if rule.to.get(key) is True}
    if rule.to.get("dependencyTypesNot") == ["type-only"]:
        others.remove("dependencyTypesNot")
    if rule.module or rule.scope != "module":
        others.add("module" if rule.module else "scope")
    if others:
        raise MnemeError(f"no rule has the condition {', '.join(sorted(others))}")


def _patterns(end: dict[str, Any], key: str) -> list[str]:
    return parsing.shaped(parsing.listed(end.get(key)), list[str])


def _folder_of_peers(rule: _Rule) -> str | None:
    """The folder whose children may not import each other, which is written with a group and `$1`."""
    sources, targets, excepted = (
        _patterns(rule.source, "path"),
        _patterns(rule.to, "path"),
        _patterns(rule.to, "pathNot"),
    )
    each = _EACH_FOLDER.fullmatch(sources[0]) if len(sources) == len(targets) == len(excepted) == 1 else None
    if each is None or "pathNot" in rule.source or not re.search(r"\$[12]/?(\.[+*])?$", excepted[0]):
        return None
    is_same_folder = re.fullmatch(rf"\^({re.escape(each[1])}/|\$1)(\(?\[\^/\][+*]\)?/?)?(\.[+*])?", targets[0])
    return each[1] if is_same_folder else None


def _from_root(file: File, glob: str) -> str:
    """A path in node_modules stands for the package."""
    _, is_package, name = glob.rpartition("node_modules/")
    package = name.removesuffix("/**").removesuffix("*")
    return package if is_package and package.strip("*") else file.beside(glob)
