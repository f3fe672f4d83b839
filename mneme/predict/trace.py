"""The record of what a prediction has met, in order, in all of its branches."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mneme.model import Command

_FILES_AFTER_A_COMMAND = 200


@dataclass
class _Entry:
    command: Command
    writes_at_end: int | None = None  # How many writes there had been when it ended.


class Trace:
    def __init__(self) -> None:
        self.reads: list[str] = []
        self.globs: list[tuple[str, re.Pattern[str]]] = []  # A folder, and the names looked for in it.
        self.writes: list[str | None] = []  # None where the files are not known.
        self.removals: list[str] = []  # Also where a new file takes an old one's name.
        self.proven_by_success: frozenset[int] = frozenset()  # The commands that succeeded if the whole line does.
        self._entries: list[_Entry] = []
        self._running: list[tuple[str, ...]] = []

    @contextmanager
    def running(self, command: Command) -> Iterator[int]:
        """Record a command while it is followed, and give its position."""
        position = len(self._entries)
        entry = _Entry(command._replace(position=position, started_by=tuple(self._running)))
        self._running.append(command.words)
        self._entries.append(entry)
        try:
            yield position
        finally:
            self._running.pop()
            entry.writes_at_end = len(self.writes)

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """Leave out the commands and writes of a trial."""
        commands, writes = len(self._entries), len(self.writes)
        try:
            yield
        finally:
            del self._entries[commands:]
            del self.writes[writes:]

    def commands(self) -> tuple[Command, ...]:
        """Each command, with what is known about it now that the rest of the line has been seen."""
        later_writes = self._later_writes()
        commands = []
        for position, entry in enumerate(self._entries):
            assert entry.writes_at_end is not None
            files, unknown = later_writes[entry.writes_at_end]
            decides_status = position in self.proven_by_success
            commands.append(
                entry.command._replace(written_after=files, unknown_writes_after=unknown, decides_status=decides_status)
            )
        return tuple(commands)

    def _later_writes(self) -> list[tuple[frozenset[str], bool]]:
        """For each point among the writes: the files written from there on, and whether there may be others."""
        files: frozenset[str] = frozenset()
        unknown = False
        backwards = [(files, unknown)]
        for path in reversed(self.writes):
            if path is None:
                unknown = True
            elif path not in files:
                if len(files) < _FILES_AFTER_A_COMMAND:
                    files = files | {path}
                else:
                    unknown = True
            backwards.append((files, unknown))
        return backwards[::-1]
