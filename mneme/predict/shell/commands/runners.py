"""Shells and interpreters, and the scripts that they are given."""

import os
import re
from functools import partial

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.commands import builtins
from mneme.predict.shell.commands.call import Call, Handler, Reach
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.programs import find_program


def _written_here(call: Call, name: str) -> str | None:
    """A script's text, if this command line wrote it. One on disk is the project's own, and is not followed."""
    path = call.shell.path(name)
    text = call.shell.overlay.read(path) if path in call.shell.overlay.entries else None
    return None if text is None or UNKNOWN in text else text


def _unknown_script(call: Call, name: str, args: list[str]) -> Outcome:
    """A script may rewrite the files that it is given or that it names, but hardly itself."""
    path = call.shell.path(name)
    code = (
        "".join(text for text in call.shell.overlay.entry(path).options if isinstance(text, str))
        if call.shell.overlay.pending()
        else ""
    )
    call.args = args
    return call.unknown(Reach.NAMED, mentions=code.replace(os.path.basename(path), ""))


def _new_shell(call: Call, code: str, arguments: list[str], options: list[str]) -> Outcome:
    if UNKNOWN in code:
        raise CannotTell(f"the script of {call.label} is known only when it runs")

    def inside(child: Shell) -> Outcome:
        child.variables = {name: value for name, value in child.variables.items() if name in child.exported}
        child.functions, child.in_condition = {}, False
        child.options = {"dash"} if os.path.realpath(find_program(call.name) or "").endswith("dash") else set()
        builtins.set_options(Call(child, "set", [*options, "--", *arguments], call.run))
        return child.interpret(child, code)

    return call.shell.in_child(inside)


def shell(call: Call) -> Outcome:
    options, operands = call.parse("celuxnso:", "login noprofile norc", in_order=True)
    given = dict(options)
    settings = [word for name, value in options if name in "exno" for word in (f"-{name}", value) if word]
    if "c" in given and operands:
        return _new_shell(call, operands[0], operands[2:], settings)
    if "s" in given or not operands:
        return _new_shell(call, call.shell.take_input(), operands, settings)
    if "n" in given:
        return call.unknown(Reach.READS)
    if (code := _written_here(call, operands[0])) is None:
        return _unknown_script(call, operands[0], operands[1:])
    return _new_shell(call, code, operands[1:], settings)


def in_this_shell(call: Call) -> Outcome:
    code = " ".join(call.args) if call.name == "eval" else _written_here(call, "".join(call.args[:1]))
    if code is not None and UNKNOWN not in code and (call.name == "eval" or not call.args[1:]):
        return call.shell.interpret(call.shell, code)
    activates = call.name != "eval" and re.search(r"(^|/)(activate|\.?env|\.\w+rc|conda\.sh)$", "".join(call.args[:1]))
    if activates:  # Setting an environment up leaves the folder and the files alone.
        call.shell.overlay.note(f"{call.label} runs a script")
        return call.unknown(Reach.READS)
    call.shell.cwd = None
    call.shell.variables.clear()
    return call.unknown(Reach.ANYWHERE)


def python(call: Call) -> Outcome:
    from mneme.predict.python import Unfinished, run_python

    args = list(call.args)
    while args and re.fullmatch(r"-[BEIOsSuq]+", args[0]):
        del args[0]
    first, *rest = args or ["-"]
    if first == "-m" and rest:
        return call.shell.in_child(partial(_module, call, rest))
    if first in ("-V", "--version"):
        return call.unknown(Reach.READS)
    if first.startswith("-") and first != "-" and not (first == "-c" and rest):
        raise CannotTell(f"{call.label} has an option that is not followed")
    code = rest[0] if first == "-c" else call.shell.take_input() if first == "-" else _written_here(call, first)
    if code is None:
        return _unknown_script(call, first, rest)
    argv = [first, *rest[first == "-c" :]]
    try:
        outcome = run_python(call.shell.overlay, code, call.shell.cwd, argv)
    except Unfinished as error:
        call.args = argv[1:]
        return call.unknown(Reach.NAMED, str(error), error.mentions.replace(os.path.basename(first), ""))
    call.unknown(Reach.READS)
    return outcome


def _module(call: Call, words: list[str], child: Shell) -> Outcome:
    if words[0] in ("pip", "pytest", "unittest", "py_compile", "compileall", "mypy", "ruff", "flake8", "pylint", "uv"):
        return call.run(child, words)
    return child.as_command(words, lambda _: call.unknown(Reach.NAMED))


def script(call: Call) -> Outcome:
    if not call.args or call.args[0].startswith("-"):
        return call.unknown(Reach.NAMED)
    return _unknown_script(call, call.args[0], call.args[1:])


def executable(program: str) -> Handler:
    def run(call: Call) -> Outcome:
        interpreter = re.match(r"#!\S*?(?:env +)?(bash|sh|python[\d.]*)\n", _written_here(call, program) or "")
        if interpreter:
            call.shell.overlay.may_stop_early = True  # It may not be executable.
            return call.run(call.shell, [interpreter[1], program, *call.args])
        return _unknown_script(call, program, call.args)

    return run


def compile_only(call: Call) -> Outcome:
    call.shell.overlay.note(f"{call.label} writes compiled files")
    return call.unknown(Reach.READS)
