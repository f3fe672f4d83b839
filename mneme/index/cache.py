"""What is remembered of files: in memory, and behind that in the cache file. Keys are made from content."""

import hashlib
import os
import sys
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import NamedTuple, TypeVar

import msgspec
from cachetools import LRUCache

from mneme import languages, limits
from mneme.index import store
from mneme.index.parsing import Parsed
from mneme.languages.reader import Import, Origin, Target
from mneme.languages.source import Source
from mneme.version import VERSION
from mneme.workspace.platforms import native
from mneme.workspace.tree import Tree

T = TypeVar("T")
_KEY_BYTES = 20


class ResolvedImport(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """As much of an import as the graph needs, and what it resolves to."""

    start: int
    end: int
    local_names: tuple[str, ...]
    type_only: bool
    lazy: bool
    mention: bool
    targets: tuple[Target, ...]

    @classmethod
    def of(cls, found: Import, targets: tuple[Target, ...]) -> "ResolvedImport":
        return cls(found.start, found.end, found.local_names, found.type_only, found.lazy, found.mention, targets)

    @property
    def form(self) -> Import:
        return Import("", self.start, self.end, type_only=self.type_only, lazy=self.lazy)


class Node(NamedTuple):
    """One file of the graph."""

    imports: tuple[ResolvedImport, ...] = ()
    gap: str = ""  # Why there may be more.
    observations: tuple[str, ...] = ()  # What resolving them has seen of the tree.

    @property
    def is_complete(self) -> bool:
        """Whether every import was read and resolved."""
        origins = (target.origin for found in self.imports for target in found.targets)
        return not self.gap and Origin.UNRESOLVED not in origins


_lock = threading.Lock()
_nodes: LRUCache[bytes, Node] = LRUCache(limits.INDEX_REMEMBERED_IMPORTS, getsizeof=lambda node: len(node.imports) + 1)
_keys: LRUCache[bytes, bytes] = LRUCache(limits.INDEX_REMEMBERED_FILES)


@cache
def _readers_digest() -> bytes:
    """It changes with the code that reads and resolves imports, so nothing that other code stored is ever found."""
    digest = hashlib.sha256(VERSION.encode())
    for package in (os.path.dirname(languages.__file__), os.path.dirname(__file__)):
        paths = [native.join(folder, name) for folder, _, names in os.walk(package) for name in names]
        for path in sorted(path for path in paths if path.endswith(".py")):
            with open(path, "rb") as file:
                digest.update(file.read())
    return digest.digest()


def _key(*parts: bytes) -> bytes:
    return hashlib.sha256(b"\0".join((_readers_digest(), *parts))).digest()[:_KEY_BYTES]


def content_key(source: Source) -> bytes:
    """The key of a file's imports, which are the same wherever it lies."""
    sort = source.language.name if source.language else "", os.path.splitext(source.path)[1]
    code = b"" if source.code == source.data else source.code
    return _key(ascii((sort, source.unknowns)).encode(), source.data, code)


def node_key(source: Source) -> bytes:
    return _key(ascii(source.path).encode(), source.derive(content_key))


def version_key(tree: Tree, path: str) -> bytes:
    """The key of one version of one file, which can be had without reading it."""
    return _key(ascii((tree.root, path, tree.version(path))).encode())


def node_keys(version_keys: Collection[bytes]) -> dict[bytes, bytes]:
    """The node's key for each version that has been read before."""
    with _lock:
        remembered = {key: _keys[key] for key in version_keys if key in _keys}
    stored = store.read([key for key in version_keys if key not in remembered])
    with _lock:
        _keys.update(stored)
    return remembered | stored


def save_node_keys(by_version: Mapping[bytes, bytes]) -> None:
    with _lock:
        _keys.update(by_version)
    store.write(by_version)


def nodes(keys: Collection[bytes]) -> dict[bytes, Node]:
    with _lock:
        remembered = {key: _nodes[key] for key in keys if key in _nodes}
    stored = _read([key for key in keys if key not in remembered], Node)
    # Most observations are shared by many files.
    shared = {key: Node(*node[:2], tuple(map(sys.intern, node.observations))) for key, node in stored.items()}
    _remember(shared)
    return remembered | shared


def parsed(keys: Collection[bytes]) -> dict[bytes, Parsed]:
    return _read(keys, Parsed)


def save(new_parsed: Mapping[bytes, Parsed], new_nodes: Mapping[bytes, Node]) -> None:
    _remember(new_nodes)
    encoded = {}
    for key, value in (*new_parsed.items(), *new_nodes.items()):
        with suppress(UnicodeEncodeError):  # A path need not be UTF-8.
            encoded[key] = msgspec.msgpack.encode(value)
    store.write(encoded)


def forget() -> None:
    """Empty the memory, as if this were a new process."""
    with _lock:
        _nodes.clear()
        _keys.clear()


def _remember(new_nodes: Mapping[bytes, Node]) -> None:
    with _lock:
        _nodes.update((key, node) for key, node in new_nodes.items() if len(node.imports) < _nodes.maxsize)


def _read(keys: Collection[bytes], shape: type[T]) -> dict[bytes, T]:
    return {key: msgspec.msgpack.decode(value, type=shape) for key, value in store.read(keys).items()}
