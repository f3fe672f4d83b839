"""Processes that put files in the cache, so that a large index is built on every core.

Run as a program, this is one of them. It is given the project's root, and paths on its input. It saves as it goes, so
it may be ended at any moment.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from mneme import limits


def shares(paths: Sequence[str]) -> list[list[str]]:
    """One share for each core that is worth using. Neighbours stay together, since they resolve alike."""
    count = max(1, min(os.cpu_count() or 1, limits.INDEX_HELPERS, len(paths) // limits.INDEX_FILES_FOR_A_HELPER))
    in_order = sorted(paths)
    return [in_order[len(paths) * number // count : len(paths) * (number + 1) // count] for number in range(count)]


@contextmanager
def working_on(root: str, their_shares: Sequence[Sequence[str]]) -> Iterator[list["subprocess.Popen[bytes]"]]:
    """A helper for each share. What one of them fails to do is simply not in the cache."""
    helpers = []
    try:
        with suppress(OSError):
            for share in their_shares:
                helpers.append(_start(root, share))
        yield helpers
    finally:
        for helper in helpers:
            helper.kill()
            helper.wait()


def _start(root: str, paths: Sequence[str]) -> "subprocess.Popen[bytes]":
    # These options and the folder keep the project's own modules from being imported.
    options = ["-P", "-E"] if sys.flags.ignore_environment else ["-P"]
    command = [sys.executable, *options, "-m", __name__, root]
    with tempfile.TemporaryFile() as request:  # A pipe would hold this process up until the helper had started.
        request.write(json.dumps(paths).encode())
        request.seek(0)
        silent = subprocess.DEVNULL
        return subprocess.Popen(command, stdin=request, stdout=silent, stderr=silent, cwd=os.sep)


def _help(root: str, paths: Sequence[str]) -> None:
    import gc

    from mneme.index import memory
    from mneme.index.graph import Graph
    from mneme.workspace.disk_tree import DiskTree
    from mneme.workspace.git.repository import Repository

    gc.set_threshold(50_000)
    disk = DiskTree(root, lambda: Repository.around(root))
    for start in range(0, len(paths), limits.INDEX_HELPER_FILES):
        Graph(disk).load_alone(paths[start : start + limits.INDEX_HELPER_FILES])
        memory.forget()


if __name__ == "__main__":
    _help(sys.argv[1], json.load(sys.stdin.buffer))
    os._exit(0)  # There is nothing to tear down.
