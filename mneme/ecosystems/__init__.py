"""The table of ecosystems: their manifests, install commands and spelling. One more is a module and a row."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

from mneme.ecosystems.ecosystem import Ecosystem, Install, Package, Reader, plain_name
from mneme.errors import CannotTell, NoReader
from mneme.languages.source import Source
from mneme.model import UNKNOWN, Command
from mneme.workspace.tree import Tree

__all__ = [
    "Install",
    "Package",
    "can_read",
    "declared_in",
    "import_names",
    "installs_of",
    "is_declared",
    "is_manifest",
    "is_manifest_in",
    "is_surely_manifest",
    "members_in",
    "nested_modules",
]

# Each module has an `ECOSYSTEM`.
_MODULES = ("pypi", "conda", "npm", "go", "cargo", "maven", "gradle", "nuget", "rubygems", "composer", "unread")
_CHANGES_NOTHING = frozenset(("--dry-run", "--help", "-h"))


@cache
def _ecosystems() -> list[Ecosystem]:
    return [import_module(f"{__name__}.{name}").ECOSYSTEM for name in _MODULES]


class _Manifest(NamedTuple):
    """One sort of manifest."""

    pattern: re.Pattern[str]
    reader: Reader | None
    confirm: Callable[[str, Tree], bool] | None  # Set where the name alone leaves doubt.
    ecosystem: Ecosystem


@cache
def _manifests() -> list[_Manifest]:
    return [
        _Manifest(re.compile(rf"(?:^|/)(?:{pattern})$"), reader, ecosystem.doubtful.get(pattern), ecosystem)
        for ecosystem in _ecosystems()
        for pattern, reader in ecosystem.manifests.items()
    ]


@cache
def _any_manifest() -> re.Pattern[str]:
    """One search rules out nearly every file."""
    patterns = (pattern for ecosystem in _ecosystems() for pattern in ecosystem.manifests)
    return re.compile(rf"/(?:{'|'.join(patterns)})$")


@lru_cache(maxsize=65_536)
def _manifest_at(path: str) -> _Manifest | None:
    """A sort that is sure of the name comes before one that is in doubt."""
    lower = path.lower()
    if not _any_manifest().search("/" + lower):
        return None
    fitting = [manifest for manifest in _manifests() if manifest.pattern.search(lower)]
    return min(fitting, key=lambda manifest: manifest.confirm is not None, default=None)


def is_manifest(path: str) -> bool:
    """Whether a file of this name may declare packages, with or without a reader."""
    return _manifest_at(path) is not None


def is_manifest_in(path: str, tree: Tree) -> bool:
    """As `is_manifest`, but false for a file such as notes.txt, unless the project takes packages from it."""
    manifest = _manifest_at(path)
    return manifest is not None and (manifest.confirm is None or manifest.confirm(path, tree))


def is_surely_manifest(path: str) -> bool:
    """Whether the name alone shows it."""
    manifest = _manifest_at(path)
    return manifest is not None and manifest.confirm is None


def can_read(path: str) -> bool:
    manifest = _manifest_at(path)
    return manifest is not None and manifest.reader is not None


@dataclass(frozen=True)
class Declared:
    """A manifest's packages. If there may be more, going through them ends in NoReader or CannotTell."""

    packages: list[Package]
    gap: CannotTell | None = None

    def __iter__(self) -> Iterator[Package]:
        yield from self.packages
        if self.gap:
            raise self.gap


def declared_in(source: Source) -> Declared:
    manifest = _manifest_at(source.path)
    if manifest is None:
        return Declared([])
    if manifest.reader is None:
        return Declared([], NoReader(f"there is no reader for the packages in {posixpath.basename(source.path)}"))
    packages, gap = [], None
    try:
        for package in manifest.reader(source):
            packages.append(package)
    except CannotTell as error:
        gap = error
    return Declared(sorted(packages, key=lambda package: package.start), gap)


def members_in(source: Source) -> Iterator[tuple[Package, str]]:
    """Each entry of a manifest that surely stands for another member of the project, with that member's manifest."""
    manifest = _manifest_at(source.path)
    if manifest is None:
        return
    for package in source.derive(declared_in).packages:
        members = manifest.ecosystem.members_named(package, source)
        if len(members) == 1:
            yield package, members[0]


def installs_of(command: Command, tree: Tree) -> Iterator[Install]:
    """The packages that a command would add, and where."""
    if not command.words or command.is_remote or not _CHANGES_NOTHING.isdisjoint(command.words):
        return
    program = posixpath.basename(command.words[0]).removesuffix(".exe").rstrip("0123456789.")
    for ecosystem in _ecosystems():
        if program in ecosystem.installers:
            installs = ecosystem.installers[program](command, tree)
            yield from (install for install in installs if UNKNOWN not in install.package.name)


def is_declared(install: Install, tree: Tree) -> bool:
    """Whether the place that a package is installed into has it already, so that at most its version changes."""
    for path in install.manifests:
        packages = declared_in(Source(path, tree.text(path) or "", tree)).packages
        if any(package.key == install.package.key for package in packages):
            return True
    return False


@lru_cache(maxsize=4096)
def import_names(name: str, language: str) -> tuple[str, ...]:
    """The modules by which a language imports a package, where they are not called as the package is."""
    package = plain_name(name)
    ecosystems = [ecosystem for ecosystem in _ecosystems() if language in ecosystem.languages]
    modules = [module for ecosystem in ecosystems for module in ecosystem.modules_of(package)]
    return tuple(module for module in dict.fromkeys(modules) if module != package)


@cache
def nested_modules(language: str) -> tuple[str, ...]:
    ecosystems = [ecosystem for ecosystem in _ecosystems() if language in ecosystem.languages]
    return tuple(module for ecosystem in ecosystems for module in ecosystem.nested_modules)
