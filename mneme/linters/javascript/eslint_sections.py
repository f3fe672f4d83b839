"""ESLint's settings, flat or cascading, as one list in which a later section overrides an earlier."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from mneme.errors import MnemeError
from mneme.linters import parsing
from mneme.linters.bans import Scope
from mneme.linters.javascript.file_globs import scope_of
from mneme.linters.javascript.literals import SPREAD, Loader
from mneme.linters.reading import settings_in
from mneme.workspace.text_file import TextFile

_NEVER_READ = Scope(("**/node_modules/**",))
_DOT_FILES = Scope(("**/.*/**",))  # The cascading settings pass over these too.


class Section(NamedTuple):
    file: TextFile
    rules: dict[str, Any]
    scope: Scope | None  # None where only running the settings would tell.


class Settings:
    def __init__(self, file: TextFile, loader: Loader) -> None:
        self.sections: list[Section] = []
        self.ignored = [_NEVER_READ]
        self._loader = loader
        if file.name.startswith("eslint.config."):
            self._read_flat(file)
        else:
            self._read_cascade(file)

    def _read_flat(self, file: TextFile) -> None:
        ignores: list[str] = []
        for entry in self._entries(self._loader.load(file)):
            if "ignores" in entry and entry.keys() <= {"ignores", "name"}:
                ignores += [pattern for pattern in parsing.listed(entry["ignores"]) if isinstance(pattern, str)]
            else:
                self._add_flat(file, entry, Scope())
        self.ignored.append(scope_of(file, ignores, with_folders=True))

    def _entries(self, value: Any) -> Iterator[dict[str, Any]]:
        self._loader.spend(1)
        if isinstance(value, dict):
            yield value
        elif isinstance(value, list):
            for inner in value:
                yield from self._entries(inner)

    def _add_flat(self, file: TextFile, entry: dict[str, Any], outer: Scope | None) -> None:
        scope = outer and _flat_scope(file, entry, outer)
        for extended in self._entries(entry.get("extends")):
            self._add_flat(file, extended, scope)
        self.sections.append(Section(file, parsing.table_at(entry, "rules"), scope))
        for override in self._entries(entry.get("overrides")):  # FlatCompat's `config` takes the older form.
            self._add_cascading(file, file, override, scope and _override_scope(file, override, scope))

    def _read_cascade(self, file: TextFile) -> None:
        top = self._top_of(file)
        is_eslint = "oxlint" not in file.name
        if is_eslint and top.get("root") is not True and (outer := self._next_above(file.folder)):
            self._read_cascade(outer)
        self._add_cascading(file, file, top, Scope())
        if is_eslint:
            self.ignored.append(_DOT_FILES)
        lines = map(str.strip, TextFile.read(self._loader.tree, file.beside(".eslintignore")).text.split("\n"))
        ignores = [line for line in lines if line and not line.startswith("#")]
        ignores += [pattern for pattern in parsing.listed(top.get("ignorePatterns")) if isinstance(pattern, str)]
        self.ignored.append(scope_of(file, ignores, at_any_depth=True, with_folders=True))

    def _top_of(self, file: TextFile) -> dict[str, Any]:
        written = self._loader.load(file)
        if isinstance(written, list):  # The argument of Oxlint's `defineConfig`.
            return next(self._entries(written), {})
        return parsing.table_at(written, "eslintConfig") if file.name == "package.json" else parsing.table_at(written)

    def _next_above(self, folder: str) -> TextFile | None:
        while folder:
            folder = posixpath.dirname(folder)
            if found := self._loader.tree.derive(settings_in, "eslint", folder):
                return None if found.name.startswith("eslint.config.") else found
        return None

    def _add_cascading(self, base: TextFile, file: TextFile, entry: dict[str, Any], scope: Scope | None) -> None:
        """Patterns are from the folder of `base`, also in the files that it extends."""
        self._loader.spend(1)
        for name in parsing.listed(entry.get("extends")):
            if isinstance(name, str) and (extended := self._loader.find(file, name)):
                self._add_cascading(base, extended, self._top_of(extended), scope)
            for imported in self._entries(name):
                self._add_cascading(base, file, imported, scope)
        self.sections.append(Section(file, parsing.table_at(entry, "rules"), scope))
        for override in self._entries(entry.get("overrides")):
            self._add_cascading(base, file, override, scope and _override_scope(base, override, scope))


def _flat_scope(file: TextFile, entry: dict[str, Any], outer: Scope) -> Scope | None:
    if SPREAD in entry and "files" not in entry:
        return None
    try:
        chosen = scope_of(file, entry.get("files", "**"))
        return Scope(within=(outer, chosen), without=(scope_of(file, entry.get("ignores")),))
    except MnemeError:
        return None


def _override_scope(file: TextFile, override: dict[str, Any], outer: Scope) -> Scope | None:
    try:
        chosen = scope_of(file, override.get("files"), at_any_depth=True)
        left_out = scope_of(file, override.get("excludedFiles", override.get("excludeFiles")), at_any_depth=True)
        return Scope(within=(outer, chosen), without=(left_out,))
    except MnemeError:
        return None
