"""The import graph of a tree. A file is read only when it is asked for, and resolved again only if it has to be."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from mneme import limits
from mneme.index import cache, pace, parsing
from mneme.index.memory import Known, forget, memory_of
from mneme.index.nodes import Node, ResolvedImport
from mneme.index.observations import EVERYTHING, ObservedTree, Results
from mneme.index.parsing import Parsed
from mneme.languages import table as languages
from mneme.languages.imports import resolve
from mneme.languages.source import Source
from mneme.model import Opaque
from mneme.workspace import helpers
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.git.repository import Blob, Repository
from mneme.workspace.helpers import batches
from mneme.workspace.tree import Tree

T = TypeVar("T")
Versions = dict[str, Hashable]  # By path.

UNREAD = Node()  # Of a file that is missing, is not source code, or could not be read.


class Graph:
    """Get it with `graph_of`, so that every rule shares it.

    A file's node is looked for in this process's memory, then in the cache, and only then made from its text.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.memory = memory_of(tree.root)
        self._observed = ObservedTree(tree, self.memory.folders)
        self._by_path: dict[str, Node] = {}
        self._by_text: dict[tuple[str, str], Node] = {}  # By path and text id.
        self._lock = threading.RLock()

    def node(self, path: str) -> Node:
        """A file that is missing, or is not source code, has no imports."""
        if path not in self._by_path:
            self.load([path])
        return self._by_path[path]

    def node_of(self, source: Source) -> Node:
        """The node of one text of a file, which need not be the one that the tree has."""
        with self._lock:
            return self._nodes_of({source.path: source.derive(cache.text_id)}, lambda _path: source)[source.path]

    def recall(self, results: Results[T], key: Hashable, work_out: Callable[[Tree], T]) -> T:
        """A result that is kept for other trees. `work_out` must read only through the tree that it is given."""
        with self._lock:
            return self._observed.recall(results, key, work_out)

    def load(self, paths: Iterable[str]) -> None:
        """Get these files ready together, which is far quicker than one by one."""
        with self._lock:
            unknown = self._from_memory(paths)
            if len(unknown) >= 2 * limits.INDEXED_FILES_FOR_A_CORE and not pace.is_limited():
                self._load_with_helpers(unknown)
            self._load(list(unknown), unknown)

    def never_read(self, paths: Iterable[str]) -> list[str]:
        """Those files whose present version the index has not seen."""
        with self._lock:
            return self._never_read(self._from_memory(paths))

    def _from_memory(self, paths: Iterable[str]) -> Versions:
        """Load those that this process remembers, and give the others."""
        unknown: Versions = {}
        for path in paths:
            if path in self._by_path:
                continue
            version = self.tree.version(path) if languages.may_be_source(path) else None
            node = UNREAD if version is None else self._remembered(path, version, _blob_id(version))
            if node is None:
                unknown[path] = version
            else:
                self._by_path[path] = node
        return unknown

    def _remembered(self, path: str, version: Hashable, text_id: str | None) -> Node | None:
        for known in self.memory.files.get(path, ()):
            if (known.version == version or known.text_id == text_id) and self._observed.shows(known.node.observations):
                return known.node
        return None

    def _never_read(self, unknown: Versions) -> list[str]:
        never_read = []
        for batch in batches(list(unknown), limits.INDEX_CACHED_BATCH_FILES):
            seen_before = self._from_cache({path: unknown[path] for path in batch})
            never_read += [path for path in batch if path not in seen_before and path not in self._by_path]
        return never_read

    def _load_with_helpers(self, unknown: Versions) -> None:
        """Helpers read the disk, which has most of the files of any tree. What they read turns up in the cache."""
        never_read = sorted(self._never_read(unknown))
        others = helpers.cores_for(len(never_read), limits.INDEXED_FILES_FOR_A_CORE) - 1
        with helpers.shared_out(Indexer(self.tree.root), batches(never_read, limits.INDEX_BATCH_FILES), others):
            self._load(never_read, unknown)

    def _load(self, paths: Sequence[str], versions: Versions) -> None:
        missing = [path for path in paths if path not in self._by_path]
        for number, batch in enumerate(batches(missing, limits.INDEX_BATCH_FILES)):
            if number:
                pace.report(number * limits.INDEX_BATCH_FILES, len(missing))
            self._from_cache({path: versions[path] for path in batch})
            if unread := {path: versions[path] for path in batch if path not in self._by_path}:
                with pace.spending():
                    self._read(unread)

    def _from_cache(self, versions: Versions) -> dict[str, str]:
        """Load those whose cached nodes hold in this tree. Gives the text ids of the versions that were read before."""
        seen_before = cache.text_ids(self.tree.root, versions)
        blob_ids = {path: blob_id for path, version in versions.items() if (blob_id := _blob_id(version))}
        ids = blob_ids | seen_before
        for path, node in self._made_before(ids).items():
            self._keep(path, Known(versions[path], ids[path], node))
        return seen_before

    def _read(self, versions: Versions) -> None:
        texts = {path: text for path, text in self.tree.read_many(versions).items() if not isinstance(text, Opaque)}
        ids = {path: cache.text_id(Source(path, text)) for path, text in texts.items()}
        # No source is kept, since its syntax tree is many times the size of its text.
        nodes = self._nodes_of(ids, lambda path: Source(path, texts[path]))
        self._by_path |= dict.fromkeys(versions, UNREAD) | nodes
        # A file may have been written while it was read.
        steady = {path: versions[path] for path in ids if self.tree.version(path) == versions[path]}
        cache.save_text_ids(self.tree.root, steady, ids)
        for path, version in steady.items():
            self._keep(path, Known(version, ids[path], nodes[path]))

    def _keep(self, path: str, known: Known) -> None:
        self._by_path[path] = known.node
        if EVERYTHING not in known.node.observations:
            self.memory.keep(path, known)

    def _made_before(self, ids: Mapping[str, str]) -> dict[str, Node]:
        """The nodes that have been made of these texts, and hold in this tree."""
        nodes = {}
        for path, text_id in ids.items():
            if node := self._by_text.get((path, text_id)) or self._remembered(path, None, text_id):
                nodes[path] = node
        stored = cache.nodes({path: ids[path] for path in ids if path not in nodes})
        holding = {path: node for path, node in stored.items() if self._observed.shows(node.observations)}
        return nodes | {path: self.memory.compacted(node) for path, node in holding.items()}

    def _nodes_of(self, ids: Mapping[str, str], source_of: Callable[[str], Source]) -> dict[str, Node]:
        nodes = self._made_before(ids)
        unresolved = {path: ids[path] for path in ids if path not in nodes}
        parsed, newly_parsed, lasting = cache.parsed(unresolved), {}, {}
        for path in unresolved:
            source = source_of(path)
            if path not in parsed:
                parsed[path] = newly_parsed[path] = parsing.parse(source)
            nodes[path] = self._resolved(source, parsed[path])
            if EVERYTHING not in nodes[path].observations:
                lasting[path] = nodes[path]
        cache.save(ids, newly_parsed, lasting)
        self._by_text |= {(path, ids[path]): node for path, node in nodes.items()}
        return nodes

    def _resolved(self, source: Source, parsed: Parsed) -> Node:
        with self._observed.recording() as seen:
            targets = [resolve(self._observed, source.path, found, source.language) for found in parsed.imports]
        return Node(tuple(map(ResolvedImport.of, parsed.imports, targets)), parsed.gap, tuple(seen))


class Indexer:
    """A helper's work: to put batches of a project's files in the cache."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._graph: Graph | None = None

    def __call__(self, paths: Sequence[str]) -> None:
        if self._graph is None or len(self._graph.memory.files) >= limits.INDEX_HELPER_FILES:
            forget()
            self._graph = Graph(DiskTree(self._root, lambda: Repository.around(self._root)))
        self._graph.load(paths)


def _blob_id(version: Hashable) -> str | None:
    return version.oid if isinstance(version, Blob) and not version.is_link else None


def graph_of(tree: Tree) -> Graph:
    return tree.derive(Graph)
