"""The table of commands. One more is a handler and a row."""

import os
import re

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.commands import (
    builtins,
    conditions,
    files,
    find,
    git,
    patches,
    printing,
    runners,
    sed,
    text,
    wrappers,
)
from mneme.predict.shell.commands.call import Call, Handler, Reach, has_option
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome

READS, CHECKS, RUNS, NAMED, ANYWHERE = Reach

# Names, their handler if they have one, and what they may do where it gives up.
_TABLE: tuple[tuple[str, Handler | None, Reach], ...] = (
    ("true :", lambda _: True, READS),
    ("false", lambda _: False, READS),
    ("test [ [[", conditions.test, READS),
    ("cd", builtins.cd, READS),
    ("pushd", builtins.pushd, READS),
    ("popd", builtins.popd, READS),
    ("export declare typeset local readonly", builtins.declare, READS),
    ("unset", builtins.unset, READS),
    ("read mapfile readarray getopts let", builtins.read, READS),
    ("set", builtins.set_options, READS),
    ("shopt", builtins.shopt, READS),
    ("shift", builtins.shift, READS),
    ("trap", builtins.trap, READS),
    ("exit return break continue", builtins.leave, READS),
    ("echo", printing.echo, READS),
    ("printf", printing.printf, READS),
    ("pwd", printing.pwd, READS),
    ("seq", printing.seq, READS),
    ("basename dirname", printing.path_part, READS),
    ("cat", text.cat, READS),
    ("head tail", text.head_or_tail, READS),
    ("tee", text.tee, NAMED),
    ("sed gsed", sed.sed, NAMED),
    ("touch", files.touch, NAMED),
    ("mkdir", files.mkdir, RUNS),
    ("mktemp", files.mktemp, RUNS),
    ("cp mv", files.copy_or_move, NAMED),
    ("rm unlink", files.rm, NAMED),
    ("ln", files.ln, NAMED),
    ("git", git.git, ANYWHERE),
    ("patch", patches.patch, ANYWHERE),
    ("apply_patch applypatch", patches.apply_patch, ANYWHERE),
    (" ".join(wrappers.WRAPPERS), wrappers.unwrap, NAMED),
    ("bash sh dash", runners.shell, NAMED),
    ("eval source .", runners.in_this_shell, ANYWHERE),
    ("python", runners.python, NAMED),
    ("node ruby php deno bun tsx ts-node java zsh", runners.script, NAMED),
    ("uv poetry pdm pipenv npx", wrappers.project_runner, NAMED),
    ("xargs find", find.for_each_file, ANYWHERE),
    ("tar unzip rsync parallel", None, ANYWHERE),
    ("pytest unittest mypy pyright pylint flake8 tox jest vitest mocha tsc", None, CHECKS),
    ("py_compile compileall", runners.compile_only, RUNS),
    ("go cargo rustc javac gcc g++ cc clang make mvn gradle npm pnpm yarn pip", None, RUNS),
    ("ls grep egrep fgrep wc cut tr rev nl tac diff cmp comm paste od hexdump base64 jq file stat du df", None, READS),
    ("which type whoami id uname hostname date sleep expr readlink realpath printenv ps (( wait", None, READS),
    ("md5sum sha1sum sha256sum column fold strings umask chmod", None, READS),
)
_PROGRAMS = {name: (handler, reach) for names, handler, reach in _TABLE for name in names.split()}
# Programs that only read, unless an argument looks like this.
_WRITES_IF = {
    "sort": r"-\w*o.*|--o.*|--compress.*",
    "tree": r"-\w*o.*",
    "rg": r"--pre.*",
    "awk": r"(?s)-[ifE].*|--.*|.*(printf?\b.*[>|]|system|getline).*",
}
# Checkers that leave their files alone, unless an argument looks like this.
_FIXES_IF = {"ruff": r"format|--fix.*", "eslint": r"--fix.*", "go": r"fmt|fix|generate", "cargo": r"fmt|fix|--fix"}


def run(shell: Shell, words: list[str]) -> Outcome:
    name = os.path.basename(words[0])
    call = Call(shell, name, words[1:], run)
    return shell.as_command([name, *words[1:]], lambda _: _follow(call, words[0]))


def _follow(call: Call, program: str) -> Outcome:
    handler, reach = _lookup(program, call.args)
    try:
        return handler(call) if handler else call.unknown(reach)
    except WillFail:
        return call.fail()
    except OverLimit:
        raise
    except CannotTell as error:
        return call.unknown(reach, str(error))


def _lookup(program: str, args: list[str]) -> tuple[Handler | None, Reach]:
    folder, name = os.path.split(program)
    name = re.sub(r"^(python|pip)[\d.]*$", r"\1", name)
    if UNKNOWN in program:
        return None, ANYWHERE
    if folder and folder not in ("/bin", "/usr/bin", "/usr/local/bin") and name not in ("python", "pip", "pytest"):
        return runners.executable(program), NAMED
    if name in _WRITES_IF:
        return None, NAMED if has_option(args, f"{_WRITES_IF[name]}|.*{UNKNOWN}.*") else READS
    if name in _FIXES_IF:
        return None, ANYWHERE if has_option(args, _FIXES_IF[name]) else CHECKS
    return _PROGRAMS.get(name, (None, NAMED))
