"""What a process remembers of a project from one tree to the next. Each entry says in which trees it holds."""

import sys
import threading
from collections.abc import Hashable
from typing import Any, NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace

from mneme import limits
from mneme.index.nodes import Node
from mneme.index.observations import FolderAnswers, Results
from mneme.languages.reader import Target

_VERSIONS_OF_A_FILE = 3  # As on the disk, as committed, and as a call would leave it.


class Known(NamedTuple):
    """One version of one file."""

    version: Hashable
    text_id: str
    node: Node


class Memory:
    def __init__(self) -> None:
        self.files: dict[str, tuple[Known, ...]] = {}
        self.folders: FolderAnswers = {}
        self._targets: dict[tuple[Target, ...], tuple[Target, ...]] = {}
        self._results: LRUCache[Hashable, Results[Any]] = LRUCache(limits.INDEX_REMEMBERED_RESULTS)

    def compacted(self, node: Node) -> Node:
        """The same node in less memory, since most of its targets and observations are other files' too."""
        imports = tuple(replace(found, targets=self._shared(found.targets)) for found in node.imports)
        return Node(imports, node.gap, tuple(map(sys.intern, node.observations)))

    def _shared(self, targets: tuple[Target, ...]) -> tuple[Target, ...]:
        return self._targets.setdefault(targets, targets)

    def keep(self, path: str, known: Known) -> None:
        others = [other for other in self.files.get(path, ()) if other.version != known.version]
        self.files[path] = (known, *others[: _VERSIONS_OF_A_FILE - 1])

    def results(self, question: Hashable) -> Results[Any]:
        """A table for what is worked out from the graph, such as each file's layer under one rule."""
        with _lock:
            return self._results.setdefault(question, {})


_lock = threading.Lock()
_projects: LRUCache[str, Memory] = LRUCache(limits.CACHED_PROJECTS)


def memory_of(root: str) -> Memory:
    with _lock:
        if root not in _projects or len(_projects[root].files) > limits.INDEX_REMEMBERED_FILES:
            _projects[root] = Memory()
        return _projects[root]


def forget() -> None:
    """Go on as if this were a new process."""
    with _lock:
        _projects.clear()
