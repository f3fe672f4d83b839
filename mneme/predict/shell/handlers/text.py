"""Filters that pass text on."""

import re

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach, has_any
from mneme.predict.shell.redirects import WillFail, open_output
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.streams import Output


def cat(process: Process) -> Outcome:
    _, names = process.flags("u")
    if not process.shell.keeps_output:
        return process.give_up(Reach.READS)
    texts = [process.read(name) for name in names or ["-"]]
    process.shell.emit("".join(texts))
    if UNKNOWN in texts:  # It may be a folder, or gone.
        process.shell.emit(UNKNOWN, 2)
        return None
    return True


def head(process: Process) -> Outcome:
    lines, sign, count = _lines_and_count(process)
    end = max(0, len(lines) - count) if sign == "-" else count
    process.shell.emit("".join(lines[:end]))
    return True


def tail(process: Process) -> Outcome:
    lines, sign, count = _lines_and_count(process)
    start = count - 1 if sign == "+" else len(lines) - count
    process.shell.emit("".join(lines[max(0, start) :]))
    return True


def _lines_and_count(process: Process) -> tuple[list[str], str, int]:
    """The input of `head` or `tail`, and the sign and number of its `-n`."""
    if process.args and re.fullmatch(r"-[0-9]+", process.args[0]):
        process.args = ["-n", process.args[0][1:], *process.args[1:]]
    options, names = process.parse("n:", "lines=")
    count = re.fullmatch(r"([-+]?)([0-9]{1,12})", options[-1][1] if options else "10")
    not_known = CannotTell(f"what {process.label} prints is not known")
    if not count or len(names) > 1 or not process.shell.keeps_output:
        raise not_known
    text = process.read(names[0] if names else "-")
    if UNKNOWN in text:
        raise not_known
    return re.findall(r"[^\n]*\n|[^\n]+", text), count[1], int(count[2])


def tee(process: Process) -> Outcome:
    options, names = process.flags("ai", "append")
    outputs = [process.shell.streams.get(1)]
    outcome: Outcome = True
    for name in names:
        try:
            outputs.append(open_output(process.shell, name, append=has_any(options, "a", "append")))
        except WillFail:
            outcome = process.fail()
    text = process.shell.take_input()
    for output in outputs:
        if isinstance(output, Output):
            output.write(process.shell.overlay, text)
    return outcome
