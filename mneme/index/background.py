"""Finishing a project's first index while the agent goes on working."""

import threading
from contextlib import suppress

from mneme import limits
from mneme.errors import MnemeError
from mneme.index.graph import Graph
from mneme.languages import table as languages
from mneme.workspace.tree import Tree

_lock = threading.Lock()
_builders: dict[str, threading.Thread] = {}


def is_building(root: str) -> bool:
    return root in _builders


def build(tree: Tree) -> threading.Thread:
    """The thread that is putting all of a project's source files in the cache. It is started if there is none."""
    with _lock:
        if tree.root not in _builders:
            _builders[tree.root] = threading.Thread(target=_build, args=(tree,), name="mneme-index", daemon=True)
            _builders[tree.root].start()
        return _builders[tree.root]


def _build(tree: Tree) -> None:
    try:
        with suppress(MnemeError, OSError):  # Whoever next needs those files meets the same failure, and reports it.
            paths = sorted(filter(languages.has_reader, tree.paths()))
            for start in range(0, len(paths), limits.INDEX_BATCH_FILES):
                Graph(tree).load(paths[start : start + limits.INDEX_BATCH_FILES])
    finally:
        with _lock:
            del _builders[tree.root]
