"""What an ecosystem provides, and the packages that it finds."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.model import Command
from mneme.workspace.tree import Tree


class Spelling(NamedTuple):
    """How an ecosystem compares the names of packages."""

    key: Callable[[str], str]  # The same for every way to write one package.
    is_named: Callable[[str, str], bool]  # Whether a package, given first, falls under a rule's name.


class Package(NamedTuple):
    spelling: Spelling
    name: str
    start: int = 0
    end: int = 0
    is_local: bool = False  # It is a folder or a workspace of this project.
    is_central: bool = False  # It is listed in a workspace or a catalogue, for member projects to refer to.

    @property
    def key(self) -> str:
        return self.spelling.key(self.name)

    def is_named(self, value: str) -> bool:
        return self.spelling.is_named(self.name, plain_name(value))


class Install(NamedTuple):
    package: Package
    manifests: tuple[str, ...]  # The files, from the root, that could declare it there. They need not exist.


Reader = Callable[[Source], Iterable[Package]]
Installer = Callable[[Command, Tree], Iterator[Install]]


class Ecosystem(NamedTuple):
    # A pattern for the end of a manifest's path, in lower case, and its reader. The first that fits is used.
    manifests: Mapping[str, Reader | None]
    # The programs that add packages, without any version in their names.
    installers: Mapping[str, Installer] = {}
    # The languages that import its packages, and the modules by which they import one.
    languages: tuple[str, ...] = ()
    modules_of: Callable[[str], Iterable[str]] = lambda _name: ()
    # The modules that lie within one package's namespace, and come from another package.
    nested_modules: tuple[str, ...] = ()
    # The manifests of the project's own members that an entry in one of its manifests may stand for.
    members_named: Callable[[Package, Source], list[str]] = lambda _package, _source: []
    # Those of its patterns that fit other files too, each with a test of whether a file really is a manifest.
    doubtful: Mapping[str, Callable[[str, Tree], bool]] = {}


def plain_name(value: str) -> str:
    """A rule's name, less an ending that means "and what is below it", which is covered anyway."""
    return re.sub(r"(?<=.)((\.|/|:+|\\)\*+|/\.\.\.|/|\\)$", "", value)


def is_at_or_below(name: str, parent: str, separator: str) -> bool:
    """Whether `name` starts with all the segments of `parent`, in which `*` is a wildcard."""
    segments, wanted = name.split(separator), parent.split(separator)
    return len(segments) >= len(wanted) and all(map(fnmatchcase, segments, wanted))
