"""The cache file: bytes by key, shared by all of a user's projects. Any failure here is only a miss."""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from mneme import limits
from mneme.workspace.platforms import native
from mneme.workspace.root import user_folder

_FILE_NAME = "imports-1.sqlite3"
_KEYS_IN_A_QUERY = 500
_CHECKSUM_BYTES = 4


def path() -> str:
    return native.join(user_folder("XDG_CACHE_HOME"), _FILE_NAME)


def read(keys: Collection[bytes]) -> dict[bytes, bytes]:
    """The values of those that are there, and undamaged."""
    if not keys:
        return {}
    wanted = list(keys)
    rows: list[tuple[bytes, bytes]] = []
    with suppress(OSError, sqlite3.Error), _opened() as database:
        for start in range(0, len(wanted), _KEYS_IN_A_QUERY):
            batch = wanted[start : start + _KEYS_IN_A_QUERY]
            marks = ",".join("?" * len(batch))
            rows += database.execute(f"SELECT key, value FROM entries WHERE key IN ({marks})", batch)
    return {key: zlib.decompress(sealed[_CHECKSUM_BYTES:]) for key, sealed in rows if _is_intact(key, sealed)}


def write(values: Mapping[bytes, bytes]) -> None:
    if not values:
        return
    rows = [(key, _sealed(key, _compressed(value))) for key, value in values.items()]
    with suppress(OSError):
        if os.path.getsize(path()) > limits.INDEX_BYTES:
            os.unlink(path())
    with suppress(OSError, sqlite3.Error), _opened() as database, database:
        database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)


def _compressed(value: bytes) -> bytes:
    """Values are small, and zlib's usual tables take longer to set up than to use."""
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=2)
    return compressor.compress(value) + compressor.flush()


def _sealed(key: bytes, data: bytes) -> bytes:
    return zlib.crc32(key + data).to_bytes(_CHECKSUM_BYTES) + data


def _is_intact(key: object, sealed: object) -> bool:
    return isinstance(key, bytes) and isinstance(sealed, bytes) and sealed == _sealed(key, sealed[_CHECKSUM_BYTES:])


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """A file that is damaged, or is not this cache, is removed, so that the next use starts a new one."""
    file = path()
    os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=limits.INDEX_LOCK_SECONDS)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
            yield database
    except sqlite3.Error as error:
        if not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            os.unlink(file)
        raise
