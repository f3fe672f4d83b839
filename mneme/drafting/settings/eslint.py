"""ESLint's and Oxlint's no-restricted-imports, where the settings are JSON or YAML."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from mneme.decisions import plain_yaml
from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.languages import jsonc
from mneme.workspace import globs
from mneme.workspace.tree import Tree

_RULE = "no-restricted-imports"
_SOURCE_FILES = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"
_SEVERITIES = {"error": "", "deny": "", "2": "", "warn": "warn", "1": "warn"}
_BY_SPELLING = "the restriction is on how an import is spelt, and a rule goes by what it resolves to"
_UNDERSTOOD = {"name", "group", "message", "allowTypeImports", "caseSensitive"}


class _Section(Struct, rename="camel"):
    """The whole file, or one of its overrides."""

    rules: dict[str, Any] = {}
    files: str | list[str] = []
    excluded_files: str | list[str] = []
    ignore_patterns: str | list[str] = []
    overrides: list["_Section"] = []


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if _RULE not in file.text:
        return
    if file.path.endswith(("js", "ts")):
        yield Untranslated(file.path, file.line_of(_RULE), "these settings are a program, and mneme runs none")
        return
    is_yaml = file.path.endswith("ml") or not file.text.lstrip().startswith(("{", "/"))
    written = plain_yaml.load(file.text) if is_yaml else parsing.json(file, tree)
    if file.path.endswith("package.json"):
        written = parsing.table_at(written, "eslintConfig")
    top = parsing.shaped(written, _Section)
    sections = [top, *top.overrides]
    for number, section in enumerate(sections):
        for name in (name for name in section.rules if name.rpartition("/")[2] == _RULE):
            # A later override that sets the rule replaces it for its own files.
            replaced = [later.files for later in sections[number + 1 :] if name in later.rules]
            left_out = [section.excluded_files, top.ignore_patterns, *replaced]
            scope = {
                "include_paths": _globs(file, [section.files]) or [file.beside(_SOURCE_FILES)],
                "exclude_paths": _globs(file, left_out),
            }
            yield from _restrictions(file, tree, parsing.listed(section.rules[name]), scope)


def _globs(file: File, settings: list[str | list[str]]) -> list[str]:
    patterns = [pattern for setting in settings for pattern in parsing.listed(setting)]
    return list(dict.fromkeys(file.beside(_as_glob(pattern)) for pattern in patterns if not pattern.startswith("!")))


def _as_glob(pattern: str) -> str:
    """`@(a|b)`, `?(x)` and `[jt]` become braces. A name with no slash is at any depth, and a folder holds files."""
    glob = re.sub(r"[@+]\(([^()]*)\)", lambda choice: "{" + choice[1].replace("|", ",") + "}", pattern)
    glob = re.sub(r"\[(\w+)\]", lambda letters: "{" + ",".join(letters[1]) + "}", glob)
    glob = re.sub(r"\?\((\w+)\)", r"{\1,}", glob).rstrip("/")
    if "/" not in glob:
        glob = f"**/{glob}"
    is_folder = pattern.endswith("/") or not re.search(r"[.*][^/]*$", glob)
    return glob.lstrip("/") + "/**" if is_folder else glob.lstrip("/")


def _restrictions(
    file: File, tree: Tree, setting: list[Any], scope: dict[str, list[str]]
) -> Iterator[Draft | Untranslated]:
    level, *options = setting or ["off"]
    if str(level) not in _SEVERITIES:
        return
    entries = _entries(options)
    banned_whole = {entry["name"] for entry in entries if "name" in entry and entry.keys() <= _UNDERSTOOD}
    patterns = {pattern for entry in entries for pattern in parsing.listed(entry.get("group"))}
    left_out: dict[str, list[str]] = {}
    for entry in entries:
        names = parsing.shaped(parsing.listed(entry.get("name") or entry.get("group")), list[str])
        line = file.line_of(_RULE, *names[:1])
        # A package's own files reach each other by relative imports, which ESLint does not take for its name.
        own_files = [f"{folder}/**" for name, folder in tree.derive(_workspace) if _may_name(names, name)]
        is_about_itself = all(globs.first_match(tuple(own_files), glob) for glob in scope["include_paths"])
        reason = _BY_SPELLING if is_about_itself else _obstacle(entry, names, banned_whole)
        if reason:
            left_out.setdefault(reason, []).extend(names or ["a pattern"])
            continue
        forbidden = [name for name in names if not name.startswith("!")]
        excepted = [name[1:] for name in names if name.startswith("!")]
        if "name" in entry and not patterns & {f"{names[0]}/*", f"{names[0]}/**"}:
            excepted.append(f"{names[0]}/*")  # A path is that module alone, and a rule's name covers what is below.
        fields: dict[str, object] = {"value": one_or_list(forbidden), "except": excepted, **scope}
        fields["exclude_paths"] = scope["exclude_paths"] + own_files
        if str(entry.get("allowTypeImports")).lower() == "true":
            fields["type_imports"] = "allow"
        fields |= {"severity": _SEVERITIES[str(level)], "instead": str(entry.get("message", ""))}
        yield Draft(Origin(file.path, line, f"Do not import {', '.join(forbidden)}"), "FORBID_DEPENDENCY", fields)
    for reason, names in left_out.items():
        listed = ", ".join(f"`{name}`" for name in names)
        yield Untranslated(file.path, file.line_of(_RULE), f"for {listed}, {reason}")


def _workspace(tree: Tree) -> list[tuple[str, str]]:
    """The name and the folder of each package that the project itself holds."""
    manifests = [path for path in tree.paths() if path.endswith("/package.json")]
    named = [((jsonc.read(tree, path) or {}).get("name"), posixpath.dirname(path)) for path in manifests]
    return [(name, folder) for name, folder in named if isinstance(name, str)]


def _may_name(patterns: list[str], package: str) -> bool:
    return any(pattern.startswith(f"{package}/") or fnmatchcase(package, pattern) for pattern in patterns)


def _entries(options: list[Any]) -> list[dict[str, Any]]:
    """Each restriction as a mapping: with `name` for one module, or with `group` for patterns."""
    paths: list[Any] = []
    patterns: list[Any] = []
    for option in options:
        if isinstance(option, dict) and option.keys() & {"paths", "patterns"}:
            paths += parsing.listed(option.get("paths"))
            patterns += parsing.listed(option.get("patterns"))
        else:
            paths.append(option)
    entries = [path if isinstance(path, dict) else {"name": path} for path in paths]
    entries += [pattern for pattern in patterns if isinstance(pattern, dict)]
    if bare := [pattern for pattern in patterns if isinstance(pattern, str)]:
        entries.append({"group": bare})
    return entries


def _obstacle(entry: dict[str, Any], names: list[str], banned_whole: set[str]) -> str | None:
    if others := entry.keys() - _UNDERSTOOD:
        return f"no rule has the condition {', '.join(sorted(others))}"
    if not names or any(re.match(r"!?(\.|\*|[@~#]/)", name) for name in names):
        return _BY_SPELLING
    for name in names:
        parent = re.sub(r"/\*+$", "", name)
        is_scope = re.fullmatch(r"@[^/]+", parent) is not None
        if parent != name and name[0] != "!" and not is_scope and parent not in (*banned_whole, *names):
            return f"a rule would cover {parent} itself too"
    return None
