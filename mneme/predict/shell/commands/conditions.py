"""`test`, `[` and `[[`, where the answer is plain."""

from mneme.model import UNKNOWN
from mneme.predict.shell.commands.call import Call
from mneme.predict.shell.status import Outcome

_FILE_KINDS = {"-e": ("file", "folder"), "-f": ("file",), "-d": ("folder",)}


def test(call: Call) -> Outcome:
    args = call.args if call.name == "test" else call.args[:-1]
    negated = len(args) > 2 and args[0] == "!"
    outcome = None if any(UNKNOWN in argument for argument in args) else _holds(call, args[negated:])
    if outcome is None:
        call.shell.emit(UNKNOWN, 2)  # It may be malformed, and say so.
        return None
    return outcome != negated


def _holds(call: Call, args: list[str]) -> Outcome:
    match args:
        case ["-z" | "-n" as operator, text]:
            return bool(text) == (operator == "-n")
        case [operator, name] if operator in _FILE_KINDS and name and not name.endswith("/"):
            path = call.shell.path(name)
            call.shell.overlay.trace.reads.append(path)
            known = call.shell.overlay.knows(path) and not path.startswith("/dev/")
            return call.shell.overlay.kind(path) in _FILE_KINDS[operator] if known else None
        case [left, "=" | "==" | "!=" as operator, right] if not set(right) & set("*?[\\"):
            return (left == right) != (operator == "!=")
    return None
