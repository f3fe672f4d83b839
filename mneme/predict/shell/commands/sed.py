"""sed, answered by GNU sed itself. Its sandbox mode refuses scripts that read, write or run anything."""

import os
import re
import subprocess
import tempfile
from functools import partial

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.commands.call import Call, Reach
from mneme.predict.shell.status import Outcome
from mneme.workspace import files
from mneme.workspace.programs import find_program

_PASSED_ON = {"n": "-n", "quiet": "-n", "silent": "-n", "E": "-E", "r": "-E", "regexp-extended": "-E"}
_PASSED_ON |= {"z": "-z", "null-data": "-z", "posix": "--posix"}
_LONG = "quiet silent regexp-extended null-data posix separate follow-symlinks expression= file= in-place="
_UNDER_LIMITS = (
    f"ulimit -v {limits.SED_MEMORY_BYTES // 1024}; ulimit -f {limits.FILE_BYTES // 512}; ulimit -t 5; ulimit -c 0; "
    'exec "$@"'
)
_ONLY_PRINTS = re.compile(r"[\d,$;p ]*")
# In the listing that `sed --debug` prints: commands that see a file's name, or reach past its end.
_SPANS_FILES = re.compile(r"(?m)(^|[ !])([FgGx]|[qQ]( \d+)?)$")


def sed(call: Call) -> Outcome:
    call.args = _with_long_in_place(call.args)
    options, names = call.parse("nErzsue:f:", _LONG)
    given = dict(options)
    scripts = [call.read(v) if k[0] == "f" else v for k, v in options if k in ("e", "expression", "f", "file")]
    scripts, names = (scripts, names) if scripts else (names[:1], names[1:])
    if not scripts or any(UNKNOWN in script for script in scripts):
        raise CannotTell("the script of `sed` is not known")
    arguments = [_PASSED_ON[name] for name in given if name in _PASSED_ON] + [f"--expression={s}" for s in scripts]
    in_place = "in-place" in given
    if not in_place and 1 not in call.shell.streams:
        if not _ONLY_PRINTS.fullmatch("".join(scripts)):
            _run(arguments, "")  # Proves that the script writes no file.
        return call.unknown(Reach.READS)
    if (names[1:] or "F" in "".join(scripts)) and _SPANS_FILES.search(_run(["--debug", *arguments], "")):
        raise CannotTell("the script of `sed` depends on which file it reads")
    if in_place:
        outcomes = [_in_place(call, name, arguments, given) for name in names]
        return all(outcomes) if names else call.fail()
    if names[1:] and given.keys() & {"s", "separate", "z", "null-data"}:
        raise CannotTell("`sed` reads several files apart")
    *earlier, last = (call.read(name) for name in names or ["-"])
    call.shell.emit(_run(arguments, "".join(t if t[-1:] in "\n" else t + "\n" for t in earlier) + last))
    return True


def _with_long_in_place(args: list[str]) -> list[str]:
    """getopt has no optional values, so `-ni.bak` becomes `-n --in-place=.bak`."""
    spelt = []
    for before, argument in zip(["", *args], args, strict=False):
        if before != "-e" and (short := re.fullmatch(r"-([nErzsu]*)i(.*)", argument)):
            spelt += [f"-{short[1]}"] * bool(short[1]) + [f"--in-place={short[2]}"]
        else:
            spelt.append(argument + "=" * (argument == "--in-place"))
    return spelt


def _in_place(call: Call, name: str, arguments: list[str], given: dict[str, str]) -> Outcome:
    overlay, path, suffix = call.shell.overlay, call.shell.path(name), given["in-place"]
    if overlay.kind(path) != "file" and overlay.knows(path):
        return call.fail()
    if set(suffix) & set("*/"):
        raise CannotTell("the backup name of `sed` is a pattern")
    target = path if "follow-symlinks" in given else call.shell.path(name, follow=False)
    if suffix:
        overlay.put(target + suffix, overlay.entry(target))
    if target != path:  # sed replaces a link with a file.
        overlay.put(target, overlay.entry(path)._replace(origin=None))
    overlay.trace.removals.append(target)
    overlay.edit(target, partial(_run, arguments))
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
