"""Filters that pass text on."""

import re

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.commands.call import Call, Reach
from mneme.predict.shell.redirects import WillFail, open_output
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.streams import Output


def cat(call: Call) -> Outcome:
    _, names = call.flags("u")
    if 1 not in call.shell.streams:
        return call.unknown(Reach.READS)
    texts = [call.read(name) for name in names or ["-"]]
    call.shell.emit("".join(texts))
    if UNKNOWN in texts:  # It may be a folder, or gone.
        call.shell.emit(UNKNOWN, 2)
        return None
    return True


def head_or_tail(call: Call) -> Outcome:
    if call.args and re.fullmatch(r"-[0-9]+", call.args[0]):
        call.args = ["-n", call.args[0][1:], *call.args[1:]]
    options, names = call.parse("n:", "lines=")
    count = re.fullmatch(r"([-+]?)([0-9]{1,12})", options[-1][1] if options else "10")
    if not count or names[1:] or 1 not in call.shell.streams or UNKNOWN in (text := call.read((names or ["-"])[0])):
        raise CannotTell(f"what {call.label} prints is not known")
    lines, sign, number = re.findall(r"[^\n]*\n|[^\n]+", text), count[1], int(count[2])
    rest = max(0, len(lines) - number)
    if call.name == "head":
        kept = lines[: rest if sign == "-" else number]
    else:
        kept = lines[max(0, number - 1) if sign == "+" else rest :]
    call.shell.emit("".join(kept))
    return True


def tee(call: Call) -> Outcome:
    options, names = call.flags("ai", "append")
    outputs, outcome = [call.shell.streams.get(1)], True
    for name in names:
        try:
            outputs.append(open_output(call.shell, name, append="a" in options or "append" in options))
        except WillFail:
            outcome = bool(call.fail())
    text = call.shell.take_input()
    for output in outputs:
        if isinstance(output, Output):
            output.write(call.shell.overlay, text)
    return outcome
