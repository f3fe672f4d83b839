"""Shells and interpreters, and the scripts that they are given."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mneme.commands.invocation import readings
from mneme.commands.wrappers import is_wrapper, started_by
from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell import apart
from mneme.predict.shell.handlers import builtins, editors, scripts
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import IS_MAC, native
from mneme.workspace.programs import find_program

# The others are read as bash, whose syntax they share for plain commands.
SHELLS = ("bash", "sh", "dash", "ash", "zsh", "ksh", "mksh", "ksh93", "yash", "fish", "csh", "tcsh", "nu")
_SHEBANG = re.compile(rf"#! *\S*?(?:env +(?:-S +)?)?({'|'.join(SHELLS)}|python[\d.]*)((?: +-\w+)*)(?: .*)?\n")
# In JavaScript, Ruby or PHP: a line that is not indented, is no comment, and holds no condition or function.
_PLAIN_STATEMENT = re.compile(r"(?m)^(?!.*(?:=>|\b(?:function|def|if|unless)\b))[\w$].*")
_LONG_OPTIONS = "login interactive noprofile norc no-rcs no-config posix command rcfile="
_SETS_UP_AN_ENVIRONMENT = re.compile(r"(^|/)(activate|\.?env|\.\w+rc|conda\.sh)$")
# The modules that `python -m` runs as the program of the same name.
_PROGRAM_MODULES = ("pip", "pytest", "unittest", "py_compile", "compileall", "mypy", "ruff", "flake8", "pylint", "uv")


def _written_here(process: Process, name: str) -> str | None:
    """A script's text, if this command line wrote it. One on disk is at most looked into."""
    path = process.shell.path(name)
    if path not in process.shell.overlay.entries:
        return None
    text = process.shell.overlay.read(path)
    return None if text is None or UNKNOWN in text else text


def _look_into(process: Process, name: str, args: list[str], interpreter: str = "") -> bool:
    """List the commands of a script on disk that is not committed as it stands. Return whether it may write."""
    code = scripts.uncommitted_text(process.shell, process.shell.path(name))
    if code is None or process.shell.overlay.trace.is_inside_itself:
        return True
    shebang = _SHEBANG.match(code)
    settings = shebang[2].split() if shebang and not interpreter else []
    by_shebang = shebang[1] if shebang else "" if code.startswith("#!") else "sh"
    interpreter = interpreter or by_shebang
    if interpreter not in SHELLS:
        apart.list_commands(process.shell, lambda fork: fork.may_start(_spelt_out(fork, code, interpreter)))
        return True
    return apart.list_commands(
        process.shell, lambda fork: _new_shell(replace(process, shell=fork, name=interpreter), code, args, settings)
    )


def _spelt_out(shell: Shell, code: str, interpreter: str) -> list[str]:
    """The commands that a script in another language starts, outside any condition."""
    if not interpreter.startswith("python"):
        return editors.command_lines_in("\n".join(_PLAIN_STATEMENT.findall(code)))
    if not re.search("subprocess|system|popen", code):
        return []
    from mneme.predict.python import command_lines_in

    return command_lines_in(shell.overlay, code)


def looks_into_package_script(process: Process) -> bool:
    """List the commands of a script of package.json that is not committed as it stands, if one is run."""
    if process.name not in ("npm", "pnpm", "yarn", "bun"):
        return False
    reading = readings((process.name, *process.args))[0]
    if reading.subcommand != ("run",) or not reading.operands or process.shell.overlay.trace.is_inside_itself:
        return False
    name, *arguments = reading.operands
    line = scripts.uncommitted_package_script(process.shell, name)
    if line is None:
        return False
    apart.list_commands(process.shell, partial(run_line, process, line, arguments), keeps_status=False)
    return True


def _unknown_script(process: Process, name: str, args: list[str], interpreter: str = "") -> Outcome:
    """A script may rewrite the files that it is given or that it names, but hardly itself."""
    overlay = process.shell.overlay
    path = process.shell.path(name)
    if not _look_into(process, name, args, interpreter):
        return process.give_up(Reach.CHECKS)
    versions = overlay.entry(path).options if overlay.pending() else ()
    code = "".join(text for text in versions if isinstance(text, str))
    process.args = args
    return process.give_up(Reach.NAMED, mentions=code.replace(os.path.basename(path), ""))


def _new_shell(process: Process, code: str, arguments: list[str], settings: list[str]) -> Outcome:
    if UNKNOWN in code:
        if code.strip() != UNKNOWN:  # The commands that it spells out are still judged.
            apart.list_commands(process.shell, lambda fork: fork.interpret(fork, code.replace(UNKNOWN, "${_}")))
        raise CannotTell(f"the script of {process.label} is known only when it runs")
    is_dash = native.realpath(find_program(process.name) or "").endswith("dash")

    def inside(child: Shell) -> Outcome:
        child.variables = {name: value for name, value in child.variables.items() if name in child.exported}
        child.functions = {}
        child.in_condition = False
        child.options = {"dash"} if is_dash else set()
        if process.name not in ("bash", "sh", "dash") or (IS_MAC and process.name == "sh"):
            child.options.add("another shell")
        builtins.set_options(Process(child, "set", [*settings, "--", *arguments], process.start))
        return child.interpret(child, code)

    return process.shell.in_child(inside)


def run_line(process: Process, line: str, arguments: Sequence[str], shell: Shell) -> Outcome:
    """Follow a line that a program hands to `sh`, with these arguments after it."""
    code = f'{line} "$@"' if arguments else line
    return _new_shell(replace(process, shell=shell, name="sh"), code, list(arguments), [])


def shell(process: Process) -> Outcome:
    process.args = _with_plain_options(process.args)
    options, operands = process.parse("abcefhilmnprsuvxCEo:O:", _LONG_OPTIONS, in_order=True)
    given = {"c" if name == "command" else name for name, _ in options}
    settings = []
    for name, value in options:
        if name == "o":
            settings += ["-o", value]
        elif name in ("a", "e", "x", "n", "C") or (name == "f" and process.name in ("bash", "sh", "dash")):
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
        return _unknown_script(process, name, arguments, process.name)
    return _new_shell(process, code, arguments, settings)


def _with_plain_options(args: list[str]) -> list[str]:
    """Without a leading `+e`, which only switches off what is off, and with fish's `--command=LINE` in two words."""
    while args and re.fullmatch(r"\+[a-np-z]+", args[0]):
        args = args[1:]
    return [*args[0].split("=", 1), *args[1:]] if args and args[0].startswith("--command=") else args


def evaluate(process: Process) -> Outcome:
    if process.has_unknown_argument:
        line = " ".join(process.args).replace(UNKNOWN, "${_}")
        apart.list_commands(process.shell, lambda fork: fork.interpret(fork, line))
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
    if name and UNKNOWN not in name and process.shell.cwd:
        _look_into(process, name, process.args[1:], "bash")
    return _unknown_code_in_this_shell(process)


def _unknown_code_in_this_shell(process: Process) -> Outcome:
    process.shell.cwd = None
    process.shell.variables.clear()
    return process.give_up(Reach.ANYWHERE)


def python(process: Process) -> Outcome:
    if module := started_by((process.name, *process.args)):
        return process.shell.in_child(partial(_python_module, process, list(module.words)))
    args = list(process.args)
    while args and re.fullmatch(r"-[BEIOsSuq]+", args[0]):
        del args[0]
    match args or ["-"]:
        case ["-V" | "--version", *_]:
            return process.give_up(Reach.READS)
        case ["-c", code, *arguments]:
            return _python_code(process, code, "-c", arguments)
        case ["-", *arguments]:
            return _python_code(process, process.shell.take_input(), "-", arguments)
        case [name, *arguments] if not name.startswith("-"):
            written = _written_here(process, name)
            if written is None:
                return _unknown_script(process, name, arguments, "python")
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
        process.shell.overlay.note_edits_by_hand(rest.written if name in ("-", "-c") else ())
        process.shell.may_start(rest.command_lines)
        return None
    process.give_up(Reach.READS)  # What it prints is not followed.
    return succeeds


def _python_module(process: Process, words: list[str], child: Shell) -> Outcome:
    if words[0] in _PROGRAM_MODULES or is_wrapper(words[0]):
        return process.start(child, words)
    return child.as_command(words, lambda _: process.give_up(Reach.NAMED))


def interpreter(process: Process) -> Outcome:
    """`node`, `ruby` and the like, whose scripts are not followed."""
    if not process.args or process.args[0].startswith("-") or process.args[0] == "eval":
        return editors.inline_code(process)
    return _unknown_script(process, process.args[0], process.args[1:], process.name)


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
