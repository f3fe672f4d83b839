"""Ruff's banned-api and banned-module-level-imports."""

import re
from collections.abc import Iterator
from typing import Any

from mneme.drafting.draft import Draft, File, Origin, Untranslated, one_or_list
from mneme.drafting.settings import parsing
from mneme.workspace.tree import Tree


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    if "banned-" not in file.text:
        return
    settings = parsing.toml(file)
    if file.path.endswith("pyproject.toml"):
        settings = parsing.table_at(settings, "tool", "ruff")
    lint = settings | parsing.table_at(settings, "lint")  # Older files have no `lint` table.
    tidy = parsing.table_at(lint, "flake8-tidy-imports")

    def scope(code: str) -> dict[str, object]:
        left_out = [glob for pattern in _left_out(settings, lint, code) for glob in _globs(file, tree, pattern)]
        return {"include_paths": [file.beside("**/*.py")], "exclude_paths": list(dict.fromkeys(left_out))}

    for name, ban in parsing.table_at(tidy, "banned-api").items():
        origin = Origin(file.path, file.line_of("banned-api", name), f"Do not use {name}")
        advice = str(parsing.table_at(ban).get("msg", ""))
        yield Draft(origin, "FORBID_DEPENDENCY", {"value": name, **scope("TID251"), "instead": advice})
    if lazy := parsing.shaped(tidy.get("banned-module-level-imports", []), list[str]):
        line = file.line_of("banned-module-level-imports")
        origin = Origin(file.path, line, "Import slow modules only where they are used")
        fields = {"value": one_or_list(lazy), "lazy_imports": "allow", "type_imports": "allow", **scope("TID253")}
        yield Draft(origin, "FORBID_DEPENDENCY", fields | {"instead": "Import it inside the function that needs it."})


def _left_out(settings: dict[str, Any], lint: dict[str, Any], code: str) -> list[str]:
    """The patterns of the files in which ruff does not apply the check with this code."""
    written = [settings.get("exclude", []), settings.get("extend-exclude", []), lint.get("exclude", [])]
    patterns = [pattern for entry in written for pattern in parsing.shaped(entry, list[str])]
    for table in ("per-file-ignores", "extend-per-file-ignores"):
        for pattern, ignored in parsing.shaped(lint.get(table, {}), dict[str, list[str]]).items():
            if any(
                selector == "ALL" or (selector[:3] == code[:3] and code.startswith(selector)) for selector in ignored
            ):
                patterns.append(pattern)
    return patterns


def _globs(file: File, tree: Tree, pattern: str) -> list[str]:
    """Ruff's `*` also crosses folders, and a pattern with no slash matches a name at any depth."""
    clean = re.sub(r"\[[^]]*\]|\?", "*", pattern).strip("/").removeprefix("./")
    if clean.startswith("!"):
        return []
    segments = [f"**/{part.replace('**', '*')}" if re.match(r"\*(?!\*$)", part) else part for part in clean.split("/")]
    glob = "/".join(segments)
    if "/" not in glob and not tree.is_folder(file.beside(glob)):
        glob = f"**/{glob}"
    glob = file.beside(re.sub(r"(\*\*/)+\*$", "**", glob))
    return [glob if glob.endswith(("**", ".py", ".pyi", ".ipynb")) else f"{glob}/**"]
