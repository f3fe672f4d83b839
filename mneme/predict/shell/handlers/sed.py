"""sed: GNU's, or BSD's as macOS has it. Which it is goes by the program on PATH."""

import re
from collections.abc import Callable
from functools import partial

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach, has_any
from mneme.predict.shell.sed import editing, gnu, script
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import IS_WINDOWS
from mneme.workspace.programs import find_program

Edit = Callable[[str], str]

_PASSED_ON = {
    "n": "-n",
    "quiet": "-n",
    "silent": "-n",
    "E": "-E",
    "r": "-E",
    "regexp-extended": "-E",
    "z": "-z",
    "null-data": "-z",
    "posix": "--posix",
}
_SHORT = "nErzsue:f:"
_LONG = "quiet silent regexp-extended null-data posix separate follow-symlinks expression= file= in-place="
_SHORT_IN_PLACE = re.compile(r"-([nErzsu]*)i(.*)")
_ONLY_PRINTS = re.compile(r"[\d,$;p ]*")
# In the listing that `sed --debug` prints: commands that see a file's name, or reach past its end.
_SPANS_FILES = re.compile(r"(?m)(^|[ !])([FgGx]|[qQ]( \d+)?)$")


def sed(process: Process) -> Outcome:
    program, is_bsd = _program(process.name)
    process.args = _from_bsd(process) if is_bsd else _with_long_in_place(process.args)
    if process.has_unknown_argument:
        return _give_up(process)
    options, names = process.parse(_SHORT, _LONG)
    given = dict(options)
    scripts = _scripts_in(process, options)
    if not scripts and names:
        scripts = [names.pop(0)]
    if not scripts or any(UNKNOWN in text for text in scripts):
        raise CannotTell("the script of `sed` is not known")
    modes = [_PASSED_ON[name] for name in given if name in _PASSED_ON]
    only_shows = "in-place" not in given and not process.shell.keeps_output
    if only_shows and _ONLY_PRINTS.fullmatch("".join(scripts)):
        return process.give_up(Reach.READS)
    try:
        edit = _by_gnu(program, modes, scripts, names) if program else _by_itself(process, modes, scripts, is_bsd)
    except OverLimit:
        raise
    except CannotTell as error:
        if program or "in-place" not in given:
            raise
        return process.give_up_on_edit(names, Reach.NAMED, str(error))

    if only_shows:
        edit("")  # Proves that the script writes no file.
        return process.give_up(Reach.READS)
    if "in-place" in given:
        outcomes = [_in_place(process, name, edit, given) for name in names]
        return all(outcomes) if names else process.fail()
    if len(names) > 1 and has_any(given, "s", "separate", "z", "null-data"):
        raise CannotTell("`sed` reads several files apart")
    *earlier, last = [process.read(name) for name in names or ["-"]]
    process.shell.emit(edit("".join(map(_with_final_newline, earlier)) + last))
    return True


def _program(name: str) -> tuple[str | None, bool]:
    """The program, if it is a GNU sed that can be run in a sandbox, and whether it is BSD's."""
    if IS_WINDOWS:  # Git Bash has GNU's, but Windows sets it no limits.
        return None, False
    program = find_program(name)
    if program is None:
        raise CannotTell("sed is not installed")
    version = gnu.version_of(program)
    return (program if "(GNU sed)" in version else None), not version


def _by_gnu(program: str, modes: list[str], scripts: list[str], names: list[str]) -> Edit:
    arguments = [*modes, *(f"--expression={text}" for text in scripts)]
    may_span_files = len(names) > 1 or "F" in "".join(scripts)
    if may_span_files and _SPANS_FILES.search(gnu.run(program, ["--debug", *arguments], "")):
        raise CannotTell("the script of `sed` depends on which file it reads")
    return partial(gnu.run, program, arguments)


def _by_itself(process: Process, modes: list[str], scripts: list[str], is_bsd: bool) -> Edit:
    if set(modes) - {"-n", "-E"}:
        raise CannotTell("`sed` has an option that is not followed")
    commands = script.parse("\n".join(scripts), is_extended="-E" in modes, is_gnu=not is_bsd)
    edit = partial(editing.edited, commands, "-n" in modes, process.shell.overlay.budget)
    if IS_WINDOWS:  # Git Bash's sed reads a file as text, and so drops its carriage returns.
        return lambda text: edit(text.replace("\r\n", "\n"))
    return edit


def _from_bsd(process: Process) -> list[str]:
    """The arguments as GNU's sed would have them. In BSD's, `-i` must have a value, and options come first."""
    options, operands = process.parse("nErui:e:f:", in_order=True)
    spelt = []
    for name, value in options:
        if name == "i":
            spelt.append(f"--in-place={value}")
        else:
            spelt += [f"-{name}", value] if name in "ef" else [f"-{name}"]
    return [*spelt, "--", *operands]


def _give_up(process: Process) -> Outcome:
    """An argument is not known. The files that are named to `-i` are edited by hand all the same."""
    reason = f"an argument of {process.label} is known only when it runs"
    options, operands = process.parse(_SHORT, _LONG, in_order=True)
    given = dict(options)
    if "in-place" not in given:
        raise CannotTell(reason)
    names = operands if has_any(given, "e", "expression", "f", "file") else operands[1:]
    known = [name for name in names if UNKNOWN not in name]
    return process.give_up_on_edit(known, Reach.NAMED, reason)


def _scripts_in(process: Process, options: list[tuple[str, str]]) -> list[str]:
    scripts = []
    for name, value in options:
        if name in ("e", "expression"):
            scripts.append(value)
        elif name in ("f", "file"):
            scripts.append(process.read(value))
    return scripts


def _with_final_newline(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def _with_long_in_place(args: list[str]) -> list[str]:
    """getopt has no optional values, so `-ni.bak` becomes `-n --in-place=.bak`."""
    spelt: list[str] = []
    for argument in args:
        short = _SHORT_IN_PLACE.fullmatch(argument)
        if short and spelt[-1:] != ["-e"]:
            others, suffix = short.groups()
            if others:
                spelt.append(f"-{others}")
            spelt.append(f"--in-place={suffix}")
        elif argument == "--in-place":
            spelt.append("--in-place=")
        else:
            spelt.append(argument)
    return spelt


def _in_place(process: Process, name: str, edit: Edit, given: dict[str, str]) -> Outcome:
    overlay = process.shell.overlay
    path = process.shell.path(name)
    suffix = given["in-place"]
    if overlay.kind(path) != "file" and overlay.knows(path):
        return process.fail()
    if "*" in suffix or "/" in suffix:
        raise CannotTell("the backup name of `sed` is a pattern")
    target = path if "follow-symlinks" in given else process.shell.path(name, follow=False)
    if suffix:
        overlay.put(target + suffix, overlay.entry(target))
    if target != path:  # sed replaces a link with a file.
        overlay.put(target, overlay.entry(path)._replace(origin=None))
    overlay.trace.removals.append(target)
    overlay.edit(target, edit)
    overlay.mark_by_hand(target)
    return True
