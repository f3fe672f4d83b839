"""Other tools' settings as rules. One more tool is a module and a row."""

import re
from collections.abc import Iterator
from importlib import import_module

from mneme.drafting.draft import Draft, File, Untranslated
from mneme.workspace.tree import Tree

# Each module has `translate(file, tree)`. The pattern is for the names of the files that it is given.
_MODULES = {
    "import_linter": r"pyproject\.toml|setup\.cfg|\.importlinter",
    "tach": r"tach\.toml",
    "ruff": r"pyproject\.toml|\.?ruff\.toml",
    "dependency_cruiser": r"\.dependency-cruiser(\.json|\.[cm]?[jt]s)?",
    "eslint": r"\.eslintrc(\.json|\.ya?ml|\.c?js)?|eslint\.config\.[cm]?[jt]s|\.oxlintrc\.jsonc?|package\.json",
}
_ANY_NAME = re.compile("|".join(_MODULES.values()))


def is_settings_file(path: str) -> bool:
    return _ANY_NAME.fullmatch(path.rpartition("/")[2]) is not None


def translate(file: File, tree: Tree) -> Iterator[Draft | Untranslated]:
    name = file.path.rpartition("/")[2]
    for module, pattern in _MODULES.items():
        if re.fullmatch(pattern, name):
            yield from import_module(f"{__name__}.{module}").translate(file, tree)
