"""dependency-cruiser's forbidden dependencies."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from mneme.errors import MnemeError
from mneme.linters import parsing
from mneme.linters.bans import Ban, Scope, Unfollowed, Written
from mneme.linters.javascript import literals
from mneme.linters.javascript.path_patterns import as_globs
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_SOURCE_FILES = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
_SEVERITIES = ("error", "warn", "info")
_EACH_FOLDER = re.compile(r"\(?\^\(?([\w./-]+?)/?\)?/?\(\[\^/\][+*]\)/?(?:\.[+*])?")
_REFERS_BACK = re.compile(r"\$[12]/?(\.[+*])?$")


class _Rule(Struct):
    name: str = "unnamed"
    comment: str = ""
    severity: str = "warn"
    source: dict[str, Any] = field(name="from", default_factory=dict)
    to: dict[str, Any] = {}
    scope: str = "module"
    module: dict[str, Any] = {}


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    settings = parsing.shaped(literals.Loader(tree).load(file), dict[str, Any])
    options = parsing.shaped(settings.get("options", {}), dict[str, Any])
    for written in parsing.listed(settings.get("forbidden")):
        name = parsing.table_at(written).get("name", "a rule")
        line = file.line_of("forbidden", str(name))
        try:
            rule = parsing.shaped(written, _Rule)
            if rule.severity == "ignore":
                continue
            kind, fields, scope = _translated(rule, options, file, tree)
        except MnemeError as error:
            yield Unfollowed(file.path, line, f"in {name}, {error.message}")
            continue
        # Unless told otherwise, it reads TypeScript as compiled, when imports of types are gone.
        ignores_types = "type-only" in parsing.listed(rule.to.get("dependencyTypesNot"))
        if ignores_types or not options.get("tsPreCompilationDeps"):
            fields["type_imports"] = "allow"
        yield Ban(file.path, line, rule.name, Written(kind, fields), scope, rule.comment, rule.severity != "error")
    for key in ("allowed", "required", "extends"):
        if settings.get(key):
            yield Unfollowed(file.path, file.line_of(key), f"only `forbidden` is read, and not `{key}`")


def _translated(
    rule: _Rule, options: dict[str, Any], file: TextFile, tree: Tree
) -> tuple[str, dict[str, object], Scope]:
    def paths(end: dict[str, Any], key: str) -> list[str]:
        below = tree.below(file.folder) if file.folder else tree
        return [_from_root(file, glob) for pattern in _patterns(end, key) for glob in as_globs(pattern, below)]

    _require_plain_conditions(rule)
    unseen = paths(_filter(options, "exclude"), "path")  # No import from these counts, nor any of them.
    left_out = (*paths(rule.source, "pathNot"), *unseen)
    everything = (file.beside(f"**/{_SOURCE_FILES}"),)
    if folder := _folder_of_peers(rule):
        public = [pattern for pattern in _patterns(rule.to, "pathNot") if not _REFERS_BACK.search(pattern)]
        loose_files = file.beside(f"{folder}/*.*")  # A rule would take each for a member.
        excepted = [loose_files, *paths({"path": public}, "path"), *unseen]
        fields: dict[str, object] = {"value": file.beside(f"{folder}/*"), "except": excepted}
        return "REQUIRE_INDEPENDENCE", fields, Scope(everything, (loose_files, *left_out))
    scope = paths(rule.source, "path") or paths(_filter(options, "includeOnly"), "path")
    if rule.to.get("circular"):
        if rule.to.keys() & {"path", "pathNot"}:
            raise MnemeError("the circle is narrowed to some targets")
        units = [f"{glob}/{_SOURCE_FILES}" if glob.endswith("**") else glob for glob in scope or [file.beside("**")]]
        return "FORBID_CYCLES", {"value": units}, Scope(everything, left_out)
    targets = paths(rule.to, "path")
    if not targets:
        raise MnemeError("no path is named as the target")
    if any("node_modules" in target for target in targets):
        raise MnemeError("the target is every package")
    fields = {
        "value": targets,
        "except": paths(rule.to, "pathNot") + [glob for glob in unseen if "node_modules" not in glob],
        "indirect": rule.to.get("reachable") is True,
    }
    return "FORBID_DEPENDENCY", fields, Scope(tuple(scope) or everything, left_out)


def _filter(options: dict[str, Any], key: str) -> dict[str, Any]:
    """An option that is patterns, or a mapping with them as its `path`."""
    written = options.get(key)
    return written if isinstance(written, dict) else {"path": written}


def _require_plain_conditions(rule: _Rule) -> None:
    if rule.severity not in _SEVERITIES:
        raise MnemeError(f"the severity {rule.severity!r} is none of error, warn, info and ignore")
    others = (rule.source.keys() | rule.to.keys()) - {"path", "pathNot"}
    others -= {key for key in ("circular", "reachable") if rule.to.get(key) is True}
    if rule.to.get("dependencyTypesNot") == ["type-only"]:
        others.remove("dependencyTypesNot")
    if rule.module or rule.scope != "module":
        others.add("module" if rule.module else "scope")
    if others:
        raise MnemeError(f"no rule has the condition {', '.join(sorted(others))}")


def _patterns(end: dict[str, Any], key: str) -> list[str]:
    return parsing.texts(end.get(key))


def _folder_of_peers(rule: _Rule) -> str | None:
    """The folder whose children may not import each other, which is written with a group and `$1`."""
    sources, targets = _patterns(rule.source, "path"), _patterns(rule.to, "path")
    each = _EACH_FOLDER.fullmatch(sources[0]) if len(sources) == len(targets) == 1 else None
    if each is None or not any(map(_REFERS_BACK.search, _patterns(rule.to, "pathNot"))):
        return None
    is_same_folder = re.fullmatch(rf"\^({re.escape(each[1])}/|\$1)(\(?\[\^/\][+*]\)?/?)?(\.[+*])?", targets[0])
    return each[1] if is_same_folder else None


def _from_root(file: TextFile, glob: str) -> str:
    """A path in node_modules stands for the package."""
    _, is_package, name = glob.rpartition("node_modules/")
    package = name.removesuffix("/**")
    return package if is_package and package.strip("*") else file.beside(glob)
