"""The settings of tsconfig.json and jsconfig.json that say where an import leads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mneme import limits
from mneme.languages import folders, jsonc
from mneme.languages.folders import join, list_at, string_at, table_at, texts_at
from mneme.languages.readers.javascript import packages
from mneme.workspace.tree import Tree

_NAMES = ("tsconfig.json", "jsconfig.json")
_VARIANTS = tuple(f"tsconfig.{name}.json" for name in ("app", "lib", "build", "spec", "test", "node", "base"))
_OWN_FOLDER = "${configDir}"


class Settings(NamedTuple):
    """What is in force for one configuration file, with every path from the project's root."""

    aliases: tuple[tuple[str, tuple[str, ...]], ...] = ()  # Each pattern of `paths`, with its places.
    base: str | None = None
    merged_folders: tuple[str, ...] = ()
    source_folder: str | None = None
    output_folders: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    is_broken: bool = False

    def covers(self, path: str) -> bool:
        return _matches_any(self.include, path) and not _matches_any(self.exclude, path)


class _Written(NamedTuple):
    """A setting, and the folder of the file that sets it."""

    value: Any
    folder: str


def settings_for(tree: Tree, path: str) -> Settings:
    """Those of the closest configuration that covers the file or, if none does, of the closest one."""
    closest: list[Settings] = []
    for folder in folders.upward(folders.parent(path)):
        for settings in settings_in(tree, folder):
            if settings.covers(path):
                return settings
        closest = closest or list(settings_in(tree, folder))
    with_aliases = [settings for settings in closest if settings.aliases or settings.base is not None]
    return next(iter(with_aliases or closest), Settings())


def settings_in(tree: Tree, folder: str) -> Iterator[Settings]:
    """Those of each configuration in a folder. Each is read only when it is reached."""
    return (tree.derive(_settings, path) for path in tree.derive(_configurations_in, folder))


def _configurations_in(tree: Tree, folder: str) -> list[str]:
    """A folder's own configuration, then the files that it refers to, then its variants such as tsconfig.base.json."""
    paths = [join(folder, name) for name in _NAMES if tree.is_file(join(folder, name))]
    for path in paths:  # It grows as references are found.
        for reference in list_at(jsonc.read(tree, path), "references"):
            other = join(folders.parent(path), string_at(reference, "path"))
            # A folder's own tsconfig.json is found on the way up from its files.
            if other.endswith(".json") and other not in paths and len(paths) < limits.CONFIG_CHAIN_FILES:
                paths.append(other)
    variants = [join(folder, name) for name in _VARIANTS if tree.is_file(join(folder, name))]
    return list(dict.fromkeys([*paths, *variants]))


def _settings(tree: Tree, path: str) -> Settings:
    own_folder = folders.parent(path)
    written: dict[str, _Written] = {}
    is_broken = False
    for file in _chain(tree, path, set()):
        config = jsonc.read(tree, file)
        is_broken = is_broken or config is None
        lists = {key: value for key, value in (config or {}).items() if key in ("include", "exclude", "files")}
        for key, value in (table_at(config, "compilerOptions") | lists).items():
            written[key] = _Written(value, folders.parent(file))

    def place(folder: str, relative: str) -> str:
        if relative.startswith(_OWN_FOLDER):
            return join(own_folder, "." + relative.removeprefix(_OWN_FOLDER))
        return join(folder, relative.replace("\\", "/"))

    def places(key: str) -> tuple[str, ...]:
        value, folder = written.get(key, (None, ""))
        return tuple(place(folder, relative) for relative in texts_at(value))

    base = next(iter(places("baseUrl")), None)
    patterns, patterns_folder = written.get("paths", (None, ""))
    alias_folder = patterns_folder if base is None else base
    aliases = tuple(
        (pattern, tuple(place(alias_folder, relative) for relative in texts_at(patterns, pattern)))
        for pattern in table_at(patterns)
    )
    lists_its_files = "include" in written or "files" in written
    return Settings(
        aliases,
        base,
        merged_folders=places("rootDirs"),
        source_folder=next(iter(places("rootDir")), None),
        output_folders=places("outDir") + places("declarationDir"),
        conditions=tuple(texts_at(written.get("customConditions", (None, ""))[0])),
        include=places("include") + places("files") if lists_its_files else (own_folder,),
        exclude=places("exclude"),
        is_broken=is_broken,
    )


def _chain(tree: Tree, path: str, seen: set[str]) -> Iterator[str]:
    """The files that a configuration extends, the weakest first, and then itself."""
    if path in seen or len(seen) >= limits.CONFIG_CHAIN_FILES:
        return
    seen.add(path)
    for name in texts_at(jsonc.read(tree, path), "extends"):
        if extended := _extended(tree, folders.parent(path), name):
            yield from _chain(tree, extended, seen)
    yield path


def _extended(tree: Tree, folder: str, name: str) -> str | None:
    """An installed package is not read, since a commit does not hold it."""
    if name.startswith("."):
        places = [join(folder, name)]
    else:
        package_name, subpath = packages.split(name)
        package = packages.local_package(tree, folder, package_name)
        if package is None:
            return None
        places = [*packages.exported(package, subpath, ()), join(package.folder, subpath)]
    for place in places:
        for path in (place, place + ".json", join(place, "tsconfig.json")):
            if folders.text_at(tree, path):
                return path
    return None


def _matches_any(patterns: tuple[str, ...], path: str) -> bool:
    return any(_compiled(pattern).match(path + "/") for pattern in patterns)


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern of `include`. It covers what is below it, and ends in a slash, as the paths that it is tried on do."""
    parts = []
    for segment in filter(None, pattern.split("/")):
        if segment == "**":
            parts.append("(?:[^/]+/)*")
        else:
            parts.append(re.escape(segment).replace(r"\*", "[^/]*").replace(r"\?", "[^/]") + "/")
    return re.compile("".join(parts))
