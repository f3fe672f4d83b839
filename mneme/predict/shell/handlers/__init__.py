"""The table of programs and builtins that are known. One more is a handler and a row."""

import os
from functools import partial

from mneme.commands.programs import usual_name
from mneme.commands.wrappers import guessed_from, is_wrapper, started_by
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers import (
    bsd,
    builtins,
    conditions,
    editors,
    files,
    find,
    git,
    patches,
    perl,
    printing,
    runners,
    sed,
    text,
    windows_shells,
    wrappers,
)
from mneme.predict.shell.handlers.process import Handler, Process, Reach, has_option
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.restating import restated
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import IS_MAC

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
    ("alias", builtins.alias, READS),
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
    ("basename", printing.basename, READS),
    ("dirname", printing.dirname, READS),
    ("cat", text.cat, READS),
    ("head", text.head, READS),
    ("tail", text.tail, READS),
    ("tee", text.tee, NAMED),
    ("sponge", editors.sponge, NAMED),
    ("sed", sed.sed, NAMED),
    ("perl", perl.perl, NAMED),
    ("ruby", perl.ruby, NAMED),
    ("touch", files.touch, NAMED),
    ("mkdir", files.mkdir, RUNS),
    ("mktemp", files.mktemp, RUNS),
    ("cp", files.cp, NAMED),
    ("mv", files.mv, NAMED),
    ("rm unlink", files.rm, NAMED),
    ("ln", files.ln, NAMED),
    ("git", git.git, ANYWHERE),
    ("patch", patches.patch, ANYWHERE),
    ("apply_patch applypatch", patches.v4a, ANYWHERE),
    (" ".join(runners.SHELLS), runners.shell, NAMED),
    ("pwsh powershell", windows_shells.powershell, ANYWHERE),
    ("cmd", windows_shells.cmd, ANYWHERE),
    ("eval", runners.evaluate, ANYWHERE),
    ("source .", runners.source, ANYWHERE),
    ("python", runners.python, NAMED),
    ("node php deno bun tsx ts-node java", runners.interpreter, NAMED),
    ("gh glab", git.forge, NAMED),
    ("awk gawk jq yq sd ed ex", editors.edit, NAMED),
    ("xargs", find.xargs, ANYWHERE),
    ("find", find.find, ANYWHERE),
    ("tar unzip rsync parallel", None, ANYWHERE),
    ("pytest unittest mypy pyright pylint flake8 tox jest vitest mocha tsc", None, CHECKS),
    ("py_compile compileall", runners.compile_only, RUNS),
    ("rustc javac gcc g++ cc clang make mvn gradle npm pnpm yarn pip", None, RUNS),
    ("ls grep egrep fgrep wc cut tr rev nl tac diff cmp comm paste od hexdump base64 file stat du df", None, READS),
    ("which type whoami id uname hostname date sleep expr readlink realpath printenv ps (( wait", None, READS),
    ("md5sum sha1sum sha256sum column fold strings umask chmod", None, READS),
)
_PROGRAMS = {name: (handler, reach) for names, handler, reach in _TABLE for name in names.split()}
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin", "/usr/local/bin")
_SAME_IN_ANY_FOLDER = ("python", "pip", "pytest")
# Programs that only read, unless an argument looks like this.
_WRITES_IF = {
    "sort": r"-\w*o.*|--o.*|--compress.*",
    "tree": r"-\w*o.*",
    "rg": r"--pre.*",
}
# Checkers that leave their files alone, unless an argument looks like this.
_FIXES_IF = {"ruff": r"format|--fix.*", "eslint": r"--fix.*", "go": r"fmt|fix|generate", "cargo": r"fmt|fix|--fix"}


def run(shell: Shell, words: list[str]) -> Outcome:
    """Follow one program, and record that it runs."""
    plain = restated(shell, (os.path.basename(words[0]), *words[1:]))

    def inside(shell: Shell) -> Outcome:
        shell.cwd = plain.cwd
        process = Process(shell, plain.words[0], list(plain.words[1:]), run)
        return shell.as_command(plain.words, lambda _: _follow(process, words[0]), plain.spellings)

    return inside(shell) if plain.cwd == shell.cwd else shell.in_child(inside)


def _follow(process: Process, program: str) -> Outcome:
    handler, reach = _lookup(program, process.args)
    started = started_by((process.name, *process.args)) if _is_known_by_name(program) else None
    try:
        if runners.looks_into_package_script(process):
            return process.give_up(reach)
        if handler is None and reach is NAMED:
            started = started or guessed_from((process.name, *process.args))
        if started and handler not in (find.xargs, runners.python):
            return wrappers.follow(process, started, reach)
        if IS_MAC and bsd.differs(process.name, process.args):
            raise CannotTell(f"BSD's {process.label} does not take these arguments as GNU's does")
        editors.note_filtered(process)
        return handler(process) if handler else process.give_up(reach)
    except WillFail:
        return process.fail()
    except OverLimit:
        raise
    except CannotTell as error:
        return process.give_up(reach, str(error))


def _is_known_by_name(program: str) -> bool:
    """A path such as `./sed` is the project's own script, whatever it is called."""
    folder, name = os.path.split(program)
    if folder in _SYSTEM_FOLDERS or usual_name(name) in _SAME_IN_ANY_FOLDER:
        return True
    is_installed = os.path.basename(folder) in ("bin", ".bin", "shims", "Scripts")
    return is_installed and (is_wrapper(name) or name in runners.SHELLS)


def _lookup(program: str, args: list[str]) -> tuple[Handler | None, Reach]:
    name = usual_name(os.path.basename(program))
    if UNKNOWN in program:
        return None, ANYWHERE
    if program.lower().endswith(".ps1"):
        return partial(windows_shells.script, program), ANYWHERE
    if not _is_known_by_name(program):
        return partial(runners.executable, program), NAMED
    if name in _WRITES_IF:
        may_write = has_option(args, _WRITES_IF[name]) or any(UNKNOWN in argument for argument in args)
        return None, (NAMED if may_write else READS)
    if name in _FIXES_IF:
        return None, (ANYWHERE if has_option(args, _FIXES_IF[name]) else CHECKS)
    return _PROGRAMS.get(name, (None, NAMED))
