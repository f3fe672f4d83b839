"""Biome's noRestrictedImports and noRestrictedGlobals."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mneme.errors import MnemeError
from mneme.languages.source import Source
from mneme.linters import comments, parsing
from mneme.linters.bans import Ban, Restriction, Scope, Unfollowed
from mneme.linters.javascript import restrictions
from mneme.linters.javascript.file_globs import scope_of
from mneme.linters.javascript.literals import Loader
from mneme.linters.javascript.restrictions import Names, RestrictedGlobal, RestrictedImport
from mneme.linters.reading import settings_in
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_GROUPS = ("style", "nursery")  # Version 1 has noRestrictedImports in the second.
_COMMENT = re.compile(r"(?://|/\*)\s*biome-ignore(?P<form>-all|-start|-end|)\s(?P<rules>[^:\n]*)")

_Restrictions = Iterator[tuple[Restriction, str]]


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    if not any("noRestricted" in layer.text for layer in _layers(file, tree)):
        return
    settings: dict[str, Any] = {}
    for layer in _layers(file, tree):
        settings = _merged(settings, parsing.json(layer, tree))
    linted = (_chosen(file, parsing.table_at(settings, "files")), _chosen(file, parsing.table_at(settings, "linter")))
    sections = [(Scope(), settings)]
    sections += [
        (_chosen(file, each), each) for each in parsing.shaped(settings.get("overrides", []), list[dict[str, Any]])
    ]
    switched_off = [scope for scope, section in sections if parsing.table_at(section, "linter").get("enabled") is False]
    for name, reader in _READERS.items():
        setting_it = [(scope, found) for scope, section in sections if (found := _setting(section, name))]
        home = next((layer for layer in reversed(_layers(file, tree)) if name in layer.text), file)
        options: dict[str, Any] = {}
        for number, (chosen, setting) in enumerate(setting_it):
            options = parsing.table_at(setting, "options") or options
            if setting.get("level") == "off":
                continue
            later = [scope for scope, _ in setting_it[number + 1 :]]
            scope = Scope((file.beside("**"),), within=(*linted, chosen), without=(*switched_off, *later))
            line, is_warning = home.line_of(name), setting.get("level") != "error"
            try:
                for restriction, message in reader(options):
                    yield Ban(home.path, line, name, restriction, scope, message, is_warning)
            except MnemeError as error:
                yield Unfollowed(home.path, line, f"in {name}, {error.message}")


def _layers(file: TextFile, tree: Tree) -> list[TextFile]:
    """The project's own files that this one extends, and then itself."""
    layers = []
    for name in parsing.texts(parsing.json(file, tree).get("extends")):
        extended = tree.derive(settings_in, "biome", "") if name == "//" else Loader(tree).find(file, name)
        if extended and extended != file:
            layers.append(extended)
    return [*layers, file]


def _merged(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}
    return earlier + later if isinstance(earlier, list) and isinstance(later, list) else later


def _chosen(file: TextFile, section: dict[str, Any]) -> Scope:
    if "includes" in section:
        return scope_of(file, section["includes"], with_folders=True)
    # In version 1 a pattern matches at any depth.
    include, ignore = (
        [f"**/{pattern.removeprefix('./')}" for pattern in parsing.texts(section.get(key))]
        for key in ("include", "ignore")
    )
    return scope_of(file, include or "**", with_folders=True).less(scope_of(file, ignore, with_folders=True))


def _setting(section: dict[str, Any], name: str) -> dict[str, Any]:
    rules = parsing.table_at(section, "linter", "rules")
    if rules.get("style") == "off":
        return {"level": "off"}
    for group in _GROUPS:
        if setting := parsing.table_at(rules, group).get(name):
            return setting if isinstance(setting, dict) else {"level": setting}
    return {}


def _imports(options: dict[str, Any]) -> _Restrictions:
    for module, written in parsing.table_at(options, "paths").items():
        entry = written if isinstance(written, dict) else {"message": written}
        restrictions.require_known(entry, {"message", "importNames", "allowImportNames"})
        restricted = restrictions.names_in(entry, "importNames", "importNamePattern")
        allowed = restrictions.names_in(entry, "allowImportNames", "allowImportNamePattern")
        yield RestrictedImport(module, restricted=restricted, allowed=allowed, covers_calls=True), _message(entry)
    for entry in parsing.shaped(options.get("patterns", []), list[dict[str, Any]]):
        restrictions.require_known(entry, {"message", "group", "importNamePattern", "invertImportNamePattern"})
        names = restrictions.names_in(entry, "importNames", "importNamePattern")
        names = Names(pattern=f"^(?:{names.pattern})$") if names else names
        shared = RestrictedImport("", "glob", covers_calls=True)
        shared = (
            replace(shared, allowed=names)
            if entry.get("invertImportNamePattern")
            else replace(shared, restricted=names)
        )
        for restriction in restrictions.of_group(parsing.texts(entry.get("group")), shared):
            yield restriction, _message(entry)


def _message(entry: dict[str, Any]) -> str:
    return parsing.shaped(entry.get("message", ""), str)


def _globals(options: dict[str, Any]) -> _Restrictions:
    denied = options.get("deniedGlobals", {})
    messages = dict.fromkeys(parsing.texts(denied), "") if isinstance(denied, list) else denied
    for name, message in parsing.shaped(messages, dict[str, str]).items():
        yield RestrictedGlobal(name), message


_READERS: dict[str, Callable[[dict[str, Any]], _Restrictions]] = {
    "noRestrictedImports": _imports,
    "noRestrictedGlobals": _globals,
}


def suppression(source: Source, line: int, check: str) -> int | None:
    names = {"lint", *(f"lint/{group}" for group in _GROUPS), *(f"lint/{group}/{check}" for group in _GROUPS)}
    started_at = None
    for comment in comments.directives(source, _COMMENT):
        form = comment.match["form"]
        if names.isdisjoint(comment.match["rules"].split()) or comment.line > line:
            continue
        if form == "-all" or (not form and comments.next_code_line(source, comment.line, b"//") == line):
            return comment.line
        if form:
            started_at = comment.line if form == "-start" else None
    return started_at
