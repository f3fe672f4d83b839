"""ESLint's and Oxlint's restricted imports, globals and properties."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mneme.errors import MnemeError
from mneme.languages.source import Source, text_of
from mneme.linters import comments, parsing
from mneme.linters.bans import Ban, Restriction, Scope, Unfollowed, regex
from mneme.linters.javascript import restrictions
from mneme.linters.javascript.eslint_sections import Section, Settings
from mneme.linters.javascript.literals import Loader
from mneme.linters.javascript.restrictions import RestrictedGlobal, RestrictedImport, RestrictedProperty
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_RESTRICTING = re.compile(r"(?:(?:eslint|@?typescript(?:-eslint)?|ts|import|import-x)/)?no-restricted-(\w+)")
_OFF, _WARNING, _ERROR = ("off", "0", "allow", "False"), ("warn", "1"), ("error", "2", "deny")  # YAML's `off` is false.
_IMPORT_OPTIONS = {"name", "group", "regex", "message", "caseSensitive", "allowTypeImports"}
_IMPORT_OPTIONS |= {"importNames", "importNamePattern", "allowImportNames", "allowImportNamePattern"}
_COMMENT = re.compile(
    r"(?://|/\*)\s*(?:es|ox)lint-(?P<verb>disable-next-line|disable-line|disable|enable)(?![\w-])(?P<rules>[^*\n]*)"
)
_SWITCHED_OFF = re.compile(r"""/\*\s*eslint\s(?P<rules>[^*]*)""")
_ONLY_BY_RUNNING = "only running the settings would tell"


def read(file: TextFile, tree: Tree) -> Iterator[Ban | Unfollowed]:
    loader = Loader(tree)
    settings = Settings(file, loader)
    read_scope = Scope((file.beside("**"),), without=tuple(settings.ignored))
    unread = list(_unread(loader, settings))
    yield from (Unfollowed(path, line, f"{_ONLY_BY_RUNNING} where {name} is set") for path, line, name in unread)
    names = (name for section in settings.sections for name in section.rules if _RESTRICTING.fullmatch(str(name)))
    # What could not be read may take the rule back for some files, and a false block is worse than a miss.
    in_doubt = {name for path, _, name in unread if path == file.path}
    for name in dict.fromkeys(name for name in names if name not in in_doubt):
        yield from _of_rule(name, [section for section in settings.sections if name in section.rules], read_scope)


def _place(section: Section, name: str) -> tuple[str, int]:
    places: dict[str, tuple[str, int]] = getattr(section.rules, "places", {})
    return places.get(name) or (section.file.path, section.file.line_of(name))


def _unread(loader: Loader, settings: Settings) -> Iterator[tuple[str, int, str]]:
    """Where a program sets such a rule, and its exported literals do not lead."""
    reached = {_place(section, name) for section in settings.sections for name in section.rules}
    for path, module in loader.modules.items():
        for key in module.source.nodes("(pair key: (string (string_fragment) @key))"):
            line = module.source.line_of(key.start_byte)
            if _RESTRICTING.fullmatch(text_of(key)) and (path, line) not in reached:
                yield path, line, text_of(key)


def _of_rule(name: str, sections: list[Section], read_scope: Scope) -> Iterator[Ban | Unfollowed]:
    """For each file, the level is that of the last section, and the options those of the last that has any."""
    scopes = [section.scope for section in sections if section.scope]
    settings = [parsing.listed(section.rules[name]) or ["off"] for section in sections]
    if _subject(name) not in _READERS:
        if any(str(setting[0]) not in _OFF for setting in settings):
            reason = f"{name} is left out, since mneme reads only restricted imports, globals and properties"
            yield Unfollowed(*_place(sections[0], name), reason)
        return
    if len(scopes) < len(sections):
        unknown = next(section for section in sections if section.scope is None)
        yield Unfollowed(*_place(unknown, name), f"{_ONLY_BY_RUNNING} which files {name} is set for")
        return
    for number, (level, *own_options) in enumerate(settings):
        path, line = _place(sections[number], name)
        if str(level) in _OFF:
            continue
        if str(level) not in _WARNING + _ERROR:
            yield Unfollowed(path, line, f"the level of {name} is not written as error, warn or off")
            continue
        in_force = read_scope._replace(within=(scopes[number],)).less(*scopes[number + 1 :])
        with_options = [number] if own_options else [n for n in range(number) if len(settings[n]) > 1]
        for giver in with_options:
            scope = in_force._replace(within=(scopes[number], scopes[giver]))
            scope = scope.less(*(scopes[later] for later in with_options if later > giver))
            for found, message in _restrictions(name, settings[giver][1:]):
                if found is None:
                    yield Unfollowed(path, line, f"in {name}, {message}")
                else:
                    yield Ban(path, line, name, found, scope, message, is_warning=str(level) in _WARNING)


def _subject(name: str) -> str:
    return name.rpartition("-")[2]


def _restrictions(name: str, options: list[Any]) -> Iterator[tuple[Restriction | None, str]]:
    """Each with its message, or None with the reason why it is not followed."""
    for entry in _entries(options):
        try:
            table = parsing.shaped(entry, dict[str, Any])
            message = table.get("message")
            for restriction in list(_READERS[_subject(name)](table)):
                yield restriction, message if isinstance(message, str) else ""
        except MnemeError as error:
            yield None, error.message


def _entries(options: list[Any]) -> list[Any]:
    """Each restriction as a mapping, whichever of the short forms it has."""
    entries: list[Any] = []
    for option in options:
        if not parsing.table_at(option).keys() & {"paths", "patterns", "globals"}:
            entries.append(option)
            continue
        entries += parsing.listed(option.get("paths")) + parsing.listed(option.get("globals"))
        patterns = parsing.listed(option.get("patterns"))
        is_one_group = any(isinstance(pattern, str) for pattern in patterns)
        entries += [{"group": patterns}] if is_one_group else patterns
    return [{"name": entry} if isinstance(entry, str) else entry for entry in entries]


def _imports(entry: dict[str, Any]) -> Iterator[Restriction]:
    restrictions.require_known(entry, _IMPORT_OPTIONS)
    shared = RestrictedImport(
        module=parsing.shaped(entry.get("name", entry.get("regex", "")), str),
        restricted=restrictions.names_in(entry, "importNames", "importNamePattern"),
        allowed=restrictions.names_in(entry, "allowImportNames", "allowImportNamePattern"),
        allows_types=parsing.shaped(entry.get("allowTypeImports", False), bool),
    )
    if "name" in entry:
        yield shared
        return
    shared = replace(shared, ignores_case=not entry.get("caseSensitive"))
    if "regex" in entry:
        regex(shared.module)
        yield replace(shared, syntax="regex")
    else:
        yield from restrictions.of_group(parsing.texts(entry.get("group")), replace(shared, syntax="gitignore"))


def _globals(entry: dict[str, Any]) -> Iterator[Restriction]:
    restrictions.require_known(entry, {"name", "message"})
    yield RestrictedGlobal(parsing.shaped(entry.get("name"), str))


def _properties(entry: dict[str, Any]) -> Iterator[Restriction]:
    restrictions.require_known(entry, {"object", "property", "message"})
    holder, name = parsing.texts([entry.get("object", ""), entry.get("property", "")])
    if holder or name:
        yield RestrictedProperty(holder, name)


_READERS: dict[str, Callable[[dict[str, Any]], Iterator[Restriction]]] = {
    "imports": _imports,
    "globals": _globals,
    "properties": _properties,
}


def suppression(source: Source, line: int, check: str) -> int | None:
    for comment in comments.directives(source, _SWITCHED_OFF):
        if re.search(rf"""(?<![\w/-]){re.escape(check)}["']?\s*:\W*(off|0)""", comment.match["rules"]):
            return comment.line
    disabled_at = None
    for comment in comments.directives(source, _COMMENT):
        verb, rules = comment.match["verb"], re.findall(r"[\w@/-]+", re.split(r"\s--", comment.match["rules"])[0])
        if rules and check not in rules:
            continue
        if (verb, comment.line) in (("disable-line", line), ("disable-next-line", line - 1)):
            return comment.line
        if verb in ("disable", "enable") and comment.line <= line:
            disabled_at = comment.line if verb == "disable" else None
    return disabled_at
