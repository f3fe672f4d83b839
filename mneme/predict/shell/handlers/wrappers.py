"""Programs that run the command that follows them."""

from mneme.predict.shell.handlers import builtins
from mneme.predict.shell.handlers.process import Process, Reach, has_any
from mneme.predict.shell.state import Leave, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.words import ASSIGNMENT

# Each wrapper's short options, its long ones, and how many operands come before the command.
WRAPPERS = {
    "env": ("iu:C:", "ignore-environment unset= chdir=", 0),
    "timeout": ("k:s:v", "kill-after= signal= foreground preserve-status", 1),
    "sudo": ("EHnSikAu:g:p:", "preserve-env user=", 0),
    "nice": ("n:", "adjustment=", 0),
    "stdbuf": ("i:o:e:", "", 0),
    "nohup": ("", "", 0),
    "time": ("pv", "", 0),
    "command": ("pvV", "", 0),
    "builtin": ("", "", 0),
    "exec": ("", "", 0),
}


def unwrap(process: Process) -> Outcome:
    short, long, own_operands = WRAPPERS[process.name]
    options, words = process.parse(short, long, in_order=True)
    words = words[own_operands:]
    only_looks_up = process.name == "command" and has_any(dict(options), "v", "V")
    if not words or only_looks_up:
        return process.give_up(Reach.READS)
    if process.name in ("command", "builtin"):
        return process.start(process.shell, words)

    def inside(child: Shell) -> Outcome:
        for name, value in options:
            if name in ("C", "chdir"):
                child.cwd = child.path(value)
        if process.name == "sudo" and "i" in dict(options):  # A login shell starts in its user's home.
            child.cwd = None
        if process.name == "sudo" or (process.name == "env" and options):
            child.variables.clear()
        while words and ASSIGNMENT.match(words[0]):
            child.exported.add(builtins.assign(child, words.pop(0)))
        return process.start(child, words) if words else process.give_up(Reach.READS)

    outcome = process.shell.in_child(inside)
    if process.name == "exec":
        raise Leave("exit", outcome)
    return outcome


def project_runner(process: Process) -> Outcome:
    """`uv run pytest`, `npx tsc` and the like."""
    words = []
    if process.name in ("npx", "corepack"):
        words = process.args
    elif process.args[:1] == ["run"]:
        words = process.args[1:]
    if not words or words[0].startswith("-"):
        return process.give_up(Reach.NAMED)
    process.shell.overlay.note(f"{process.label} may update the project's environment")
    if words[0].endswith(".py"):
        words = ["python", *words]
    return process.shell.in_child(lambda child: process.start(child, words))


def conda(process: Process) -> Outcome:
    """`conda run -n env pytest`, and the same with mamba."""
    if process.args[:1] != ["run"]:
        return process.give_up(Reach.NAMED)
    process.args = process.args[1:]
    _, words = process.parse("n:p:", "name= prefix= no-capture-output live-stream", in_order=True)
    if not words:
        return process.give_up(Reach.READS)
    return process.shell.in_child(lambda child: process.start(child, words))
