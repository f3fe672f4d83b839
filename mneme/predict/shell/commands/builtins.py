"""Builtins that change the shell itself."""

import os
import re

from mneme.model import UNKNOWN
from mneme.predict.shell.commands.call import Call, Reach
from mneme.predict.shell.redirects import require_folder
from mneme.predict.shell.state import Leave, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.words import ASSIGNMENT

_SHORT_OPTIONS = {"e": "errexit", "f": "noglob", "C": "noclobber", "a": "allexport"}
_FOLDER_STACK = "folder stack"  # Kept with the variables, under a name that none can have, so that it forks with them.


def assign(shell: Shell, assignment: str) -> str:
    match = ASSIGNMENT.match(assignment)
    assert match
    name, value = match[1], assignment[match.end() :]
    shell.variables.pop(f"{name}[@]", None)
    shell.variables[name] = UNKNOWN if match[2] else shell.variable(name) + value if match[3] else value
    if name == "IFS" or "allexport" in shell.options:  # Being listed is what tells word splitting that IFS is set.
        shell.exported.add(name)
    return name


def cd(call: Call) -> Outcome:
    shell = call.shell
    name = next((argument for argument in call.args if argument not in ("--", "-L")), shell.variable("HOME"))
    name = shell.variable("OLDPWD") if name == "-" else name
    if UNKNOWN in name or name.startswith("-") or (shell.cwd is None and not name.startswith("/")):
        shell.cwd = None
        return None
    target = os.path.normpath(os.path.join(shell.cwd or "/", name))  # bash takes `..` before links.
    require_folder(shell, shell.path(target))
    shell.variables["OLDPWD"], shell.cwd = shell.cwd or UNKNOWN, target
    if "-" in call.args:
        shell.emit(target + "\n")
    return True


def pushd(call: Call) -> Outcome:
    shell, left = call.shell, call.shell.cwd or UNKNOWN
    call.args = call.args or [UNKNOWN]
    outcome = cd(call)
    shell.variables[_FOLDER_STACK] = f"{left}\0{shell.variable(_FOLDER_STACK)}"
    shell.emit(UNKNOWN)
    return outcome


def popd(call: Call) -> Outcome:
    top, _, call.shell.variables[_FOLDER_STACK] = call.shell.variable(_FOLDER_STACK).partition("\0")
    call.args = [top if top and not call.args else UNKNOWN]
    call.shell.emit(UNKNOWN)
    return cd(call)


def declare(call: Call) -> Outcome:
    shell = call.shell
    options = "".join(argument[1:] for argument in call.args if argument.startswith("-"))
    for argument in call.args:
        if not (name := re.match(r"[A-Za-z_]\w*", argument)):
            continue
        if call.name not in ("export", "readonly") and "g" not in options:
            shell.shadowed.setdefault(name[0], shell.variable(name[0]))
        if ASSIGNMENT.match(argument):
            assign(shell, argument)
        if options.strip("rxg") or (call.name == "local" and "=" not in argument):
            shell.variables.pop(name[0], None)
        if call.name == "export" or "x" in options:
            shell.exported.add(name[0])
    if UNKNOWN in call.args:
        shell.variables.clear()
    return True if call.args else call.unknown(Reach.READS)


def unset(call: Call) -> Outcome:
    for name in call.args:
        if "-f" in call.args:
            call.shell.functions.pop(name, None)
        else:
            call.shell.variables[name] = ""
            call.shell.variables.pop(name.partition("[")[0] + "[@]", None)
    return True


def read(call: Call) -> Outcome:
    for name in re.findall(r"\w+", " ".join(["REPLY", *call.args])):
        call.shell.variables.pop(name, None)
        call.shell.variables.pop(f"{name}[@]", None)
    text = call.shell.take_input()
    if (
        call.name == "read"
        and call.args[:-1] in (["-r", "-d", ""], ["-rd", ""], ["-d", "", "-r"])
        and UNKNOWN not in text
    ):
        # The idiom for a heredoc in a variable. It fails, since it meets no NUL.
        separators = call.shell.variable("IFS") if "IFS" in call.shell.exported else " \t\n"
        call.shell.variables[call.args[-1]] = text.strip(separators) if not separators.strip() else UNKNOWN
        return False
    return None


def set_options(call: Call) -> Outcome:
    shell, args = call.shell, list(call.args)
    while args and args[0][:1] in ("-", "+") and args[0] != "--":
        sign, *letters = list(args.pop(0))
        names = {args.pop(0) if letter == "o" and args else _SHORT_OPTIONS.get(letter, letter) for letter in letters}
        if names & {"n", "noexec"}:
            raise Leave("exit", None)
        if names & {"x", "v", "xtrace", "verbose"}:
            shell.emit(UNKNOWN, 2)
        shell.options = shell.options | names if sign == "-" else shell.options - names
    if args:
        shell.arguments = None if UNKNOWN in args else args[args[0] == "--" :]
    return True if call.args else call.unknown(Reach.READS)


def shopt(call: Call) -> Outcome:
    call.shell.options.add("unusual globs")
    return None


def shift(call: Call) -> Outcome:
    arguments = call.shell.arguments
    call.shell.arguments = arguments[1:] if arguments and not call.args else None
    return None if call.shell.arguments is None else True


def trap(call: Call) -> Outcome:
    if {"EXIT", "0"} & set(call.args[1:]):
        call.shell.on_exit = "" if call.args[0] == "-" else call.args[0]
    elif {"ERR", "DEBUG", "RETURN"} & set(call.args[1:]):
        return call.unknown(Reach.NAMED)
    return True


def leave(call: Call) -> Outcome:
    status = "".join(call.args)
    if call.name in ("break", "continue") and status not in ("", "1"):
        call.unknown(Reach.ANYWHERE, "it leaves several loops at once")
        raise Leave("exit", None)
    raise Leave(call.name, int(status) % 256 == 0 if re.fullmatch(r"[0-9]{1,3}", status) else None)
