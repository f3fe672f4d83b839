"""Ruff's banned-api and banned-module-level-imports."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.linters import comments, parsing
from mneme.linters.bans import Ban, Scope, Unfollowed, Written
from mneme.linters.reading import settings_in
from mneme.workspace import globs
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_BANNED_API, _BANNED_AT_THE_TOP = "TID251", "TID253"
_NOQA = re.compile(r"(?i)# *(?P<file>(?:ruff|flake8) *: *)?noqa\b(?: *: *(?P<codes>[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?")
_RANGE = re.compile(r"# *ruff *: *(?P<verb>disable|enable|ignore|file-ignore) *\[(?P<codes>[^]\n]*)\]")


class _Layer(NamedTuple):
    """One file's settings. Its patterns are from its own folder, even where another file extends it."""

    file: TextFile
    top: dict[str, Any]
    lint: dict[str, Any]

    @property
    def tidy(self) -> dict[str, Any]:
        return parsing.table_at(self.lint, "flake8-tidy-imports")


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    if _is_never_reached(file, tree):
        return
    layers = _layers(file, tree)
    for key, code in (("banned-api", _BANNED_API), ("banned-module-level-imports", _BANNED_AT_THE_TOP)):
        layer = next((layer for layer in reversed(layers) if key in layer.tidy), None)
        if layer is None or not layer.tidy[key]:
            continue
        home = layer.file
        if not _is_selected(layers, code):
            yield Unfollowed(home.path, home.line_of(key), f"Ruff is not told to check {code}, so {key} bans nothing")
            continue
        scope = _scope(layers, code)
        for fields, message in _bans(layer.tidy[key], code):
            line = home.line_of(key, fields["value"])
            yield Ban(home.path, line, code, Written("FORBID_DEPENDENCY", fields), scope, message)


def _is_never_reached(file: TextFile, tree: Tree) -> bool:
    """Ruff does not enter a folder that the settings above it exclude, so those inside it count for nothing."""
    above = (tree.derive(settings_in, "ruff", folder) for folder in _folders_above(file.folder))
    outer = next(filter(None, above), None)
    if outer is None:
        return False
    try:
        sources = _in_force(_layers(outer, tree), "exclude")
        excluded = tuple(_glob(layer.file, pattern) for layer, key in sources for pattern in _texts(layer.top, key))
    except MnemeError:  # That is reported as the outer file is read.
        return False
    return bool(globs.first_match(excluded, file.path)) or _is_never_reached(outer, tree)


def _folders_above(folder: str) -> Iterator[str]:
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def _bans(setting: object, code: str) -> Iterator[tuple[dict[str, str], str]]:
    if code == _BANNED_API:
        for name, ban in parsing.shaped(setting, dict[str, dict[str, str]]).items():
            yield {"value": name}, ban.get("msg", "")
        return
    for name in parsing.texts(setting):
        fields = {"value": name, "lazy_imports": "allow", "type_imports": "allow"}
        yield fields, "Import it inside the function that needs it."


def _layers(file: TextFile, tree: Tree) -> list[_Layer]:
    """The files that this one extends, and then itself."""
    top = parsing.toml(file)
    if file.name == "pyproject.toml":
        top = parsing.table_at(top, "tool", "ruff")
    own = _Layer(file, top, top | parsing.table_at(top, "lint"))  # Older files have no `lint` table.
    if "extend" not in top:
        return [own]
    parent = file.beside(parsing.shaped(top["extend"], str))
    if tree.shared_text(parent) is None:
        raise MnemeError(f"it extends {top['extend']}, which is no file of this project", path=file.path)
    return [*_layers(TextFile.read(tree, parent), tree), own]


def _texts(table: dict[str, Any], *keys: str) -> list[str]:
    return [text for key in keys for text in parsing.texts(table.get(key))]


def _precision(selectors: list[str], code: str) -> int:
    """The length of the longest selector that takes in this code. It is 1 for ALL, and 0 if there is none."""
    lengths = [len(selector) for selector in selectors if selector.startswith("TID") and code.startswith(selector)]
    return max(lengths, default=int("ALL" in selectors))


def _is_selected(layers: list[_Layer], code: str) -> bool:
    """Settings with no `select` at all may leave that to the command line, so their bans count."""
    is_selected = True
    for layer in layers:
        selected = _precision(_texts(layer.lint, "select", "extend-select"), code)
        ignored = _precision(_texts(layer.lint, "ignore", "extend-ignore"), code)
        if selected or ignored or "select" in layer.lint:
            is_selected = selected > ignored
    return is_selected


def _in_force(layers: list[_Layer], key: str) -> list[tuple[_Layer, str]]:
    """Where a setting comes from: the last file that has it, and each that has its `extend-` form."""
    plain = [(layer, key) for layer in layers if key in layer.lint]
    return [*plain[-1:], *((layer, f"extend-{key}") for layer in layers)]


def _scope(layers: list[_Layer], code: str) -> Scope:
    """The files in which Ruff applies the check with this code."""
    excluded, only = [], []
    for layer, key in _in_force(layers, "exclude"):
        excluded += [_glob(layer.file, pattern) for pattern in _texts(layer.top, key) + _texts(layer.lint, key)]
    for layer, key in _in_force(layers, "per-file-ignores"):
        for pattern, selectors in parsing.shaped(layer.lint.get(key, {}), dict[str, list[str]]).items():
            if not _precision(selectors, code):
                continue
            if pattern.startswith("!"):  # An ignore for "!src/**" means that the check applies only in src.
                only.append(_glob(layer.file, pattern[1:]))
            else:
                excluded.append(_glob(layer.file, pattern))
    own = layers[-1]
    chosen = only or [_glob(own.file, pattern) for pattern in _texts(own.top, "include")] or [own.file.beside("**")]
    # Ruff's `include` usually lists pyproject.toml too, which holds no imports.
    included = [_python_in(glob) for glob in chosen if not glob.endswith(".toml/**")]
    return Scope(tuple(included), tuple(dict.fromkeys(excluded)))


def _python_in(glob: str) -> str:
    return f"{glob}/*.{{py,pyi,ipynb}}" if glob.endswith("**") else glob


def _glob(file: TextFile, pattern: str) -> str:
    """Ruff's `*` also crosses folders, and a pattern with no slash matches a name at any depth."""
    clean = re.sub(r"\[[^]]*\]|\?", "*", pattern).strip("/").removeprefix("./")
    segments = [f"**/{part.replace('**', '*')}" if re.match(r"\*(?!\*$)", part) else part for part in clean.split("/")]
    glob = "/".join(segments) if "/" in pattern.rstrip("/") else "/".join(["**", *segments])
    glob = re.sub(r"(\*\*/)+", "**/", glob)
    glob = file.beside(re.sub(r"\*\*/\*+$", "**", glob))
    return glob if glob.endswith(("**", ".py", ".pyi", ".ipynb")) else f"{glob}/**"


def suppression(source: Source, line: int, check: str) -> int | None:
    lines = comments.statement_lines(source, line)
    for noqa in comments.directives(source, _NOQA):
        is_for_it = not noqa.match["codes"] or check in re.findall(r"\w+", noqa.match["codes"])
        is_here = noqa.stands_alone if noqa.match["file"] else noqa.line in lines
        if is_for_it and is_here:
            return noqa.line
    disabled_at = None
    for comment in comments.directives(source, _RANGE):
        verb = comment.match["verb"]
        if check not in comment.match["codes"]:
            continue
        meant = comments.next_code_line(source, comment.line, b"#") if comment.stands_alone else comment.line
        if verb == "file-ignore" or (verb == "ignore" and meant in lines):
            return comment.line
        if verb != "ignore" and comment.line < line:
            disabled_at = comment.line if verb == "disable" else None
    return disabled_at
