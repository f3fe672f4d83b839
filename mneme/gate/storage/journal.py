"""A record of verdicts, in SQLite. It holds places and rule ids, never content or commands."""

import hashlib
import os
import sqlite3
import stat
import threading
import time
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.workspace.platforms import native
from mneme.workspace.root import user_folder

SCHEMA_VERSION = 1
OUTCOMES = (
    "blocked",
    "warned",
    "caught",
    "waived",
    "approval_asked",
    "approval_given",
    "approval_refused",
    "approval_unavailable",
    "weakened",
    "unevaluated",
    "passed",
    "consulted",
)

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, time REAL NOT NULL, call TEXT NOT NULL, tool TEXT NOT NULL,
    outcome TEXT NOT NULL, decision_id TEXT, rule_type TEXT, path TEXT, line INTEGER, reason TEXT
);
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_GATHERING_SECONDS = 0.02
_RETRY_SECONDS = 1.0


class Entry(NamedTuple):
    call: str  # A digest, equal for a replayed call.
    tool: str
    outcome: str
    decision_id: str | None = None
    rule_type: str | None = None
    path: str | None = None
    line: int | None = None
    reason: str | None = None


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def state_folder() -> str:
    return os.environ.get("MNEME_STATE_DIR") or user_folder("XDG_STATE_HOME")


def journal_path(project: Project) -> str:
    repository = project.repository
    if repository is None or os.environ.get("MNEME_STATE_DIR"):
        return native.join(state_folder(), f"journal-{digest(project.root)}.db")
    name = f"journal-{digest(repository.prefix)}.db" if repository.prefix else "journal.db"
    return f"{repository.git_dir}/mneme/{name}"


def _version(connection: sqlite3.Connection, path: str) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise MnemeError(f"the journal has format {version}, from a later mneme", "Upgrade mneme.", path=path)
    return version


def store(path: str, events: Sequence[tuple[float, Entry]], lost: int = 0) -> None:
    _make_private(path)
    with closing(sqlite3.connect(path, timeout=_RETRY_SECONDS)) as connection:
        if not _version(connection, path):
            connection.executescript(_SCHEMA)
        with connection:
            rows = [(digest(*event), when, *map(_storable, event)) for when, event in events]
            connection.executemany(f"INSERT OR IGNORE INTO events VALUES (NULL{', ?' * 10})", rows)
            oldest = "DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?"
            lost += connection.execute(oldest, [limits.JOURNAL_ROWS]).rowcount
            add = "INSERT INTO counters VALUES ('dropped', :n) ON CONFLICT (name) DO UPDATE SET value = value + :n"
            connection.execute(add, {"n": lost})


def _make_private(path: str) -> None:
    """It names the user's files. A folder that arrived with its `.git` may have a link here, which is not followed."""
    folder = os.path.dirname(path)
    if os.path.islink(path) or (os.path.islink(folder) and folder != state_folder()):
        raise MnemeError("it is a link")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    mode = stat.S_IMODE(os.stat(path).st_mode)
    if mode & 0o077:
        os.chmod(path, mode & 0o700)


def _storable(value: object) -> object:
    return (
        value[: limits.JOURNAL_FIELD_CHARS].encode(errors="backslashreplace").decode()
        if isinstance(value, str)
        else value
    )


def read(path: str) -> tuple[list[dict[str, Any]], int]:
    """The events, oldest first, and how many were dropped."""
    if not os.path.exists(path):
        return [], 0
    try:
        with closing(sqlite3.connect(path)) as connection:
            if not _version(connection, path):
                return [], 0
            names = ("time", *Entry._fields)
            rows = connection.execute(f"SELECT {', '.join(names)} FROM events ORDER BY id").fetchall()
            dropped = connection.execute("SELECT coalesce(sum(value), 0) FROM counters WHERE name = 'dropped'")
            return [dict(zip(names, row, strict=True)) for row in rows], dropped.fetchone()[0]
    except sqlite3.Error as error:
        remedy = "Try again if it is in use. If it is damaged, delete it, and a new one is started."
        raise MnemeError(f"the journal cannot be read ({error})", remedy, path=path) from error


class Recorder:
    """Writes from a thread of its own, so that a locked or full journal never delays a verdict."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self._backlog: deque[tuple[str, float, Entry]] = deque()
        self._lost: Counter[str] = Counter()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def record(self, path: str, events: Sequence[Entry]) -> None:
        with self._changed:
            room = limits.JOURNAL_BACKLOG - len(self._backlog)
            self._backlog += [(path, time.time(), event) for event in events[:room]]
            self._lost[path] += len(events[room:])
            self._changed.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(target=self._write_forever, daemon=True)
                self._thread.start()

    def flush(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._backlog, seconds)

    def _write_forever(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._backlog)
            time.sleep(_RETRY_SECONDS if self.failures else _GATHERING_SECONDS)
            for path in {entry[0] for entry in self._backlog.copy()}:
                self._write(path)

    def _write(self, path: str) -> None:
        with self._changed:
            batch, lost = [(when, event) for to, when, event in self._backlog if to == path], self._lost[path]
        try:
            store(path, batch, lost)
            failure = None
        except (OSError, sqlite3.Error, MnemeError) as error:
            failure = str(getattr(error, "strerror", None) or getattr(error, "message", error))
        with self._changed:
            if failure:  # The events wait for the next try, until the backlog is full.
                self.failures[path] = failure
            else:
                self.failures.pop(path, None)
                self._lost[path] -= lost
                newer = [entry for entry in self._backlog if entry[0] == path][len(batch) :]
                self._backlog = deque([*(entry for entry in self._backlog if entry[0] != path), *newer])
            self._changed.notify_all()
