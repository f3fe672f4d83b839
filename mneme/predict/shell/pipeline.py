"""A pipeline's stages, followed in order although they run at once."""

import os
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from mneme.commands.reading import is_viewer
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome, Status
from mneme.predict.shell.streams import Input
from mneme.predict.shell.syntax.nodes import Node, Simple, bare


class _Footprint(NamedTuple):
    """The files that one stage touches."""

    reads: set[str]
    globs: list[tuple[str, re.Pattern[str]]]
    writes: set[str]

    def uses(self, path: str) -> bool:
        parent, name = os.path.split(path)
        is_sought = any(parent == folder and pattern.match(name) for folder, pattern in self.globs)
        return is_sought or path in self.reads or path in self.writes


def run(shell: Shell, stages: Sequence[Node]) -> Outcome:
    trace = shell.overlay.trace
    at_start = shell.status
    earlier_reads = len(trace.read_by_name)
    piped: str | None = None
    statuses: list[Status] = []
    footprints: list[_Footprint] = []
    for stage in stages:
        reads, globs, writes = len(trace.reads), len(trace.globs), len(trace.writes)
        shell.status = at_start
        if piped is not None and not _passes_text_on(stage):
            trace.hide_reads(since=earlier_reads)
        if stage is stages[-1]:
            shell.in_child(partial(_run_stage, stage, piped))
        else:
            piped, _ = shell.captured(partial(_run_stage, stage, piped))
        statuses.append(shell.status)
        written = {path for path in trace.writes[writes:] if path}
        footprints.append(_Footprint(set(trace.reads[reads:]), trace.globs[globs:], written))

    if "pipefail" in shell.options and not all(status.outcome for status in statuses):
        proven = [position for status in statuses for position in status.if_success or ()]
        shell.status = at_start.proving(proven)
    if _stages_race(shell, footprints):
        written = {path for footprint in footprints for path in footprint.writes if path in shell.overlay.entries}
        shell.overlay.forget(sorted(written), "two stages of a pipeline use one file")
        return None
    return shell.status.outcome


def _passes_text_on(stage: Node) -> bool:
    """`head` shows the text that it is given, and `wc` or `grep` does not."""
    program = bare(stage.words[0]) if isinstance(stage, Simple) and stage.words else None
    return program == "tee" or is_viewer(program or "")


def _run_stage(stage: Node, piped: str | None, child: Shell) -> Outcome:
    if piped is not None:
        child.streams[0] = Input(piped)
    return child.interpret(child, stage)


def _stages_race(shell: Shell, footprints: list[_Footprint]) -> bool:
    """`cat f | sed s/a/b/ > f` is a race, and so is `cat *.txt | tee new.txt`."""
    for writer in footprints:
        for path in writer.writes:
            shell.overlay.budget.check_time()
            if any(other.uses(path) for other in footprints if other is not writer):
                return True
    return False
