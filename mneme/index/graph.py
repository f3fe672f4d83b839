"""The import graph of a tree. A file is read only when it is asked for, and resolved again only if it has to be."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import starmap

from mneme import limits
from mneme.index import cache, deadline, parsing
from mneme.index.cache import Node, ResolvedImport
from mneme.index.observations import EVERYTHING, ObservedTree
from mneme.index.parsing import Parsed
from mneme.languages import table as languages
from mneme.languages.imports import resolve
from mneme.languages.source import Source
from mneme.model import Opaque
from mneme.workspace.tree import Tree

_EMPTY = Node()


class Graph:
    """Get it with `graph_of`, so that every rule shares it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._observed = ObservedTree(tree)
        self._by_path: dict[str, Node] = {}
        self._by_key: dict[bytes, Node] = {}
        self._lock = threading.Lock()

    def node(self, path: str) -> Node:
        """A file that is missing, or is not source code, has no imports."""
        if path not in self._by_path:
            self.load([path])
        return self._by_path[path]

    def node_of(self, source: Source) -> Node:
        """The node of one text of a file, which need not be the one that the tree has."""
        key = cache.node_key(source)
        with self._lock:
            if not self._recall([key]):
                self._build([source], lambda unread: list(map(parsing.parse, unread)))
            return self._by_key[key]

    def load(self, paths: Iterable[str]) -> None:
        """Get these files ready together, which is far quicker than one by one."""
        missing = [path for path in dict.fromkeys(paths) if path not in self._by_path]
        size = limits.INDEX_HURRIED_BATCH_FILES if deadline.is_set() else limits.INDEX_BATCH_FILES
        for start in range(0, len(missing), size):
            deadline.check()
            with self._lock:
                self._load(missing[start : start + size])

    def _load(self, paths: Sequence[str]) -> None:
        versions = {path: cache.version_key(self.tree, path) for path in paths if languages.may_be_source(path)}
        keys = cache.node_keys(versions.values())
        recalled = self._recall(keys.values())
        read = self._read([path for path, version in versions.items() if keys.get(version) not in recalled])
        keys |= {versions[path]: key for path, key in read.items()}
        # A file may have been written while it was read.
        steady = [path for path in read if cache.version_key(self.tree, path) == versions[path]]
        cache.save_node_keys({versions[path]: read[path] for path in steady})
        for path in paths:
            key = keys.get(versions.get(path, b""), b"")
            self._by_path[path] = self._by_key.get(key, _EMPTY)

    def _recall(self, keys: Collection[bytes]) -> set[bytes]:
        """Those whose nodes have been made before, and hold in this tree."""
        for key, node in cache.nodes([key for key in keys if key not in self._by_key]).items():
            if self._observed.shows(node.observations):
                self._by_key[key] = node
        return {key for key in keys if key in self._by_key}

    def _read(self, paths: Sequence[str]) -> dict[str, bytes]:
        """Make the nodes of those that hold text, and give their keys."""
        texts = {path: text for path, text in self.tree.read_many(paths).items() if not isinstance(text, Opaque)}
        sources = {cache.node_key(source): source for source in starmap(Source, texts.items())}
        recalled = self._recall(sources)
        self._build(
            [source for key, source in sources.items() if key not in recalled],
            lambda unread: parsing.parse_all([(source.path, texts[source.path]) for source in unread]),
        )
        return {source.path: key for key, source in sources.items()}

    def _build(self, sources: Sequence[Source], parse: Callable[[list[Source]], list[Parsed]]) -> None:
        by_content = {source.derive(cache.content_key): source for source in sources}
        stored = cache.parsed(by_content)
        unread = {key: source for key, source in by_content.items() if key not in stored}
        new = dict(zip(unread, parse(list(unread.values())), strict=True))
        parsed = stored | new
        nodes = {cache.node_key(each): self._resolved(each, parsed[each.derive(cache.content_key)]) for each in sources}
        self._by_key |= nodes
        cache.save(new, {key: node for key, node in nodes.items() if EVERYTHING not in node.observations})

    def _resolved(self, source: Source, parsed: Parsed) -> Node:
        with self._observed.recording() as seen:
            targets = [resolve(self._observed, source.path, found, source.language) for found in parsed.imports]
        return Node(tuple(map(ResolvedImport.of, parsed.imports, targets)), parsed.gap, tuple(seen))


def graph_of(tree: Tree) -> Graph:
    return tree.derive(Graph)
