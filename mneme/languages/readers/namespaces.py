"""Resolution for the languages in which each file declares its namespace, wherever the file lies."""

import posixpath
import re
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from mneme import limits
from mneme.languages import folders
from mneme.languages.reader import Import, Name, Origin, Target
from mneme.languages.source import Source
from mneme.workspace.tree import Tree

T = TypeVar("T")
# Block comments and strings of several lines, in which tests and generators keep samples of code.
_NOT_CODE = re.compile(r'(?ms)^[ \t]*/\*.*?(?:\*/|\Z)|""".*?"""')
_Declared = tuple[tuple[Name, tuple[str, ...]], ...]  # Each namespace of a file, with its top-level names.
_Index = dict[Name, dict[str, list[str]]]  # For each namespace, the files that declare each name in it.
_remembered: LRUCache[Hashable, Any] = LRUCache(limits.REMEMBERED_DECLARATIONS)
_lock = threading.Lock()


class Namespaces(NamedTuple):
    """One family of languages that share their namespaces. Declarations are found by pattern, with no parse."""

    suffixes: tuple[str, ...]
    separator: str
    namespace: str  # A pattern whose group is a namespace that the file declares.
    declaration: str  # A pattern whose groups are a declaration's indentation and its name.
    standard: tuple[str, ...]  # The namespaces of the standard library.
    # A pattern for the first segment of a name that can only be a package's. `Order.Total.Amount` may be members.
    package_start: str
    sees_parents: bool = False  # Whether a name is also looked for in each namespace around the one that uses it.
    borrowed: tuple[str, ...] = ()  # Others' namespaces, in which projects put their extension methods.
    generated: tuple[str, ...] = ()  # The names that a build is known to add to a project's namespace.

    def resolve(self, tree: Tree, path: str, found: Import) -> list[Target]:
        if found.bare:
            return self.in_sight(tree, path, found)
        module = self._split(found.module)
        names = [(*module, member) for member in found.members] or [module]
        return [target for name in names if name for target in self._targets(tree, found, name)]

    def in_sight(self, tree: Tree, path: str, found: Import, ambient: Iterable[str] = ()) -> list[Target]:
        """What one word stands for in the file's own namespace or, failing that, in some that it is given."""
        own = self._split(found.within)
        lengths = range(len(own), 0, -1) if self.sees_parents else [len(own)]
        index = tree.derive(_index, self)
        for namespace in [*(own[:length] for length in lengths), *map(self._split, ambient)]:
            if files := index.get(namespace, {}).get(found.module):
                file = folders.closest(path, files)  # Projects that never meet may declare the same name.
                target = Target.of_file(self.separator.join(namespace), [(*namespace, found.module)], file)
                return [] if path in files else [target]
        return []

    def namespace_of(self, source: Source) -> str:
        """The first that a file declares."""
        declared = re.search(self.namespace, source.code.decode(errors="replace"), re.MULTILINE)
        return declared[1].replace("`", "") if declared else ""

    def names_of(self, tree: Tree, path: str) -> tuple[Name, ...]:
        stem = posixpath.splitext(posixpath.basename(path))[0]
        declared = tree.derive(_declarations, self).get(path, ())
        return tuple((*namespace, name) for namespace, names in declared for name in names or (stem,))

    def shadows(self, tree: Tree, path: str, name: str) -> bool:
        """Whether a namespace that the file sees without an import declares this name."""
        own = [namespace for namespace, _ in tree.derive(_declarations, self).get(path, ())]
        if self.sees_parents:
            own += [namespace[:length] for namespace in own for length in range(1, len(namespace))]
        index = tree.derive(_index, self)
        return any(name in index.get(namespace, ()) for namespace in own)

    def _split(self, written: str) -> Name:
        return tuple(filter(None, written.split(self.separator)))

    def _targets(self, tree: Tree, found: Import, name: Name) -> list[Target]:
        module = found.module.strip(self.separator) or name[0]
        is_standard = any(folders.is_below(top, "/".join(name)) for top in self.standard)
        if is_standard:
            return [Target(Origin.STANDARD, module, (name,))]
        index = tree.derive(_index, self)
        around = self._split(found.within) if self.sees_parents else ()
        for length in range(len(around), -1, -1):
            if targets := list(self._in_project(index, (*around[:length], *name), found)):
                return targets
        if built := self._built(index, name):
            return [built]
        # Other generated code is in the project's own namespace, and in no file.
        is_near = any(name[:length] in index for length in range(1, len(name)))
        is_near = is_near and name[0] not in self.borrowed
        is_unsure = found.mention and not re.fullmatch(self.package_start, name[0])
        return [Target(Origin.UNRESOLVED if is_near or is_unsure else Origin.PACKAGE, module, (name,))]

    def _built(self, index: _Index, name: Name) -> Target | None:
        """What the build generates lies, as far as a rule can tell, with the rest of its namespace."""
        for length, segment in enumerate(name):
            if segment in self.generated and name[:length] in index:
                holders = {folders.parent(file) for files in index[name[:length]].values() for file in files}
                module = self.separator.join(name[:length])
                return Target(Origin.PROJECT, module, (name,), posixpath.commonpath(list(holders)))
        return None

    def _in_project(self, index: _Index, name: Name, found: Import) -> Iterator[Target]:
        is_declared_name = name[-1] in index.get(name[:-1], ())
        if name in index and not is_declared_name and not found.mention:
            yield from self._whole_namespace(index[name], name, found.uses)
            return
        for length in range(len(name) - 1, 0, -1):
            if files := index.get(name[:length], {}).get(name[length]):
                yield Target(Origin.PROJECT, self.separator.join(name[:length]), (name,), files[0], tuple(files))
                return

    def _whole_namespace(self, declared: dict[str, list[str]], name: Name, uses: tuple[str, ...]) -> Iterator[Target]:
        """The files whose names the importer uses or, if there are none, the namespace's folder."""
        module = self.separator.join(name)
        used = [use for use in uses if use in declared]
        for use in used:
            yield Target(Origin.PROJECT, module, ((*name, use),), declared[use][0], tuple(declared[use]))
        if not used and name[0] not in self.borrowed:
            files = sorted({file for each in declared.values() for file in each})
            holders = {folders.parent(file) for file in files}
            in_one_folder = tuple(files) if len(holders) == 1 else ()
            yield Target(Origin.PROJECT, module, (name,), posixpath.commonpath(list(holders)), in_one_folder)

    def declared_in(self, text: str) -> _Declared:
        text = _NOT_CODE.sub("", text.removeprefix("\ufeff"))
        pieces = re.split(self.namespace, text, flags=re.MULTILINE)
        declared = []
        for namespace, body in zip(pieces[1::2], pieces[2::2], strict=True):
            found = re.findall(self.declaration, body, re.MULTILINE)
            outermost = min((len(indentation) for indentation, _ in found), default=0)
            names = [name for indentation, name in found if len(indentation) == outermost]
            declared.append((self._split(namespace.replace("`", "")), tuple(dict.fromkeys(names))))
        return tuple(declared)


def _declarations(tree: Tree, family: Namespaces) -> dict[str, _Declared]:
    return scanned(tree, [path for path in tree.paths() if path.endswith(family.suffixes)], family.declared_in)


def scanned(tree: Tree, paths: list[str], scan: Callable[[str], T]) -> dict[str, T]:
    """What a scan finds in each file. Only those that changed since this process last saw them are read."""
    keys = {path: (scan, path, tree.version(path)) for path in paths}
    with _lock:
        known = {path: _remembered[key] for path, key in keys.items() if key in _remembered}
    contents = tree.read_many(keys.keys() - known.keys())
    fresh = {path: scan(text) for path, text in contents.items() if isinstance(text, str)}
    with _lock:
        _remembered.update((keys[path], found) for path, found in fresh.items())
    return known | fresh


def _index(tree: Tree, family: Namespaces) -> _Index:
    index: _Index = {}
    for path, declared in sorted(tree.derive(_declarations, family).items()):
        for namespace, names in declared:
            for name in names or ("",):
                index.setdefault(namespace, {}).setdefault(name, []).append(path)
    return index
