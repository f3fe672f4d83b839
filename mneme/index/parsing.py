"""Reading files' imports into the form that is stored, on every core when there are many.

Run as a program, it is one of the helpers: it reads files from its input and writes their imports to its output.
"""

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from mneme.errors import CannotTell
from mneme.languages.imports import imports_of
from mneme.languages.reader import Import
from mneme.languages.source import Source

_BYTES_FOR_A_HELPER = 400_000  # With less to parse, starting one costs more than it saves.
_MOST_HELPERS = 7

_Files = list[tuple[str, bytes]]


class Parsed(NamedTuple):
    imports: tuple[Import, ...] = ()
    gap: str = ""  # Why there may be more.


def parse(source: Source) -> Parsed:
    try:
        found, hidden_at = imports_of(source)
    except CannotTell as error:
        return Parsed(gap=str(error))
    known = tuple(entry for entry in found if source.is_known(entry.start, entry.end))
    return Parsed(known, f"a syntax error may hide an import on line {hidden_at}" if hidden_at else "")


def parse_all(sources: Sequence[Source]) -> list[Parsed]:
    """The result for each, in order."""
    size = sum(len(source.data) for source in sources)
    helpers = min((os.cpu_count() or 1) - 1, _MOST_HELPERS, size // _BYTES_FOR_A_HELPER - 1)
    if helpers < 1 or any(source.unknowns for source in sources):
        return [_parse_and_forget(source) for source in sources]
    from concurrent.futures import ThreadPoolExecutor

    by_size = sorted(sources, key=lambda source: len(source.data))
    own, *shares = (by_size[index :: helpers + 1] for index in range(helpers + 1))
    with ThreadPoolExecutor(helpers) as pool:
        answers = pool.map(_ask_helper, shares)
        results = {source: _parse_and_forget(source) for source in own}
        for share, answer in zip(shares, answers, strict=True):
            results.update(zip(share, answer or map(_parse_and_forget, share), strict=True))
    return [results[source] for source in sources]


def _parse_and_forget(source: Source) -> Parsed:
    """A source keeps its syntax tree, which is some thirty times its size."""
    return parse(source if source.unknowns else Source(source.path, source.data.decode()))


def _ask_helper(sources: Sequence[Source]) -> list[Parsed] | None:
    """None if it fails."""
    import subprocess
    import tempfile

    # -P and the folder keep the project's own modules from being imported.
    command = [sys.executable, "-P", "-m", __name__]
    files = [(source.path.encode(errors="replace").decode(), source.data) for source in sources]
    try:
        # With a pipe, the helper would wait for this thread, and this thread for the one that is parsing.
        with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as reply:
            request.write(msgspec.msgpack.encode(files))
            request.seek(0)
            subprocess.run(command, stdin=request, stdout=reply, stderr=subprocess.DEVNULL, cwd="/", check=True)
            reply.seek(0)
            return msgspec.msgpack.decode(reply.read(), type=list[Parsed])
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
        return None


def _serve() -> None:
    files = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=_Files)
    results = [parse(Source(path, data.decode())) for path, data in files]
    sys.stdout.buffer.write(msgspec.msgpack.encode(results))


if __name__ == "__main__":
    _serve()
