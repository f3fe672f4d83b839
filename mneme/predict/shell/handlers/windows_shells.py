"""PowerShell and cmd, when a command line starts them."""

import base64
import re

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell import apart
from mneme.predict.shell.handlers import scripts
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome

_TAKES_A_VALUE = re.compile(r"-(ex\w*|ep|w|windowstyle|[io]f|inp\w*|o\w*|config\w*|settings\w*)")
_IN_CMD = re.compile(r"""&&|[&\\'$`#;]|%\w+%|\^.""")


def follow_powershell(process: Process, code: str) -> Outcome:
    from mneme.predict.powershell.interpreter import run

    return run(process, code)


def powershell(process: Process) -> Outcome:
    args = list(process.args)
    while args and re.match(r"-\w|--\w", args[0]):
        option = "-" + args.pop(0).lstrip("-").lower()
        if "-command".startswith(option):
            return _code(process, process.shell.take_input() if args == ["-"] else " ".join(args))
        if args and "-file".startswith(option):
            return script(args[0], process)
        if args and (option == "-ec" or "-encodedcommand".startswith(option)):
            return _code(process, _decoded(args[0]))
        if option == "-wd" or option.startswith("-wo"):
            raise CannotTell(f"{process.label} starts in another folder")
        if _TAKES_A_VALUE.fullmatch(option):
            del args[:1]
    if not args:
        return _code(process, process.shell.take_input())
    # With no option, PowerShell 7 takes a file, and Windows PowerShell a command.
    return script(args[0], process) if process.name.startswith("pwsh") else _code(process, " ".join(args))


def _decoded(encoded: str) -> str:
    try:
        return base64.b64decode(encoded).decode("utf-16-le")
    except ValueError:
        return UNKNOWN


def _code(process: Process, code: str) -> Outcome:
    if UNKNOWN not in code:
        return follow_powershell(process, code)
    _list_commands(process, code.replace(UNKNOWN, "${_}"))
    raise CannotTell(f"the script of {process.label} is known only when it runs")


def script(name: str, process: Process) -> Outcome:
    """The commands of a .ps1 file are judged, unless it is committed as it stands."""
    shell = process.shell
    path = shell.path(name)
    code = shell.overlay.read(path) if path in shell.overlay.entries else scripts.uncommitted_text(shell, path)
    if code and not shell.overlay.trace.is_inside_itself:
        _list_commands(process, code.removeprefix("\ufeff").replace(UNKNOWN, "${_}"))
    return process.give_up(Reach.ANYWHERE)


def _list_commands(process: Process, code: str) -> None:
    def follow(fork: Shell) -> Outcome:
        return follow_powershell(Process(fork, process.name, [], process.start), code)

    apart.list_commands(process.shell, follow)


def cmd(process: Process) -> Outcome:
    """Its commands are judged, since a plain line of cmd reads much as one of sh. What it writes is not followed."""
    starts = [index for index, word in enumerate(process.args) if word.lower().lstrip("/") in ("c", "k")]
    words = process.args[starts[0] + 1 :] if starts else []
    quoted = [f'"{word}"' if " " in word and len(words) > 1 else word for word in words]
    line = _IN_CMD.sub(_for_sh, " ".join(quoted)).replace(UNKNOWN, "${_}").replace(">;", ">&")
    apart.list_commands(process.shell, lambda fork: fork.interpret(fork, line))
    return process.give_up(Reach.ANYWHERE)


def _for_sh(mark: re.Match[str]) -> str:
    if mark[0].startswith("%"):
        return "${_}"
    return {"&&": "&&", "&": ";", "\\": "/"}.get(mark[0], "\\" + mark[0][-1])
