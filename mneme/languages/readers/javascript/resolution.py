"""From a specifier to a file, in the order in which TypeScript and Node look."""

import re
from collections.abc import Iterable, Iterator

from mneme.languages import folders
from mneme.languages.folders import join, string_at, table_at
from mneme.languages.reader import Import, Name, Origin, Target
from mneme.languages.readers.javascript import files, frameworks, packages, tsconfig
from mneme.languages.readers.javascript.packages import Package
from mneme.workspace.tree import Tree, is_outside

_NODE_MODULES = (
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib"
)
_STANDARD = frozenset(_NODE_MODULES.split())
_OUTPUT_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs", "es", "types")
_ALIAS = re.compile(r"@/|@$|~|#|/")

# SvelteKit and React Router generate these for each route, and no commit holds them.
_ROUTE_TYPES = re.compile(r"\./\$types(\.js)?|\./\+types(/.+)?")
_FROM_A_CDN = re.compile(r"https://(?:esm\.sh|esm\.run|unpkg\.com|cdn\.skypack\.dev|cdn\.jsdelivr\.net/npm)/")


def resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    specifier = _plain(found.module)
    return [_Resolver(tree, path).resolve(specifier)] if specifier else []


def names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    """A file's name inside its workspace package."""
    for package in tree.derive(packages.enclosing, folders.parent(path)):
        if package.name and package.folder:
            return ((*_segments(package.name), *folders.segments_below(package.folder, files.module_of(path))),)
    return ()


def spellings(value: str) -> set[Name]:
    value = value.removeprefix("node:")
    # `chart.js` is a package, and `lodash/get.js` is `lodash/get`.
    bare = files.without_suffix(value) if packages.split(value)[1] else value
    return {_segments(value), _segments(bare)}


def _segments(specifier: str) -> Name:
    return tuple(filter(None, specifier.split("/")))


def _plain(specifier: str) -> str:
    """The specifier without a bundler's loaders before it, or a query after it."""
    specifier = specifier.rpartition("!")[2]
    return specifier[:1] + re.split(r"\?|#(?!/)", specifier[1:], maxsplit=1)[0]


def _outside(origin: Origin, *specifiers: str) -> Target:
    """The first specifier is the real one."""
    spelt = [spelling for specifier in specifiers for spelling in sorted(spellings(specifier))]
    return Target(origin, "/".join(spelt[0]), tuple(dict.fromkeys(spelt)))


class _Resolver:
    """Resolves the specifiers of one file."""

    def __init__(self, tree: Tree, path: str) -> None:
        self._tree, self._path = tree, path
        self._folder = folders.parent(path)
        self._prefers_types = not path.endswith((".js", ".jsx", ".mjs", ".cjs"))

    @property
    def _settings(self) -> tsconfig.Settings:
        return self._tree.derive(tsconfig.settings_for, self._path)

    @property
    def _packages(self) -> list[Package]:
        return self._tree.derive(packages.enclosing, self._folder)

    def resolve(self, specifier: str) -> Target:
        if specifier.split("/")[0] in (".", ".."):
            return self._relative(specifier)
        return self._aliased(specifier) or self._mapped(specifier) or self._bare(specifier)

    def _find(self, places: Iterable[str]) -> str | None:
        for place in places:
            if "node_modules/" not in place and (file := files.find(self._tree, place, self._prefers_types)):
                return file
        return None

    def _relative(self, specifier: str) -> Target:
        place = join(self._folder, specifier)
        if "node_modules/" in place:
            return _outside(Origin.PACKAGE, place.rpartition("node_modules/")[2])
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        file = files.find(self._tree, place, self._prefers_types, is_folder) or self._find(self._merged(place))
        if file:
            return self._project_file(file)
        if _ROUTE_TYPES.fullmatch(specifier):
            return Target(Origin.PROJECT, files.module_of(place), (), place)
        return Target(Origin.UNRESOLVED, files.module_of(place), (), "" if is_outside(place) else place)

    def _merged(self, place: str) -> Iterator[str]:
        """The same place in each of the other `rootDirs`."""
        merged = self._settings.merged_folders
        for folder in merged:
            if folders.is_below(folder, place):
                yield from (join(other, *folders.segments_below(folder, place)) for other in merged)

    def _alias_places(self, specifier: str) -> tuple[str, list[str]]:
        """The pattern of `paths` that fits, and where it leads."""
        aliases = dict(self._settings.aliases)
        pattern, filling = packages.best_pattern(aliases, specifier) or ("", "")
        return pattern, [join(place.replace("*", filling)) for place in aliases.get(pattern, ())]

    def _aliased(self, specifier: str) -> Target | None:
        _, places = self._alias_places(specifier)
        base = self._settings.base
        under_base = [join(base, specifier)] if base is not None else []
        if file := self._find([*places, *under_base]):
            return self._project_file(file, specifier)
        for place in places:
            if "node_modules/" in place and "@types/" not in place:
                return _outside(Origin.PACKAGE, place.rpartition("node_modules/")[2], specifier)
        return None

    def _mapped(self, specifier: str) -> Target | None:
        """By the `imports` of package.json or deno.json."""
        for package in self._packages:
            mapping = table_at(package.manifest, "imports")
            targets = packages.mapped(mapping, specifier, self._settings.conditions)
            if not targets:
                continue
            if not targets[0].startswith("."):
                target = self._bare(targets[0])
                return target._replace(names=(*target.names, _segments(specifier)))
            places = [join(package.folder, target) for target in targets]
            if file := self._source_in(package, places):
                return self._project_file(file, specifier)
            return self._missing(specifier, places[0])
        return None

    def _bare(self, specifier: str) -> Target:
        scheme, _, rest = _FROM_A_CDN.sub("npm:", specifier).partition(":")
        if scheme in ("node", "bun"):
            return _outside(Origin.STANDARD, specifier)
        if scheme in ("npm", "jsr"):
            name, subpath = packages.split(rest.lstrip("/"))
            return _outside(Origin.PACKAGE, f"{packages.without_version(name)}/{subpath}")
        name, subpath = packages.split(specifier)
        if name in _STANDARD:
            return _outside(Origin.STANDARD, specifier)
        if package := packages.local_package(self._tree, self._folder, name):
            return self._in_package(package, subpath, specifier)
        declared = packages.declaration(self._tree, self._folder, name)
        if declared is None:
            return self._undeclared(specifier)
        real = f"{packages.real_name(self._tree, self._folder, name)}/{subpath}"
        is_missing_member = declared[1].startswith("workspace:")
        return _outside(Origin.UNRESOLVED if is_missing_member else Origin.PACKAGE, real, specifier)

    def _undeclared(self, specifier: str) -> Target:
        """It may be an alias that only a bundler's configuration defines, and that is never run."""
        home = self._packages[0].folder if self._packages else ""
        first, _, rest = specifier.partition("/")
        if (folder := frameworks.aliases(self._tree, self._folder).get(first)) is not None:
            place = join(folder, rest)
            file = self._find([place])
            return self._project_file(file, specifier) if file else self._missing(specifier, place)
        pattern, places = self._alias_places(specifier)
        if places and not pattern.startswith("*"):
            return self._missing(specifier, places[0])
        word = first.lstrip("@$")
        holders = (home, join(home, "src"), self._settings.base or home)
        names_a_folder = bool(word and rest) and any(self._tree.is_folder(join(holder, word)) for holder in holders)
        if _ALIAS.match(specifier) or names_a_folder or self._settings.is_broken:
            return _outside(Origin.UNRESOLVED, specifier)
        return _outside(Origin.PACKAGE, specifier)

    def _in_package(self, package: Package, subpath: str, specifier: str) -> Target:
        places = packages.exported(package, subpath, self._settings.conditions)
        if not subpath:
            entries = [string_at(package.manifest, field) for field in ("source", "types", "typings", "module", "main")]
            places += [join(package.folder, entry) for entry in entries if entry]
        places += [join(package.folder, subpath or "index"), join(package.folder, "src", subpath or "index")]
        real = f"{package.name}/{subpath}"
        if file := self._source_in(package, places):
            return self._project_file(file, specifier, real)
        # It has one spelling whether or not it is built.
        target = _outside(Origin.PROJECT, real, specifier)
        return target._replace(module=files.module_of(places[0]), path=package.folder)

    def _source_in(self, package: Package, places: list[str]) -> str | None:
        """A built file stands for its source, so that the verdict is the same before a build and after one."""
        for place in places:
            if file := self._find([*self._sources_of(package, place), place]):
                return file
        return None

    def _sources_of(self, package: Package, built: str) -> Iterator[str]:
        stem = files.without_suffix(built)
        usual = join(package.folder, "src")
        for settings in tsconfig.settings_in(self._tree, package.folder):
            for output in settings.output_folders:
                if output != package.folder and folders.is_below(output, stem):
                    below = folders.segments_below(output, stem)
                    yield join(usual if settings.source_folder is None else settings.source_folder, *below)
                    yield join(package.folder, *below)
        below = folders.segments_below(package.folder, stem)
        while below and below[0] in _OUTPUT_FOLDERS:
            below = below[1:]
            yield join(usual, *below)

    def _project_file(self, file: str, *specifiers: str) -> Target:
        names = [name for specifier in specifiers for name in sorted(spellings(specifier))]
        own_names = self._tree.derive(names_of, file)
        # A package's files are not imports of that package to each other.
        if own_names and not self._is_in_own_package(file):
            names += own_names
        names += self._alias_names(file)
        return Target.of_file(files.module_of(file), dict.fromkeys(names), file)

    def _is_in_own_package(self, file: str) -> bool:
        theirs = [package for package in self._tree.derive(packages.enclosing, folders.parent(file)) if package.name]
        return bool(theirs) and folders.is_below(theirs[0].folder, self._path)

    def _alias_names(self, file: str) -> Iterator[Name]:
        """How the importer's aliases would spell a file, so that a rule can use an alias as a name."""
        module = files.module_of(file)
        for pattern, places in self._settings.aliases:
            for place in places if not pattern.startswith("*") else ():
                start, star, _ = place.partition("*")
                if star and module.startswith(start):
                    yield _segments(pattern.replace("*", module[len(start) :]))
                elif not star and files.module_of(place) == module:
                    yield _segments(pattern)

    def _missing(self, specifier: str, place: str) -> Target:
        target = _outside(Origin.UNRESOLVED, specifier)
        return target if is_outside(place) else target._replace(module=files.module_of(place), path=place)
