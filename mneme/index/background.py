"""Building a project's index while the agent goes on working."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from mneme import limits
from mneme.errors import MnemeError
from mneme.index.graph import Indexer, graph_of
from mneme.languages import table as languages
from mneme.workspace import helpers
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.tree import Tree

_Preparations = Sequence[Callable[[Tree, Sequence[str]], None]]  # Each is given the project's source files.

_lock = threading.Lock()
_builders: dict[str, threading.Thread] = {}


def is_building(root: str) -> bool:
    return root in _builders


def build(tree: Tree, preparations: _Preparations = ()) -> threading.Thread:
    """The thread that is indexing the source files of a tree's project. It is started if there is none."""
    with _lock:
        if tree.root not in _builders:
            disk = DiskTree(tree.root, tree.checkout)  # Its own, since a tree's graph serves one thread at a time.
            builder = threading.Thread(target=_build, args=(disk, preparations), name="mneme-index", daemon=True)
            _builders[tree.root] = builder
            builder.start()
        return _builders[tree.root]


def _build(disk: Tree, preparations: _Preparations) -> None:
    try:
        with suppress(MnemeError, OSError):  # Whoever next needs those files meets the same failure, and reports it.
            paths = sorted(filter(languages.has_reader, disk.paths()))
            _have_helpers_read(disk, graph_of(disk).never_read(paths))
            graph_of(disk).load(paths)
            for prepare in preparations[: limits.INDEX_PREPARED_FILES // (len(paths) or 1)]:
                prepare(disk, paths)
    finally:
        with _lock:
            del _builders[disk.root]


def _have_helpers_read(disk: Tree, paths: Sequence[str]) -> None:
    """To parse in this process would slow the answers that it has to give meanwhile."""
    if len(paths) < limits.INDEXED_FILES_FOR_A_CORE:
        return
    cores = helpers.cores_for(len(paths), limits.INDEXED_FILES_FOR_A_CORE)
    with helpers.shared_out(Indexer(disk.root), helpers.batches(paths, limits.INDEX_BATCH_FILES), cores) as job:
        job.wait()
