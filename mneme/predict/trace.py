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
        self.scripts: dict[str, str] = {}  # The text of those that were looked into, by where each is kept.
        self.globs: list[tuple[str, re.Pattern[str]]] = []  # A folder, and the names looked for in it.
        self.writes: list[str | None] = []  # None where the files are not known.
        self.filtered: set[str] = set()  # The files that a filter such as `jq` has read, by the agent's script.
        self.removals: list[str] = []  # Also where a new file takes an old one's name.
        self.proven_by_success: frozenset[int] = frozenset()  # The commands that succeeded if the whole line does.
        self._records: list[_Record] = []
        self._running: list[_Record] = []

    @contextmanager
    def running(self, command: Command) -> Iterator[int]:
        """Record a command while it is followed, and give its position."""
        position = len(self._records)
        started_by = tuple(outer.command.words for outer in self._running)
        record = _Record(command._replace(position=position, started_by=started_by))
        self._running.append(record)
        self._records.append(record)
        try:
            yield position
        finally:
            self._running.pop()
            record.writes_at_end = len(self.writes)

    @property
    def is_inside_itself(self) -> bool:
        """Whether the command that is being followed was started by one with the same words."""
        command = self._running[-1].command
        return command.words in command.started_by

    def note_unknown_writes(self) -> None:
        self.writes.append(None)
        if self._running and not self._running[-1].command.is_remote:
            record = self._running[-1]
            record.command = record.command._replace(writes_unknown=True)

    @contextmanager
    def without_writes(self, keeps_reads: bool) -> Iterator[list[str | None]]:
        """Keep the commands of a trial, and leave out its writes. The list that is given has them afterwards."""
        commands, writes, reads = len(self._records), len(self.writes), len(self.read_by_name)
        written: list[str | None] = []
        try:
            yield written
        finally:
            written += self.writes[writes:]
            del self.writes[writes:]
            for record in self._records[commands:]:
                record.writes_at_end = writes
            if not keeps_reads:
                del self.read_by_name[reads:]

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
