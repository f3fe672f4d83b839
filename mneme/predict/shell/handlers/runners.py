"""Shells and interpreters, and the scripts that they are given."""

import os
import re
from functools import partial

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers import builtins
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program

_SHEBANG = re.compile(r"#!\S*?(?:env +)?(bash|sh|python[\d.]*)\n")
_SETS_UP_AN_ENVIRONMENT = re.compile(r"(^|/)(activate|\.?env|\.\w+rc|conda\.sh)$")
# The modules that `python -m` runs as the program of the same name.
_PROGRAM_MODULES = ("pip", "pytest", "unittest", "py_compile", "compileall", "mypy", "ruff", "flake8", "pylint", "uv")


def _written_here(process: Process, name: str) -> str | None:
    """A script's text, if this command line wrote it. One on disk is the project's own, and is not followed."""
    path = process.shell.path(name)
    if path not in process.shell.overlay.entries:
        return None
    text = process.shell.overlay.read(path)
    return None if text is None or UNKNOWN in text else text


def _unknown_script(process: Process, name: str, args: list[str]) -> Outcome:
    """A script may rewrite the files that it is given or that it names, but hardly itself."""
    overlay = process.shell.overlay
    path = process.shell.path(name)
    versions = overlay.entry(path).options if overlay.pending() else ()
    code = "".join(text for text in versions if isinstance(text, str))
    process.args = args
    return process.give_up(Reach.NAMED, mentions=code.replace(os.path.basename(path), ""))


def _new_shell(process: Process, code: str, arguments: list[str], settings: list[str]) -> Outcome:
    if UNKNOWN in code:
        raise CannotTell(f"the script of {process.label} is known only when it runs")
    is_dash = native.realpath(find_program(process.name) or "").endswith("dash")

    def inside(child: Shell) -> Outcome:
        child.variables = {name: value for name, value in child.variables.items() if name in child.exported}
        child.functions = {}
        child.in_condition = False
        child.options = {"dash"} if is_dash else set()
        builtins.set_options(Process(child, "set", [*settings, "--", *arguments], process.start))
        return child.interpret(child, code)

    return process.shell.in_child(inside)


def shell(process: Process) -> Outcome:
    options, operands = process.parse("celuxnso:", "login noprofile norc", in_order=True)
    given = dict(options)
    settings = []
    for name, value in options:
        if name == "o":
            settings += ["-o", value]
        elif name in ("e", "x", "n"):
            settings.append(f"-{name}")
    if "c" in given and operands:
        return _new_shell(process, operands[0], operands[2:], settings)
    if "s" in given or not operands:
        return _new_shell(process, process.shell.take_input(), operands, settings)
    if "n" in given:
        return process.give_up(Reach.READS)
    name, *arguments = operands
    code = _written_here(process, name)
    if code is None:
        return _unknown_script(process, name, arguments)
    return _new_shell(process, code, arguments, settings)


def evaluate(process: Process) -> Outcome:
    if process.has_unknown_argument:
        return _unknown_code_in_this_shell(process)
    return process.shell.interpret(process.shell, " ".join(process.args))


def source(process: Process) -> Outcome:
    name = process.args[0] if process.args else ""
    code = _written_here(process, name)
    if code is not None and len(process.args) == 1:
        return process.shell.up_to("return", lambda shell: shell.interpret(shell, code))
    if _SETS_UP_AN_ENVIRONMENT.search(name):  # That leaves the folder and the files alone.
        process.shell.overlay.note(f"{process.label} runs a script")
        return process.give_up(Reach.READS)
    return _unknown_code_in_this_shell(process)


def _unknown_code_in_this_shell(process: Process) -> Outcome:
    process.shell.cwd = None
    process.shell.variables.clear()
    return process.give_up(Reach.ANYWHERE)


def python(process: Process) -> Outcome:
    args = list(process.args)
    while args and re.fullmatch(r"-[BEIOsSuq]+", args[0]):
        del args[0]
    match args or ["-"]:
        case ["-m", *words] if words:
            return process.shell.in_child(partial(_python_module, process, words))
        case ["-V" | "--version", *_]:
            return process.give_up(Reach.READS)
        case ["-c", code, *arguments]:
            return _python_code(process, code, "-c", arguments)
        case ["-", *arguments]:
            return _python_code(process, process.shell.take_input(), "-", arguments)
        case [name, *arguments] if not name.startswith("-"):
            written = _written_here(process, name)
            if written is None:
                return _unknown_script(process, name, arguments)
            return _python_code(process, written, name, arguments)
    raise CannotTell(f"{process.label} has an option that is not followed")


def _python_code(process: Process, code: str, name: str, arguments: list[str]) -> Outcome:
    from mneme.predict.python import Unfinished, run_python

    try:
        succeeds = run_python(process.shell.overlay, code, process.shell.cwd, [name, *arguments])
    except Unfinished as rest:
        process.args = arguments
        mentions = rest.mentions if name in ("-", "-c") else rest.mentions.replace(os.path.basename(name), "")
        process.give_up(Reach.NAMED, str(rest), mentions)
        process.shell.may_start(rest.command_lines)
        return None
    process.give_up(Reach.READS)  # What it prints is not followed.
    return succeeds


def _python_module(process: Process, words: list[str], child: Shell) -> Outcome:
    if words[0] in _PROGRAM_MODULES:
        return process.start(child, words)
    return child.as_command(words, lambda _: process.give_up(Reach.NAMED))


def interpreter(process: Process) -> Outcome:
    """`node`, `ruby` and the like, whose scripts are not followed."""
    if not process.args or process.args[0].startswith("-"):
        return process.give_up(Reach.NAMED)
    return _unknown_script(process, process.args[0], process.args[1:])


def executable(program: str, process: Process) -> Outcome:
    """A file that is run by its path."""
    shebang = _SHEBANG.match(_written_here(process, program) or "")
    if shebang is None:
        return _unknown_script(process, program, process.args)
    process.shell.overlay.doubt_later_writes()  # It may not be executable.
    return process.start(process.shell, [shebang[1], program, *process.args])


def compile_only(process: Process) -> Outcome:
    process.shell.overlay.note(f"{process.label} writes compiled files")
    return process.give_up(Reach.READS)
