"""`find` and `xargs`, which reach as far as the command that they run on files unknown."""

import fnmatch
from itertools import pairwise, takewhile

from mneme.commands.wrappers import started_by
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach, has_option
from mneme.predict.shell.status import Outcome

_RUNS_A_COMMAND = ("-exec", "-execdir", "-ok", "-okdir")


def xargs(process: Process) -> Outcome:
    started = started_by((process.name, *process.args))
    words = list(started.words) if started and started.words else ["echo"]
    return process.give_up(Reach.READS if _only_reads(process, words) else Reach.ANYWHERE)


def find(process: Process) -> Outcome:
    commands = []
    for position, word in enumerate(process.args):
        if word in _RUNS_A_COMMAND:
            commands.append(list(takewhile(lambda later: later not in (";", "+"), process.args[position + 1 :])))
    writers = [words for words in commands if words and not _only_reads(process, words)]
    if not writers and not process.has_unknown_argument and not has_option(process.args, r"-delete|-f(print.*|ls)"):
        return process.give_up(Reach.READS)
    return process.give_up(Reach.ANYWHERE if _may_find_pending_files(process) else Reach.RUNS)


def _may_find_pending_files(process: Process) -> bool:
    """`find -name '*.pyc' -delete` leaves alone what its names do not match."""
    patterns = [value for option, value in pairwise(process.args) if option == "-name"]
    if not patterns or process.has_unknown_argument or has_option(process.args, r"-o|-or|!|-not|sh|bash"):
        return True
    names = {name for path in process.shell.overlay.pending() for name in path.split("/")}
    return any(fnmatch.filter(names, pattern) for pattern in patterns)


def _only_reads(process: Process, words: list[str]) -> bool:
    with_files = [word.replace("{}", UNKNOWN) for word in words] + [UNKNOWN]
    before = process.shell.overlay
    writes = len(before.trace.writes)
    after = process.shell.trial(lambda fork: process.start(fork, with_files)).overlay
    return before.gaps == after.gaps and len(before.trace.writes) == writes
