"""sed, answered by GNU sed itself. Its sandbox mode refuses scripts that read, write or run anything."""

import os
import re
import subprocess
import tempfile
from functools import partial

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach, has_any
from mneme.predict.shell.status import Outcome
from mneme.workspace import files
from mneme.workspace.programs import find_program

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
_UNDER_LIMITS = (
    f"ulimit -v {limits.SED_MEMORY_BYTES // 1024}; ulimit -f {limits.FILE_BYTES // 512}; "
    f'ulimit -t {limits.SED_CPU_SECONDS}; ulimit -c 0; exec "$@"'
)
_SHORT_IN_PLACE = re.compile(r"-([nErzsu]*)i(.*)")
_ONLY_PRINTS = re.compile(r"[\d,$;p ]*")
# In the listing that `sed --debug` prints: commands that see a file's name, or reach past its end.
_SPANS_FILES = re.compile(r"(?m)(^|[ !])([FgGx]|[qQ]( \d+)?)$")


def sed(process: Process) -> Outcome:
    process.args = _with_long_in_place(process.args)
    if process.has_unknown_argument:
        return _give_up(process)
    options, names = process.parse(_SHORT, _LONG)
    given = dict(options)
    scripts = _scripts_in(process, options)
    if not scripts and names:
        scripts = [names.pop(0)]
    if not scripts or any(UNKNOWN in script for script in scripts):
        raise CannotTell("the script of `sed` is not known")
    arguments = [_PASSED_ON[name] for name in given if name in _PASSED_ON]
    arguments += [f"--expression={script}" for script in scripts]

    if "in-place" not in given and not process.shell.keeps_output:
        if not _ONLY_PRINTS.fullmatch("".join(scripts)):
            _run(arguments, "")  # Proves that the script writes no file.
        return process.give_up(Reach.READS)
    may_span_files = len(names) > 1 or "F" in "".join(scripts)
    if may_span_files and _SPANS_FILES.search(_run(["--debug", *arguments], "")):
        raise CannotTell("the script of `sed` depends on which file it reads")
    if "in-place" in given:
        outcomes = [_in_place(process, name, arguments, given) for name in names]
        return all(outcomes) if names else process.fail()
    if len(names) > 1 and has_any(given, "s", "separate", "z", "null-data"):
        raise CannotTell("`sed` reads several files apart")
    *earlier, last = [process.read(name) for name in names or ["-"]]
    process.shell.emit(_run(arguments, "".join(map(_with_final_newline, earlier)) + last))
    return True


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


def _in_place(process: Process, name: str, arguments: list[str], given: dict[str, str]) -> Outcome:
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
    overlay.edit(target, partial(_run, arguments))
    overlay.mark_by_hand(target)
    return True


def _run(arguments: list[str], text: str) -> str:
    program = find_program("gsed") or find_program("sed")
    if program is None:
        raise CannotTell("GNU sed is not installed")
    locale = {name: value for name, value in os.environ.items() if name == "LANG" or name.startswith("LC_")}
    try:
        with tempfile.TemporaryFile() as output:  # Unlike a pipe, a file obeys the limit on size.
            done = subprocess.run(
                ["/bin/sh", "-c", _UNDER_LIMITS, "sh", program, "--sandbox", *arguments],
                input=b"" if UNKNOWN in text else files.encode(text),
                stdout=output,
                stderr=subprocess.DEVNULL,
                env=locale,
                cwd="/",
                timeout=limits.SED_SECONDS,
            )
            output.seek(0)
            result = files.decode_text(output.read())
    except subprocess.TimeoutExpired as error:
        raise OverLimit(f"`sed` took more than {limits.SED_SECONDS:g} s") from error
    except (OSError, ValueError) as error:
        raise CannotTell("`sed` could not be started") from error
    if done.returncode:
        raise CannotTell("GNU `sed --sandbox` refused the script, or is not installed")
    return UNKNOWN if UNKNOWN in text else result
