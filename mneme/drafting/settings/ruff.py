"""Ruff's banned-api and banned-module-level-imports."""

import re
from collections.abc import Iterator
from typing import Any

from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.workspace.tree import Tree

_BANNED_API, _BANNED_AT_THE_TOP = "TID251", "TID253"


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if "banned-" not in file.text:
        return
    settings = parsing.toml(file)
    if file.path.endswith("pyproject.toml"):
        settings = parsing.table_at(settings, "tool", "ruff")
    lint = settings | parsing.table_at(settings, "lint")  # Older files have no `lint` table.
    tidy = parsing.table_at(lint, "flake8-tidy-imports")
    banned = parsing.table_at(tidy, "banned-api")
    lazy = parsing.shaped(tidy.get("banned-module-level-imports", []), list[str])
    if banned and _is_switched_off(lint, _BANNED_API):
        yield Untranslated(file.path, file.line_of("banned-api"), f"Ruff is told to ignore {_BANNED_API}")
    elif banned:
        scope = _scope(file, tree, settings, lint, _BANNED_API)
        for name, ban in banned.items():
            origin = Origin(file.path, file.line_of("banned-api", name), f"Do not use {name}")
            advice = str(parsing.table_at(ban).get("msg", ""))
            yield Draft(origin, "FORBID_DEPENDENCY", {"value": name, **scope, "instead": advice})
    if lazy and not _is_switched_off(lint, _BANNED_AT_THE_TOP):
        line = file.line_of("banned-module-level-imports")
        origin = Origin(file.path, line, "Import slow modules only where they are used")
        scope = _scope(file, tree, settings, lint, _BANNED_AT_THE_TOP)
        fields = {"value": one_or_list(lazy), "lazy_imports": "allow", "type_imports": "allow", **scope}
        yield Draft(origin, "FORBID_DEPENDENCY", fields | {"instead": "Import it inside the function that needs it."})


def _texts(table: dict[str, Any], *keys: str) -> list[str]:
    return [text for key in keys for text in parsing.shaped(table.get(key, []), list[str])]


def _precision(selectors: list[str], code: str) -> int:
    """The length of the longest selector that takes in this code. It is 1 for ALL, and 0 if there is none."""
    lengths = [len(selector) for selector in selectors if selector.startswith("TID") and code.startswith(selector)]
    return max(lengths, default=int("ALL" in selectors))


def _is_switched_off(lint: dict[str, Any], code: str) -> bool:
    """A check that is merely not selected here may be selected elsewhere, so only `ignore` counts."""
    ignored = _precision(_texts(lint, "ignore", "extend-ignore"), code)
    return ignored > 0 and ignored >= _precision(_texts(lint, "select", "extend-select"), code)


def _scope(file: File, tree: Tree, settings: dict[str, Any], lint: dict[str, Any], code: str) -> dict[str, list[str]]:
    """The files in which Ruff applies the check with this code."""
    left_out = _texts(settings, "exclude", "extend-exclude") + _texts(lint, "exclude")
    for table in ("per-file-ignores", "extend-per-file-ignores"):
        ignores = parsing.shaped(lint.get(table, {}), dict[str, list[str]])
        left_out += [pattern for pattern, selectors in ignores.items() if _precision(selectors, code)]
    # An ignore for "!src/**" means that the check applies only in src.
    only = [pattern[1:] for pattern in left_out if pattern.startswith("!")]
    included = [_glob(file, pattern) for pattern in only or _texts(settings, "include")]
    excluded = [_glob(file, pattern) for pattern in left_out if not pattern.startswith("!")]
    # Ruff's `include` usually lists pyproject.toml too, which holds no imports.
    code_globs = [glob for glob in included or [file.beside("**")] if not glob.endswith(".toml/**")]
    return {
        "include_paths": [_python_in(glob) for glob in code_globs],
        "exclude_paths": list(dict.fromkeys(excluded + _governed_below(file, tree))),
    }


def _python_in(glob: str) -> str:
    return f"{glob}/*.{{py,pyi}}" if glob.endswith("**") else glob


def _governed_below(file: File, tree: Tree) -> list[str]:
    """Ruff reads only the nearest settings, unless they extend others."""
    found = []
    for inner in file.below(tree, r"pyproject\.toml|\.?ruff\.toml"):
        is_for_ruff = inner.path.endswith("ruff.toml") or "[tool.ruff" in inner.text
        if is_for_ruff and not re.search(r"(?m)^extend *=", inner.text):
            found.append(inner.beside("**"))
    return found


def _glob(file: File, pattern: str) -> str:
    """Ruff's `*` also crosses folders, and a pattern with no slash matches a name at any depth."""
    clean = re.sub(r"\[[^]]*\]|\?", "*", pattern).strip("/").removeprefix("./")
    segments = [f"**/{part.replace('**', '*')}" if re.match(r"\*(?!\*$)", part) else part for part in clean.split("/")]
    glob = "/".join(segments) if "/" in pattern.rstrip("/") else "/".join(["**", *segments])
    glob = re.sub(r"(\*\*/)+", "**/", glob)
    glob = file.beside(re.sub(r"\*\*/\*+$", "**", glob))
    return glob if glob.endswith(("**", ".py", ".pyi", ".ipynb")) else f"{glob}/**"
