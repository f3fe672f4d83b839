"""The record of what a prediction has met, in order, in all of its branches."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mneme import limits
from mneme.model import Command, Read


@dataclass
class _Record:
    command: Command
    writes_at_end: int | None = None  # How many writes there had been when it ended.


class Trace:
    """Reads, writes and commands. All the forks of an overlay share one."""

    def __init__(self) -> None:
        self.reads: list[str] = []
        self.read_by_name: list[Read] = []
        self.texts_on_disk: dict[str, str] = {}  # Of the files that were read.
        self.globs: list[tuple[str, re.Pattern[str]]] = []  # A folder, and the names looked for in it.
        self.writes: list[str | None] = []  # None where the files are not known.
        self.removals: list[str] = []  # Also where a new file takes an old one's name.
        self.proven_by_success: frozenset[int] = frozenset()  # The commands that succeeded if the whole line does.
        self._records: list[_Record] = []
        self._running: list[tuple[str, ...]] = []

    @contextmanager
    def running(self, command: Command) -> Iterator[int]:
        """Record a command while it is followed, and give its position."""
        position = len(self._records)
        record = _Record(command._replace(position=position, started_by=tuple(self._running)))
        self._running.append(command.words)
        self._records.append(record)
        try:
            yield position
        finally:
            self._running.pop()
            record.writes_at_end = len(self.writes)

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """Leave out the commands and writes of a trial."""
        commands, writes = len(self._records), len(self.writes)
        try:
            yield
        finally:
            del self._records[commands:]
            del self.writes[writes:]

    def hide_reads(self, since: int) -> None:
        """What was read went somewhere else than to the model."""
        self.read_by_name[since:] = [read._replace(is_shown=False) for read in self.read_by_name[since:]]

    def commands(self) -> tuple[Command, ...]:
        """Each command, with what is known about it now that the rest of the line has been seen."""
        later_writes = self._later_writes()
        commands = []
        for position, record in enumerate(self._records):
            assert record.writes_at_end is not None
            files, unknown = later_writes[record.writes_at_end]
            command = record.command._replace(written_after=files, unknown_writes_after=unknown)
            commands.append(command._replace(decides_status=position in self.proven_by_success))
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
                if len(files) < limits.FILES_AFTER_COMMAND:
                    files = files | {path}
                else:
                    unknown = True
            backwards.append((files, unknown))
        return backwards[::-1]
