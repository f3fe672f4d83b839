"""`test`, `[` and `[[`, where the answer is plain."""

from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome

_FILE_KINDS = {"-e": ("file", "folder"), "-f": ("file",), "-d": ("folder",)}


def test(process: Process) -> Outcome:
    args = process.args if process.name == "test" else process.args[:-1]
    outcome = None if process.has_unknown_argument else _holds(process.shell, args)
    if outcome is None:
        process.shell.emit(UNKNOWN, 2)  # It may be malformed, and say so.
    return outcome


def _holds(shell: Shell, args: list[str]) -> Outcome:
    match args:
        case ["-z", text]:
            return text == ""
        case ["-n", text]:
            return text != ""
        case [operator, name] if operator in _FILE_KINDS and name and not name.endswith("/"):
            return _is_of_kind(shell, shell.path(name), _FILE_KINDS[operator])
        case [left, "=" | "==", right] if not _may_be_pattern(right):
            return left == right
        case [left, "!=", right] if not _may_be_pattern(right):
            return left != right
        case ["!", first, *rest] if rest and first != "!":
            outcome = _holds(shell, [first, *rest])
            return None if outcome is None else not outcome
    return None


def _is_of_kind(shell: Shell, path: str, kinds: tuple[str, ...]) -> Outcome:
    shell.overlay.trace.reads.append(path)
    if not shell.overlay.knows(path) or path.startswith("/dev/"):
        return None
    return shell.overlay.kind(path) in kinds


def _may_be_pattern(text: str) -> bool:
    return any(character in text for character in "*?[\\")
