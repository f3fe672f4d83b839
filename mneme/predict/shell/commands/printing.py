"""Commands whose output follows from their arguments."""

import os
import re

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.shell.commands.call import Call
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax import escapes

_CONVERSION = re.compile(r"(%%|%-?(?:0?[1-9]\d{0,3})?[a-zA-Z]|%)")


def echo(call: Call) -> Outcome:
    args, flags = list(call.args), ""
    if "dash" in call.shell.options:  # Its echo always reads escapes, and has the one option.
        flags = "e" + (args.pop(0) if args[:1] == ["-n"] else "")
        if re.search(r"\\[^\\abfnrtv]", " ".join(args)):
            raise CannotTell("an escape differs between shells")
    else:
        while args and re.fullmatch(r"-[neE]+", args[0]):
            flags += args.pop(0)
    text = " ".join(args)
    text = escapes.unescape(text, escapes.ECHO) if flags.rfind("e") > flags.rfind("E") else text
    call.shell.emit(text + "\n" * ("n" not in flags))
    return True


def printf(call: Call) -> Outcome:
    template, *values = call.args[call.args[:1] == ["--"] :] or ["-"]
    if template == "-v" and values:
        call.shell.variables.pop(values[0], None)
        return None
    if (template.startswith("-") and call.args[:1] != ["--"]) or (UNKNOWN in template and values):
        raise CannotTell("the format of `printf` is not followed")
    pieces, output = _CONVERSION.split(template), []
    takes_values = any(piece != "%%" for piece in pieces[1::2])
    bounded(len(template) * len(values))
    values.reverse()
    while True:
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                output.append(escapes.unescape(piece, escapes.PRINTF_FORMAT))
            else:
                output.append("%" if piece == "%%" else _converted(piece, values.pop() if values else ""))
        if not (values and takes_values):
            break
    call.shell.emit("".join(output))
    return True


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
    raise CannotTell("the format of `printf` is not followed")


def pwd(call: Call) -> Outcome:
    call.shell.emit((UNKNOWN if call.args else call.shell.variable("PWD")) + "\n")
    return True


def path_part(call: Call) -> Outcome:
    _, operands = call.flags("")
    if not 1 <= len(operands) <= 1 + (call.name == "basename") or not operands[0].strip("/"):
        raise CannotTell(f"the operands of {call.label} are not followed")
    folder, name = os.path.split(operands[0].rstrip("/"))
    stem = name.removesuffix("".join(operands[1:])) or name
    call.shell.emit((stem if call.name == "basename" else folder or ".") + "\n")
    return True


def seq(call: Call) -> Outcome:
    if not re.fullmatch(r"(\d{1,4} )?\d{1,4}", " ".join(call.args)):
        raise CannotTell("the operands of `seq` are not followed")
    first, last = [1, *map(int, call.args)][-2:]
    call.shell.emit("".join(f"{number}\n" for number in range(first, last + 1)))
    return True
