"""The files of settings that decide where imports lead, and which changes to them can matter."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

from mneme.languages import jsonc
from mneme.languages.folders import value_at
from mneme.model import Content, FileChange


class _Settings(NamedTuple):
    names: str  # Globs, with spaces between.
    reader: str
    gist: Callable[[str], object]  # All of a text that resolution looks at. A new dependency or version is not in it.


def _keys(names: str) -> Callable[[str], object]:
    def gist(text: str) -> object:
        data = jsonc.parsed(text.removeprefix("\ufeff"))
        return [(name, value) for name in names.split() if (value := value_at(data, *name.split(".")))]

    return gist


def _if_extended(text: str) -> object:
    """A tsconfig can extend a file of any name."""
    return _keys(_TSCONFIG_KEYS)(text) if '"compilerOptions"' in text else None


def _lines_with(pattern: str) -> Callable[[str], object]:
    """Those lines, each with the rest of a list that it opens."""
    found = re.compile(rf"(?:{pattern})[^\n\[]*(?:\[[^\]]*)?")

    def gist(text: str) -> object:
        return [text[text.rfind("\n", 0, match.start()) + 1 : match.end()] for match in found.finditer(text)]

    return gist


_PYTHON_ROOTS = (
    r"\b(?:where|pythonpath|mypy_path|extraPaths|python-source|package.dir|module-root|sources|packages|members|path)\b"
)
_TSCONFIG_KEYS = (
    "extends references include files compilerOptions.paths compilerOptions.baseUrl compilerOptions.rootDirs "
    "compilerOptions.customConditions"
)
_TABLE = (
    _Settings("package.json deno.json*", "javascript", _keys("name imports exports workspaces workspace")),
    _Settings("*sconfig*.json", "javascript", _keys(_TSCONFIG_KEYS)),
    _Settings("*.json", "javascript", _if_extended),
    _Settings("pnpm-workspace.yaml lerna.json nuxt.config.* svelte.config.*", "javascript", str),
    _Settings("pyproject.toml setup.cfg setup.py", "python", _lines_with(_PYTHON_ROOTS)),
    _Settings("go.mod", "go", _lines_with(r"\bmodule\b|=>")),
    _Settings("go.work", "go", str),
    _Settings("Cargo.toml", "rust", _lines_with(r"\b(?:name|path|package|members) *=")),
    _Settings("Package.swift", "swift", _lines_with(r"\bpath:")),
    _Settings("application.rb", "ruby", _lines_with("load_paths")),
    _Settings("*.cs", "csharp", _lines_with(r"\bglobal using\b")),
    _Settings("*.csproj Directory.Build.*", "csharp", _lines_with("<Using")),
)


def redirected_reader(change: FileChange) -> str | None:
    """The reader whose imports may lead elsewhere after this change, if there is one."""
    name = change.path.rpartition("/")[2]
    for settings in _TABLE:
        if any(fnmatchcase(name, glob) for glob in settings.names.split()):
            before, after = (_gist(settings, content) for content in (change.before, change.after))
            return settings.reader if before != after or (change.moved_from and after) else None
    return None


def _gist(settings: _Settings, content: Content | None) -> object:
    return (settings.gist(content) if isinstance(content, str) else None) or None
