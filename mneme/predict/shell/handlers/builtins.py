"""Builtins that change the shell itself."""

import re

from mneme.model import UNKNOWN
from mneme.predict.mounts import local_path
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.redirects import require_folder
from mneme.predict.shell.state import Leave, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.words import ASSIGNMENT
from mneme.workspace.platforms import native

_SHORT_OPTIONS = {"e": "errexit", "f": "noglob", "C": "noclobber", "a": "allexport"}
_FOLDER_STACK = "folder stack"  # Kept with the variables, under a name that none can have, so that it forks with them.
_READS_TO_THE_END = (["-r", "-d", ""], ["-rd", ""], ["-d", "", "-r"])


def assign(shell: Shell, assignment: str) -> str:
    """Carry out `name=value`, `name+=value` or `name[i]=value`, and return the name."""
    match = ASSIGNMENT.match(assignment)
    assert match
    name, subscript, plus = match.groups()
    value = assignment[match.end() :]
    if subscript:
        value = UNKNOWN
    elif plus:
        value = shell.variable(name) + value
    shell.variables.pop(f"{name}[@]", None)
    shell.variables[name] = value
    if name == "IFS" or "allexport" in shell.options:  # Being listed is what tells word splitting that IFS is set.
        shell.exported.add(name)
    return name


def cd(process: Process) -> Outcome:
    shell = process.shell
    operands = [argument for argument in process.args if argument not in ("--", "-L")]
    name = operands[0] if operands else shell.variable("HOME")
    if name != "-":
        return _enter(shell, name)
    outcome = _enter(shell, shell.variable("OLDPWD"))
    shell.emit(shell.variable("PWD") + "\n")
    return outcome


def _enter(shell: Shell, name: str) -> Outcome:
    if UNKNOWN in name or name.startswith("-") or (shell.cwd is None and not native.isabs(name)):
        shell.cwd = None
        return None
    # bash takes `..` before links.
    target = native.normpath(native.join(shell.cwd or "/", native.from_git_bash(name)))
    require_folder(shell, shell.path(target))
    shell.variables["OLDPWD"] = shell.variable("PWD")
    shell.cwd = local_path(target)
    return True


def pushd(process: Process) -> Outcome:
    shell = process.shell
    left = shell.variable("PWD")
    outcome = cd(process) if process.args else _enter(shell, UNKNOWN)
    shell.variables[_FOLDER_STACK] = f"{left}\0{shell.variable(_FOLDER_STACK)}"
    shell.emit(UNKNOWN)
    return outcome


def popd(process: Process) -> Outcome:
    shell = process.shell
    top, _, rest = shell.variable(_FOLDER_STACK).partition("\0")
    shell.variables[_FOLDER_STACK] = rest
    shell.emit(UNKNOWN)
    return _enter(shell, top if top and not process.args else UNKNOWN)


def declare(process: Process) -> Outcome:
    if not process.args:
        return process.give_up(Reach.READS)
    shell = process.shell
    letters = "".join(argument[1:] for argument in process.args if argument.startswith("-"))
    is_local = process.name not in ("export", "readonly") and "g" not in letters
    alters_values = bool(letters.strip("rxg"))  # As `-i` and `-u` do.
    for argument in process.args:
        start = re.match(r"[A-Za-z_]\w*", argument)
        if start is None:
            continue
        name = start[0]
        if is_local:
            shell.shadowed.setdefault(name, shell.variable(name))
        if ASSIGNMENT.match(argument):
            assign(shell, argument)
        if alters_values or (process.name == "local" and "=" not in argument):
            shell.variables.pop(name, None)
        if process.name == "export" or "x" in letters:
            shell.exported.add(name)
    if UNKNOWN in process.args:
        shell.variables.clear()
    return True


def alias(process: Process) -> Outcome:
    for name, equals, line in (argument.partition("=") for argument in process.args):
        if equals and UNKNOWN not in line:
            process.shell.variables[f"alias {name}"] = line  # Under a name that no variable can have.
    return process.give_up(Reach.READS)


def unset(process: Process) -> Outcome:
    for name in process.args:
        if "-f" in process.args:
            process.shell.functions.pop(name, None)
        else:
            process.shell.variables[name] = ""
            process.shell.variables.pop(name.partition("[")[0] + "[@]", None)
    return True


def read(process: Process) -> Outcome:
    """`read` and the like, after which the variables that they name are unknown."""
    shell = process.shell
    for name in re.findall(r"\w+", " ".join(["REPLY", *process.args])):
        shell.variables.pop(name, None)
        shell.variables.pop(f"{name}[@]", None)
    text = shell.take_input()
    if process.name != "read" or process.args[:-1] not in _READS_TO_THE_END or UNKNOWN in text:
        return None
    # The idiom for a heredoc in a variable. It fails, since it meets no NUL.
    separators = shell.variable("IFS") if "IFS" in shell.exported else " \t\n"
    if not separators.strip():
        shell.variables[process.args[-1]] = text.strip(separators)
    return False


def set_options(process: Process) -> Outcome:
    if not process.args:
        return process.give_up(Reach.READS)
    shell = process.shell
    args = list(process.args)
    while args and args[0].startswith(("-", "+")) and args[0] != "--":
        sign, *letters = list(args.pop(0))
        for letter in letters:
            name = args.pop(0) if letter == "o" and args else _SHORT_OPTIONS.get(letter, letter)
            _set_option(shell, name, is_on=sign == "-")
    if UNKNOWN in args:
        shell.arguments = None
    elif args:
        shell.arguments = args[1:] if args[0] == "--" else args
    return True


def _set_option(shell: Shell, name: str, is_on: bool) -> None:
    if not is_on:
        shell.options.discard(name)
        return
    if name in ("n", "noexec"):
        raise Leave("exit", None)
    if name in ("x", "v", "xtrace", "verbose"):
        shell.emit(UNKNOWN, 2)
    shell.options.add(name)


def shopt(process: Process) -> Outcome:
    process.shell.options.add("unusual globs")
    return None


def shift(process: Process) -> Outcome:
    shell = process.shell
    if not shell.arguments or process.args:
        shell.arguments = None
        return None
    shell.arguments = shell.arguments[1:]
    return True


def trap(process: Process) -> Outcome:
    signals = set(process.args[1:])
    if signals & {"EXIT", "0"}:
        process.shell.on_exit = "" if process.args[0] == "-" else process.args[0]
    elif signals & {"ERR", "DEBUG", "RETURN"}:
        return process.give_up(Reach.NAMED)
    return True


def leave(process: Process) -> Outcome:
    """`exit`, `return`, `break` and `continue`."""
    number = "".join(process.args)
    if process.name in ("break", "continue"):
        if number in ("", "1"):
            raise Leave(process.name, True)
        process.give_up(Reach.ANYWHERE, "it leaves several loops at once")
        raise Leave("exit", None)
    if not re.fullmatch(r"[0-9]{1,3}", number):
        raise Leave(process.name, None)
    raise Leave(process.name, int(number) % 256 == 0)
