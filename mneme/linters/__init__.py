"""Other linters' settings, read as bans. None of them is ever run. One more linter is a module and a row."""

from typing import NamedTuple

_PYTHON = (".py", ".pyi")
_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro")
_PROGRAM = ("js", "mjs", "cjs", "ts", "mts", "cts")


class Linter(NamedTuple):
    title: str
    module: str  # It has `read(file, tree)`, and `suppression(source, line, check)` if the linter has such comments.
    # The names of its settings, by precedence, each with a text that the file must hold to be meant for it.
    settings: dict[str, str]
    suffixes: tuple[str, ...]
    marks: tuple[str, ...] = ()  # A file of another name with one of these may hold settings that are inherited.
    nearest_wins: bool = True  # A subfolder's settings replace those from above.


LINTERS = {
    "ruff": Linter(
        "Ruff",
        "python.ruff",
        {".ruff.toml": "", "ruff.toml": "", "pyproject.toml": "[tool.ruff"},
        (*_PYTHON, ".ipynb"),
        marks=("banned-", "TID"),
    ),
    "import-linter": Linter(
        "import-linter",
        "python.import_linter",
        {"setup.cfg": "[importlinter", ".importlinter": "", "pyproject.toml": "[tool.importlinter"},
        _PYTHON,
        nearest_wins=False,
    ),
    "tach": Linter("tach", "python.tach", {"tach.toml": ""}, _PYTHON, nearest_wins=False),
    "eslint": Linter(
        "ESLint",
        "javascript.eslint",
        {f"eslint.config.{suffix}": "" for suffix in _PROGRAM}
        | {f".eslintrc{suffix}": "" for suffix in (".js", ".cjs", ".yaml", ".yml", ".json", "")}
        | {"package.json": '"eslintConfig"'},
        _JAVASCRIPT,
        marks=("no-restricted-",),
    ),
    "oxlint": Linter(
        "Oxlint",
        "javascript.eslint",
        {".oxlintrc.json": "", ".oxlintrc.jsonc": "", "oxlint.config.ts": ""},
        _JAVASCRIPT,
        marks=("no-restricted-",),
    ),
    "biome": Linter(
        "Biome", "javascript.biome", {"biome.json": "", "biome.jsonc": ""}, _JAVASCRIPT, marks=("noRestricted",)
    ),
    "dependency-cruiser": Linter(
        "dependency-cruiser",
        "javascript.dependency_cruiser",
        {f".dependency-cruiser.{suffix}": "" for suffix in ("json", *_PROGRAM)},
        _JAVASCRIPT,
        marks=("forbidden:", '"forbidden"'),
        nearest_wins=False,
    ),
    "golangci": Linter(
        "golangci-lint",
        "go.golangci",
        {f".golangci.{suffix}": "" for suffix in ("json", "toml", "yaml", "yml")},
        (".go",),
    ),
}
