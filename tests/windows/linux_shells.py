"""Wine has neither Git Bash nor a working PowerShell, so there the tests' shells are the Linux ones around it.

They play the agent, the person and the host. mneme, and the git that it asks, are Windows programs all the same:
when such a shell starts mneme, the call goes back into Wine, with the environment that the shell was given.
"""

import ctypes
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from mneme.hosts.setup import launcher

_ON_THIS_DISK = re.compile(r"\bZ:([\\/][^\s\"';]*)")
_PASSED_ON = ("GIT_", "MNEME_", "XDG_", "HOME", "LC_")

# It stands for Windows's habit of finding NAME.exe when it is asked for NAME.
_BACK_INTO_WINE = """\
#!/bin/sh
cat | "$WINE" python -I -S {relay} {environment} {program} "$@" 2>/dev/null | cat
exit "$(cat {environment}.status)"
"""
_RELAY = """\
import json, os, subprocess, sys
environment_file, program, *arguments = sys.argv[1:]
status = 127
if os.path.exists(program):
    with open(environment_file) as file:
        done = subprocess.run([program, *arguments], env=json.load(file), input=sys.stdin.buffer.read(), capture_output=True)
    sys.stdout.buffer.write(done.stdout)
    status = done.returncode
with open(environment_file + ".status", "w") as file:
    file.write(str(status))
"""


def is_wine():
    return hasattr(ctypes.cdll.ntdll, "wine_get_version")


def share_temporary_files():
    """Put them on Z:, which is the Linux machine's own disk."""
    tempfile.tempdir = os.environ["TEMP"] = os.environ["TMP"] = os.path.abspath("Z:" + os.environ["LINUX_SCRATCH"])


def for_linux(text):
    """A path on that disk, or a command that has such paths in it."""
    if str(text).startswith("Z:"):
        return str(text).removeprefix("Z:").replace("\\", "/")
    return _ON_THIS_DISK.sub(lambda path: path[1].replace("\\", "/"), str(text))


def run(shell, arguments, cwd, environment, stdin):
    """Gives the status, the output and the errors."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        _write_the_way_back(scratch, environment)
        (scratch / "in").write_bytes(stdin)
        variables = {name: for_linux(value) for name, value in environment.items() if name.startswith(_PASSED_ON)}
        variables["HOME"] = for_linux(environment["USERPROFILE"])
        own_programs = [for_linux(folder) for folder in _added_by_the_test(environment.get("PATH", ""))]
        variables["PATH"] = ":".join([for_linux(scratch), *own_programs, os.environ["LINUX_PATH"]])
        settings = [f"{name}={value}" for name, value in variables.items()]
        command = shlex.join(["env", "-i", f"WINE={os.environ['WINE']}", *settings, shell, *map(for_linux, arguments)])
        here = shlex.quote(for_linux(scratch))
        folder = shlex.quote(for_linux(os.path.abspath(cwd)))
        executables = " ".join([f"{here}/mneme*", *(f"{shlex.quote(each)}/*" for each in own_programs)])
        script = f"chmod +x {executables}; cd {folder} && {command} <{here}/in >{here}/out 2>{here}/err"
        (scratch / "script").write_bytes(os.fsencode(script))
        words = (ctypes.c_char_p * 3)(b"/bin/sh", os.fsencode(for_linux(scratch / "script")), None)
        status = getattr(ctypes.cdll.ntdll, "__wine_unix_spawnvp")(words, True)
        return status, (scratch / "out").read_bytes(), (scratch / "err").read_bytes()


def _added_by_the_test(path):
    return [folder for folder in path.split(os.pathsep) if folder.startswith(tempfile.gettempdir())]


def _write_the_way_back(scratch, environment):
    (scratch / "relay.py").write_text(_RELAY)
    (scratch / "environment").write_text(json.dumps(dict(environment)))
    programs = {
        launcher.HOOK: launcher.script_path(environment["USERPROFILE"]),
        "mneme": Path(sys.executable).with_name("mneme.exe"),
    }
    for name, program in programs.items():
        places = {"relay": for_linux(scratch / "relay.py"), "environment": for_linux(scratch / "environment")}
        quoted = {key: shlex.quote(str(value)) for key, value in (places | {"program": program}).items()}
        (scratch / name).write_bytes(_BACK_INTO_WINE.format(**quoted).encode())


def completed(command, shell, options):
    """What `subprocess.run(command, **options)` would give."""
    is_text = options.get("text") or options.get("encoding")
    stdin = options.get("input") or b""
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    status, *outputs = run(shell, command[1:], options.get("cwd") or ".", options.get("env") or os.environ, stdin)
    done = subprocess.CompletedProcess(command, status, *(data.decode() if is_text else data for data in outputs))
    if options.get("check"):
        done.check_returncode()
    return done
