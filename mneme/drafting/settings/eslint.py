"""ESLint's and Oxlint's no-restricted-imports, where the settings are JSON or YAML."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from mneme.decisions import plain_yaml
from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.workspace.tree import Tree

_RULE = "no-restricted-imports"
_SOURCE_FILES = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"
_SEVERITIES = {"error": "", "deny": "", "2": "", "warn": "warn", "1": "warn"}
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
            yield from _restrictions(file, parsing.listed(section.rules[name]), scope)


def _globs(file: File, settings: list[str | list[str]]) -> list[str]:
    globs = []
    for pattern in (pattern for setting in settings for pattern in parsing.listed(setting)):
        if pattern.startswith("!"):
            continue
        glob = re.sub(r"[@+]\(([^()]*)\)", lambda group: "{" + group[1].replace("|", ",") + "}", pattern)
        glob = re.sub(r"\?\((\w+)\)", r"{\1,}", re.sub(r"\[(\w+)\]", lambda set_: "{" + ",".join(set_[1]) + "}", glob))
        if "/" not in glob.rstrip("/"):
            glob = f"**/{glob}"
        if not re.search(r"[.*][^/]*$", glob.rstrip("/")) or glob.endswith("/"):
            glob = glob.rstrip("/") + "/**"  # A folder.
        globs.append(file.beside(glob.lstrip("/")))
    return list(dict.fromkeys(globs))


def _restrictions(file: File, setting: list[Any], scope: dict[str, list[str]]) -> Iterator[Draft | Untranslated]:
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
        if reason := _obstacle(entry, names, banned_whole):
            left_out.setdefault(reason, []).extend(names or ["a pattern"])
            continue
        forbidden = [name for name in names if not name.startswith("!")]
        excepted = [name[1:] for name in names if name.startswith("!")]
        if "name" in entry and not patterns & {f"{names[0]}/*", f"{names[0]}/**"}:
            excepted.append(f"{names[0]}/*")  # A path is that module alone, and a rule's name covers what is below.
        fields: dict[str, object] = {"value": one_or_list(forbidden), "except": excepted, **scope}
        if str(entry.get("allowTypeImports")).lower() == "true":
            fields["type_imports"] = "allow"
        fields |= {"severity": _SEVERITIES[str(level)], "instead": str(entry.get("message", ""))}
        yield Draft(Origin(file.path, line, f"Do not import {', '.join(forbidden)}"), "FORBID_DEPENDENCY", fields)
    for reason, names in left_out.items():
        listed = ", ".join(f"`{name}`" for name in names)
        yield Untranslated(file.path, file.line_of(_RULE), f"for {listed}, {reason}")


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
        return "the restriction is on how an import is spelt, and a rule goes by what it resolves to"
    for name in names:
        parent = re.sub(r"/\*+$", "", name)
        is_scope = re.fullmatch(r"@[^/]+", parent) is not None
        if parent != name and name[0] != "!" and not is_scope and parent not in (*banned_whole, *names):
            return f"a rule would cover {parent} itself too"
    return None
