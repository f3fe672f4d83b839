"""A pipeline's stages, followed in order although they run at once."""

import os
import re
from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from mneme.predict.shell.state import Outcome, Shell
from mneme.predict.shell.streams import Input
from mneme.predict.shell.syntax.nodes import Node


class _Footprint(NamedTuple):
    reads: set[str]
    globs: list[tuple[str, re.Pattern[str]]]
    writes: set[str]

    def uses(self, path: str) -> bool:
        parent, name = os.path.split(path)
        sought = any(parent == folder and pattern.match(name) for folder, pattern in self.globs)
        return sought or path in self.reads or path in self.writes


def run(shell: Shell, stages: Sequence[Node]) -> Outcome:
    log = shell.overlay.run
    piped: str | None = None
    outcomes: list[Outcome] = []
    footprints: list[_Footprint] = []

    def enter(stage: Node, child: Shell) -> Outcome:
        if (text := piped) is not None:
            child.streams[0] = Input(lambda _: text)
        return child.interpret(child, stage)

    for stage in stages:
        reads, globs, writes = len(log.reads), len(log.globs), len(log.writes)
        if stage is stages[-1]:
            outcomes.append(shell.in_child(partial(enter, stage)))
        else:
            piped, outcome = shell.captured(partial(enter, stage))
            outcomes.append(outcome)
        files = {path for path in log.writes[writes:] if path.startswith("/")}
        footprints.append(_Footprint(set(log.reads[reads:]), log.globs[globs:], files))
    # `cat f | sed s/a/b/ > f` is a race, and so is `cat *.txt | tee new.txt`.
    if any(other.uses(path) for one, other in permutations(footprints, 2) for path in one.writes):
        written = {path for stage in footprints for path in stage.writes if path in shell.overlay.entries}
        shell.overlay.forget(sorted(written), "two stages of a pipeline use one file")
        return None
    return None if "pipefail" in shell.options and not all(outcomes) else outcomes[-1]
