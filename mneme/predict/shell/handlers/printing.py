"""Commands whose output follows from their arguments."""

import os
import re
from collections import deque

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.shell.handlers.process import Process
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax import escapes

_CONVERSION = re.compile(r"(%%|%-?(?:0?[1-9]\d{0,3})?[a-zA-Z]|%)")
_ODD_FORMAT = "the format of `printf` is not followed"


def echo(process: Process) -> Outcome:
    args = list(process.args)
    flags = ""
    if "dash" in process.shell.options:  # Its echo always reads escapes, and has the one option.
        flags = "e"
        if args[:1] == ["-n"]:
            flags += args.pop(0)
        if re.search(r"\\[^\\abfnrtv]", " ".join(args)):
            raise CannotTell("an escape differs between shells")
    else:
        while args and re.fullmatch(r"-[neE]+", args[0]):
            flags += args.pop(0)
    text = " ".join(args)
    if "another shell" in process.shell.options and "e" not in flags:  # They differ in whether they read escapes.
        text = re.sub(r"\\.", UNKNOWN, text)
    if flags.rfind("e") > flags.rfind("E"):
        text = escapes.unescape(text, escapes.ECHO)
    process.shell.emit(text if "n" in flags else text + "\n")
    return True


def printf(process: Process) -> Outcome:
    match process.args:
        case ["-v", name, *_]:
            process.shell.variables.pop(name, None)
            return None
        case ["--", template, *values]:
            pass
        case [template, *values] if not template.startswith("-"):
            pass
        case _:
            raise CannotTell(_ODD_FORMAT)
    if UNKNOWN in template and values:
        raise CannotTell(_ODD_FORMAT)
    bounded(len(template) * len(values))

    # The format is used again for as long as it takes values and some are left.
    remaining = deque(values)
    output = [_formatted(template, remaining)]
    while 0 < len(remaining) < len(values):
        process.shell.overlay.budget.check_time()
        output.append(_formatted(template, remaining))
    process.shell.emit("".join(output))
    return True


def _formatted(template: str, remaining: deque[str]) -> str:
    output = []
    for piece in _CONVERSION.split(template):
        if piece == "%%":
            output.append("%")
        elif piece.startswith("%"):
            output.append(_converted(piece, remaining.popleft() if remaining else ""))
        else:
            output.append(escapes.unescape(piece, escapes.PRINTF_FORMAT))
    return "".join(output)


def _converted(conversion: str, value: str) -> str:
    if conversion == "%b":
        return escapes.unescape(value, escapes.PRINTF_ARGUMENT)
    if conversion == "%s":
        return value
    if conversion.endswith("s") and value.isascii():
        return conversion % value
    if conversion[-1] in "di" and re.fullmatch(r"|0|-?[1-9][0-9]{0,15}", value):
        return conversion % int(value or 0)
    if UNKNOWN in value:
        return UNKNOWN
    raise CannotTell(_ODD_FORMAT)


def pwd(process: Process) -> Outcome:
    folder = UNKNOWN if process.args else process.shell.variable("PWD")
    process.shell.emit(folder + "\n")
    return True


def basename(process: Process) -> Outcome:
    path, *suffix = _path_operands(process, most=2)
    name = os.path.basename(path.rstrip("/"))
    stem = name.removesuffix("".join(suffix)) or name
    process.shell.emit(stem + "\n")
    return True


def dirname(process: Process) -> Outcome:
    (path,) = _path_operands(process, most=1)
    folder = os.path.dirname(path.rstrip("/")) or "."
    process.shell.emit(folder + "\n")
    return True


def _path_operands(process: Process, most: int) -> list[str]:
    _, operands = process.flags("")
    if not 1 <= len(operands) <= most or not operands[0].strip("/"):
        raise CannotTell(f"the operands of {process.label} are not followed")
    return operands


def seq(process: Process) -> Outcome:
    if len(process.args) not in (1, 2) or not all(re.fullmatch(r"[0-9]{1,4}", number) for number in process.args):
        raise CannotTell("the operands of `seq` are not followed")
    first = int(process.args[0]) if len(process.args) == 2 else 1
    last = int(process.args[-1])
    process.shell.emit("".join(f"{number}\n" for number in range(first, last + 1)))
    return True
