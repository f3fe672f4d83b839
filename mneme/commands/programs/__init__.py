"""The table of well-known programs: their aliases, their short options, and which options take a value."""

import re
from functools import lru_cache

from mneme.commands.programs import checkers, operations, packages, version_control
from mneme.commands.programs.program import Program

__all__ = ["PROGRAMS", "Program", "usual_name"]

PROGRAMS = version_control.PROGRAMS | packages.PROGRAMS | checkers.PROGRAMS | operations.PROGRAMS

_OTHER_NAMES = {
    "py": "python",
    "py.test": "pytest",
    "bundler": "bundle",
    "yarnpkg": "yarn",
    "nodejs": "node",
    "composer.phar": "composer",
    "gmake": "make",
    "gsed": "sed",
    "gtimeout": "timeout",
    "gnice": "nice",
    "gstdbuf": "stdbuf",
    "genv": "env",
    "gtime": "time",
}
_VERSIONED = re.compile(r"(python|pip|php|ruby|gem|bundle|node|perl)-?\d+(?:\.\d+)*t?")


@lru_cache(maxsize=4096)
def usual_name(name: str) -> str:
    """`pip` for `pip3.12`, `php` for `php8.3`, `npm` for `npm.cmd`, and so on."""
    if name.lower().endswith((".exe", ".cmd", ".bat")):
        name = name.lower().rpartition(".")[0]
    versioned = _VERSIONED.fullmatch(name)
    return versioned[1] if versioned else _OTHER_NAMES.get(name, name)
