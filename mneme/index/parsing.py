"""Reading files' imports into the form that is stored, on every core when there are many.

Run as a program, it is one of the helpers: it reads files from its input and writes their imports to its output.
"""

import json
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from mneme import limits
from mneme.errors import CannotTell
from mneme.languages.imports import imports_of
from mneme.languages.reader import Import
from mneme.languages.source import Source
from mneme.model import PartialText

_BYTES_FOR_A_HELPER = 400_000  # With less to parse, starting one costs more than it saves.

File = tuple[str, str | PartialText]  # A path and its text.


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


def parse_all(files: Sequence[File]) -> list[Parsed]:
    """The result for each, in order. No syntax tree is kept, since one is many times the size of its text."""
    texts = sorted(((path, text) for path, text in files if isinstance(text, str)), key=lambda file: len(file[1]))
    size = sum(len(text) for _, text in texts)
    helpers = min((os.cpu_count() or 1) - 1, limits.INDEX_HELPERS, size // _BYTES_FOR_A_HELPER - 1)
    results: dict[str, Parsed] = {}
    if helpers > 0:
        from concurrent.futures import ThreadPoolExecutor

        own, *shares = (texts[index :: helpers + 1] for index in range(helpers + 1))
        with ThreadPoolExecutor(helpers) as pool:
            answers = pool.map(_ask_helper, shares)
            results = {path: parse(Source(path, text)) for path, text in own}
            for answer in answers:
                results |= answer
    return [results[path] if path in results else parse(Source(path, text)) for path, text in files]


def _ask_helper(texts: Sequence[tuple[str, str]]) -> dict[str, Parsed]:
    """The results by path, or none if it fails."""
    import subprocess
    import tempfile

    # -P and the folder keep the project's own modules from being imported.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        # With a pipe, the helper would wait for this thread, and this thread for the one that is parsing.
        with tempfile.TemporaryFile("w+") as request, tempfile.TemporaryFile() as reply:
            request.write(json.dumps(texts))
            request.seek(0)
            subprocess.run(command, stdin=request, stdout=reply, stderr=subprocess.DEVNULL, cwd="/", check=True)
            reply.seek(0)
            results = msgspec.msgpack.decode(reply.read(), type=list[Parsed])
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
        return {}
    return {path: result for (path, _), result in zip(texts, results, strict=True)}


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.msgpack.encode([parse(Source(*file)) for file in json.load(sys.stdin)]))
