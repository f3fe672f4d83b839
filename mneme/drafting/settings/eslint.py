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
from mneme.errors import MnemeError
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
    root: bool = False

    def restrictions(self) -> dict[str, list[Any]]:
        """The rule's level and options, under each name by which it is set."""
        return {name: parsing.listed(value) for name, value in self.rules.items() if name.rpartition("/")[2] == _RULE}


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if _RULE not in file.text:
        return
    if _is_a_program(file):
        yield Untranslated(file.path, file.line_of(_RULE), "these settings are a program, and mneme runs none")
        return
    top = _parsed(file, tree)
    ignored = [*parsing.listed(top.ignore_patterns), *_ignore_file(file, tree)]
    if any(pattern.startswith("!") for pattern in ignored):
        yield Untranslated(file.path, None, "files that a `!` takes back from the ignored ones stay left out")
    never_read = [glob.removesuffix("/**") + "/**" for glob in _globs(file, ignored)] + _governed_below(file, tree)
    sections = [top, *top.overrides]
    for number, section in enumerate(sections):
        for name, setting in section.restrictions().items():
            # A later override that sets the rule replaces it for its own files.
            later = [override for override in sections[number + 1 :] if name in override.rules]
            if any(override.excluded_files for override in later):
                yield Untranslated(file.path, file.line_of("excludedFiles"), "an override's excludedFiles get no rule")
            replaced = [glob for override in later for glob in _globs(file, override.files)]
            scope = {
                "include_paths": _globs(file, section.files) or [file.beside(_SOURCE_FILES)],
                "exclude_paths": list(dict.fromkeys(_globs(file, section.excluded_files) + never_read + replaced)),
            }
            is_only_a_level = len(setting) == 1
            inherited = top.restrictions().get(name, [])[1:] if is_only_a_level else []
            yield from _restrictions(file, tree, setting + inherited, scope)


def _is_a_program(file: File) -> bool:
    return file.path.endswith(("js", "ts"))


def _parsed(file: File, tree: Tree) -> _Section:
    is_yaml = file.path.endswith("ml") or not file.text.lstrip().startswith(("{", "/"))
    written = plain_yaml.load(file.text) if is_yaml else parsing.json(file, tree)
    if file.path.endswith("package.json"):
        written = parsing.table_at(written, "eslintConfig")
    return parsing.shaped(written, _Section)


def _ignore_file(file: File, tree: Tree) -> list[str]:
    lines = File.read(tree, file.beside(".eslintignore")).text.split("\n")
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def _governed_below(file: File, tree: Tree) -> list[str]:
    """The files for which settings in a subfolder replace this file's restrictions."""
    found = []
    for inner in file.below(tree, r"\.eslintrc(\.\w+)?|\.oxlintrc\.jsonc?"):
        try:
            top = _parsed(inner, tree)
        except MnemeError:  # It is a program, or broken.
            top = _Section(root=re.search(rf"{_RULE}|root\W+true", inner.text) is not None)
        if top.root or top.restrictions() or "oxlint" in inner.path:
            found.append(inner.beside("**"))
        else:
            found += [glob for part in top.overrides if part.restrictions() for glob in _globs(inner, part.files)]
    return found


def _globs(file: File, patterns: str | list[str]) -> list[str]:
    return [file.beside(_as_glob(pattern)) for pattern in parsing.listed(patterns) if not pattern.startswith("!")]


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
    if str(level) in ("off", "0", "allow", "False"):  # YAML reads a bare `off` as false.
        return
    if str(level) not in _SEVERITIES:
        yield Untranslated(file.path, file.line_of(_RULE), f"the level {level!r} is none of error, warn and off")
        return
    entries = _entries(options)
    left_out: dict[str, list[str]] = {}
    for entry in entries:
        names = parsing.shaped(parsing.listed(entry.get("name") or entry.get("group")), list[str])
        line = file.line_of(_RULE, *names[:1])
        # A package's own files reach each other by relative imports, which ESLint does not take for its name.
        own_files = [f"{folder}/**" for name, folder in tree.derive(_workspace) if _may_name(names, name)]
        is_about_itself = all(globs.first_match(tuple(own_files), glob) for glob in scope["include_paths"])
        reason = _BY_SPELLING if is_about_itself else _obstacle(entry, names)
        if reason:
            left_out.setdefault(reason, []).extend(names or ["an entry"])
            continue
        forbidden = [name for name in names if not name.startswith("!")]
        excepted = [name[1:] for name in names if name.startswith("!")]
        if "name" in entry:
            excepted.append(f"{names[0]}/*")  # A path is that module alone, and a rule's name covers what is below.
        fields: dict[str, object] = {"value": one_or_list(list(map(_as_name, forbidden))), "except": excepted, **scope}
        fields["exclude_paths"] = scope["exclude_paths"] + own_files
        fields["lazy_imports"] = "allow"  # Teams restrict a heavy module so that it is loaded by `import()`.
        if str(entry.get("allowTypeImports")).lower() == "true":
            fields["type_imports"] = "allow"
        fields |= {"severity": _SEVERITIES[str(level)], "instead": str(entry.get("message", ""))}
        yield Draft(Origin(file.path, line, f"Do not import {', '.join(forbidden)}"), "FORBID_DEPENDENCY", fields)
    for reason, names in left_out.items():
        listed = ", ".join(f"`{name}`" for name in names)
        yield Untranslated(file.path, file.line_of(_RULE), f"for {listed}, {reason}")


def _as_name(pattern: str) -> str:
    """In a rule, `a/*` covers `a` itself too. `a/*/` covers only what is below it, as ESLint's pattern does."""
    parent = re.sub(r"/(\*\*/)?\*+$", "", pattern)
    is_scope = re.fullmatch(r"@[^/]+", parent) is not None
    return pattern if parent == pattern or is_scope else f"{parent}/*/"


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


def _obstacle(entry: dict[str, Any], names: list[str]) -> str | None:
    if others := entry.keys() - _UNDERSTOOD:
        return f"no rule has the condition {', '.join(sorted(others))}"
    if not names:
        return "no module is named"
    if any(re.match(r"!?(\.|\*|[@~#]/)", name) for name in names):
        return _BY_SPELLING
    return _BY_SPELLING if "node:" in str(entry.get("message")) else None  # As in "Write node:fs, not fs".
