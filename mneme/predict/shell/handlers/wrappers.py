"""Programs that run the command that follows them."""

from functools import partial

from mneme.commands.spellings import as_command
from mneme.commands.wrappers import Sort, Started
from mneme.model import UNKNOWN
from mneme.predict.shell import apart
from mneme.predict.shell.handlers import builtins, runners
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.restating import folder_from
from mneme.predict.shell.state import Leave, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.words import ASSIGNMENT

_FETCHING_BY_VERSION = ("npx", "pnpm dlx", "yarn dlx", "bunx", "corepack", "uvx", "pipx run")


def follow(process: Process, started: Started, reach: Reach) -> Outcome:
    """`reach` is what the wrapper may do where its command's writes are not followed."""
    shell = process.shell
    if started.wrapper == "ssh" and not started.lines and shell.peek("-") != UNKNOWN:
        started = started._replace(lines=(shell.take_input(),))
    action = partial(_start, process, started)
    if not started.words and not started.lines:
        return process.give_up(Reach.READS if started.sort is Sort.PLAIN else reach)
    if started.wrapper in ("command", "builtin"):
        return process.start(shell, list(started.words))
    if started.sort in (Sort.GUESS, Sort.DETACHED, Sort.REMOTE) or started.has("--fork"):
        waits = started.sort is not Sort.DETACHED and not started.has("--detach", "--fork")
        may_write = apart.list_commands(shell, action, is_remote=started.sort is Sort.REMOTE, keeps_status=waits)
        return process.give_up(Reach.CHECKS if started.sort is Sort.REMOTE and not may_write else reach)
    if started.sort is Sort.ENVIRONMENT:
        shell.overlay.note(f"{process.label} may update the project's environment")
    if started.wrapper.startswith("rtk"):  # It rewrites the command's output.
        _, outcome = shell.captured(action)
        process.give_up(Reach.READS)
        return outcome
    outcome = shell.in_child(action)
    if started.wrapper == "exec":
        raise Leave("exit", outcome)
    return outcome


def _start(process: Process, started: Started, child: Shell) -> Outcome:
    if folder := started.value("--chdir", "--cd", "--cwd"):
        child.cwd = folder_from(child, child.cwd, folder)
    if started.wrapper == "sudo" and started.has("--login"):  # A login shell starts in its user's home.
        child.cwd = None
    if started.wrapper == "sudo" or (started.wrapper == "env" and started.options):
        child.variables.clear()
    assignments = [value for name, value in started.options if name == "--env" and value and ASSIGNMENT.match(value)]
    words = list(started.words)
    while words and ASSIGNMENT.match(words[0]):
        assignments.append(words.pop(0))
    for assignment in assignments:
        child.exported.add(builtins.assign(child, assignment))
    if started.lines:
        outcomes = [runners.run_line(process, line, (), child) for line in started.lines]
        return outcomes[-1]
    if not words:
        return process.give_up(Reach.READS)
    if started.wrapper in _FETCHING_BY_VERSION:
        words = list(as_command(words))
    if started.sort is Sort.ENVIRONMENT and words[0].endswith(".py") and started.wrapper.endswith(" run"):
        words = ["python", *words]
    return process.start(child, words)
