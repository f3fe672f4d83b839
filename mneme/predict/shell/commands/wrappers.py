"""Programs that run the command that follows them."""

from mneme.predict.shell.commands import builtins
from mneme.predict.shell.commands.call import Call, Reach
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


def unwrap(call: Call) -> Outcome:
    short, long, own_operands = WRAPPERS[call.name]
    options, words = call.parse(short, long, in_order=True)
    words = words[own_operands:]
    if not words or (call.name == "command" and dict(options).keys() & {"v", "V"}):
        return call.unknown(Reach.READS)
    if call.name in ("command", "builtin"):
        return call.run(call.shell, words)

    def inside(child: Shell) -> Outcome:
        for name, value in options:
            child.cwd = child.path(value) if name in ("C", "chdir") else child.cwd
        if call.name == "sudo" or (call.name == "env" and options):
            child.variables.clear()
        while words and ASSIGNMENT.match(words[0]):
            child.exported.add(builtins.assign(child, words.pop(0)))
        return call.run(child, words) if words else call.unknown(Reach.READS)

    outcome = call.shell.in_child(inside)
    if call.name == "exec":
        raise Leave("exit", outcome)
    return outcome


def project_runner(call: Call) -> Outcome:
    """`uv run pytest`, `npx tsc` and the like."""
    words = call.args if call.name == "npx" else call.args[1:] if call.args[:1] == ["run"] else []
    if not words or words[0].startswith("-"):
        return call.unknown(Reach.NAMED)
    call.shell.overlay.note(f"{call.label} may update the project's environment")
    words = ["python", *words] if words[0].endswith(".py") else words
    return call.shell.in_child(lambda child: call.run(child, words))
