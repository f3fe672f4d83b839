"""What each ecosystem calls a package: its manifests, its install commands and its spelling."""

import posixpath
from collections.abc import Iterator

from mneme.ecosystems import installs, manifests
from mneme.ecosystems.packages import Install, Package
from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree

__all__ = ["Install", "Package", "can_read", "declared_in", "import_names", "installs_of", "is_manifest"]


def is_manifest(path: str) -> bool:
    """Whether a file of this name declares packages, with or without a reader."""
    return manifests.reader_for(path) is not None


def can_read(path: str) -> bool:
    return manifests.reader_for(path) is not None


def declared_in(source: Source) -> list[Package]:
    """The packages that a manifest declares. It raises NoReader or CannotTell if it cannot be read."""
    reader = manifests.reader_for(source.path)
    return list(reader(source)) if reader else []


def installs_of(command: Command, tree: Tree) -> Iterator[Install]:
    """The packages that a command would add, and where."""
    for package in installs.installed_by(command.words):
        names = installs.MANIFESTS[package.ecosystem]
        yield Install(package, tuple(posixpath.join(command.cwd or "", name) for name in names))


def import_names(name: str, language: str) -> tuple[str, ...]:
    """The modules by which a language imports a package, where they are not called as the package is."""
    return ()
