"""sed, answered by GNU sed itself. Its sandbox mode refuses scripts that read, write or run anything."""

import os
import subprocess
import tempfile
from functools import cache

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.workspace import files

_UNDER_LIMITS = (
    f"ulimit -v {limits.SED_MEMORY_BYTES // 1024}; ulimit -f {limits.FILE_BYTES // 512}; "
    f'ulimit -t {limits.SED_CPU_SECONDS}; ulimit -c 0; exec "$@"'
)


@cache
def version_of(program: str) -> str:
    """What it says of itself. BSD's sed has no such option, and so says nothing."""
    try:
        done = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=limits.PROBE_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CannotTell("`sed` could not be started") from error
    return files.decode_text(done.stdout)


def run(program: str, arguments: list[str], text: str) -> str:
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
        raise CannotTell("GNU `sed --sandbox` refused the script")
    return UNKNOWN if UNKNOWN in text else result
