"""Programs that run another: wrappers, shells and interpreters."""

import fnmatch
import os
import re
from functools import partial
from itertools import pairwise

from mneme.errors import CannotTell
from mneme.model import UNKNOWN, Command
from mneme.predict.shell.commands import builtins
from mneme.predict.shell.commands.call import Call, Handler, Reach, has_option
from mneme.predict.shell.state import Leave, Outcome, Shell
from mneme.syntax.shell.words import ASSIGNMENT
from mneme.workspace.programs import find_program

# Each wrapper's short options, its long ones, and how many operands come before the command.
WRAPPERS = {
    "env": ("iu:C:", "ignore-environment unset= chdir=", 0),
    "timeout": ("k:s:v", "kill-after= signal= foreground preserve-status", 1),
    "sudo": ("EHnSu:g:p:", "preserve-env user=", 0),
    "nice": ("n:", "adjustment=", 0),
    "stdbuf": ("i:o:e:", "", 0),
    "nohup": ("", "", 0),
    "time": ("pv", "", 0),
    "command": ("pvV", "", 0),
    "builtin": ("", "", 0),
    "exec": ("", "", 0),
}


def unwrap(call: Call) -> Outcome:
    short, long, own_operands = WRAPPERS[call.name]
    options, words = call.parse(short, long, in_order=True)
    words = words[own_operands:]
    if not words or (call.name == "command" and dict(options).keys() & {"v", "V"}):
        return call.unknown(Reach.READS)
    if call.name in ("command", "builtin"):
        return call.run(call.shell, words)

    def inside(child: Shell) -> Outcome:
        for name, value in options:
            child.cwd = child.path(value) if name in ("C", "chdir") else child.cwd
        if call.name == "sudo" or (call.name == "env" and options):
            child.variables.clear()
        while words and ASSIGNMENT.match(words[0]):
            child.exported.add(builtins.assign(child, words.pop(0)))
        return call.run(child, words) if words else call.unknown(Reach.READS)

    outcome = call.shell.in_child(inside)
    if call.name == "exec":
        raise Leave("exit", outcome)
    return outcome


def _written_here(call: Call, name: str) -> str | None:
    """A script's text, if this command line wrote it. One on disk is the project's own, and is not followed."""
    path = call.shell.path(name)
    text = call.shell.overlay.read(path) if path in call.shell.overlay.entries else None
    return None if text is None or UNKNOWN in text else text


def _unknown_script(call: Call, name: str, args: list[str]) -> Outcome:
    """A script may rewrite the files that it is given or that it names, but hardly itself."""
    path = call.shell.path(name)
    code = (
        "".join(text or "" for text in call.shell.overlay.entry(path).options) if call.shell.overlay.pending() else ""
    )
    call.args = args
    return call.unknown(Reach.NAMED, mentions=code.replace(os.path.basename(path), ""))


def _new_shell(call: Call, code: str, arguments: list[str], options: list[str]) -> Outcome:
    if UNKNOWN in code:
        raise CannotTell(f"the script of {call.label} is known only when it runs")

    def inside(child: Shell) -> Outcome:
        child.variables = {name: value for name, value in child.variables.items() if name in child.exported}
        child.functions, child.tested = {}, False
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
    child.overlay.run.commands.append(Command(tuple(words), child.cwd))
    return call.unknown(Reach.NAMED)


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


def project_runner(call: Call) -> Outcome:
    """`uv run pytest`, `npx tsc` and the like."""
    words = call.args if call.name == "npx" else call.args[1:] if call.args[:1] == ["run"] else []
    if not words or words[0].startswith("-"):
        return call.unknown(Reach.NAMED)
    call.shell.overlay.note(f"{call.label} may update the project's environment")
    words = ["python", *words] if words[0].endswith(".py") else words
    return call.shell.in_child(lambda child: call.run(child, words))


def for_each_file(call: Call) -> Outcome:
    """`xargs` and `find`, which reach as far as the command that they run on files unknown."""
    if call.name == "xargs":
        commands = [call.parse("0rtI:n:P:d:L:", "null no-run-if-empty", in_order=True)[1] or ["echo"]]
    elif has_option(call.args, rf"-delete|-f(print.*|ls)|.*{UNKNOWN}.*"):
        return _rewrites_found(call)
    else:
        commands = [call.args[n + 1 :] for n, word in enumerate(call.args) if re.fullmatch(r"-(exec|ok)(dir)?", word)]
    for words in filter(None, commands):
        if not _only_reads(call, [UNKNOWN if "{}" in word else word for word in words] + [UNKNOWN]):
            return _rewrites_found(call)
    return call.unknown(Reach.READS)


def _rewrites_found(call: Call) -> Outcome:
    """`find -name '*.pyc' -delete` leaves alone what its names do not match."""
    names = [value for option, value in pairwise(call.args) if option == "-name" and call.name == "find"]
    parts = {part for path in call.shell.overlay.pending() for part in path.split("/")}
    is_narrow = names and not has_option(call.args, rf"-o|-or|!|-not|sh|bash|.*{UNKNOWN}.*")
    return call.unknown(
        Reach.RUNS if is_narrow and not any(fnmatch.filter(parts, n) for n in names) else Reach.ANYWHERE
    )


def _only_reads(call: Call, words: list[str]) -> bool:
    before, after = call.shell.overlay, call.shell.rehearse(lambda fork: call.run(fork, words)).overlay
    return (before.entries, before.gaps) == (after.entries, after.gaps)


def compile_only(call: Call) -> Outcome:
    call.shell.overlay.note(f"{call.label} writes compiled files")
    return call.unknown(Reach.READS)
