"""The table of ecosystems: their manifests, install commands and spelling. One more is a module and a row."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module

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
]

# Each module has an `ECOSYSTEM`.
_MODULES = ("pypi", "conda", "npm", "go", "cargo", "maven", "gradle", "nuget", "rubygems", "composer", "unread")
_CHANGES_NOTHING = frozenset(("--dry-run", "--help", "-h"))


@cache
def _ecosystems() -> list[Ecosystem]:
    return [import_module(f"{__name__}.{name}").ECOSYSTEM for name in _MODULES]


@cache
def _readers() -> list[tuple[re.Pattern[str], Reader | None]]:
    manifests = [row for ecosystem in _ecosystems() for row in ecosystem.manifests.items()]
    return [(re.compile(rf"(?:^|/)(?:{pattern})$"), reader) for pattern, reader in manifests]


@lru_cache(maxsize=4096)
def _readers_for(path: str) -> list[Reader | None]:
    lower = path.lower()
    return [reader for pattern, reader in _readers() if pattern.search(lower)]


def is_manifest(path: str) -> bool:
    """Whether a file of this name may declare packages, with or without a reader."""
    return bool(_readers_for(path))


def can_read(path: str) -> bool:
    return any(_readers_for(path))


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
    packages, gap = [], None
    try:
        for reader in _readers_for(source.path)[:1]:
            if reader is None:
                raise NoReader(f"there is no reader for the packages in {posixpath.basename(source.path)}")
            for package in reader(source):
                packages.append(package)
    except CannotTell as error:
        gap = error
    return Declared(sorted(packages, key=lambda package: package.start), gap)


def installs_of(command: Command, tree: Tree) -> Iterator[Install]:
    """The packages that a command would add, and where."""
    if not command.words or not _CHANGES_NOTHING.isdisjoint(command.words):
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
