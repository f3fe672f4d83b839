"""git, by subcommand."""

import os
from contextlib import suppress

from mneme.commands.git import switching
from mneme.commands.git.aliases import split_at_verb
from mneme.commands.git.checkout import HEADS
from mneme.commands.invocation import readings
from mneme.errors import CannotTell, MnemeError
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers import files, patches, runners
from mneme.predict.shell.handlers.process import Process, Reach, has_any, has_option
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.restating import alias_at, folder_from
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.repository import Repository
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top, is_within

_READING = "status diff log show blame grep ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base"
# These leave the working files as they are. `commit` and `push` run hooks, so they are not here.
_INDEX_AND_REFS = "add branch tag remote config fetch"
_KEEPING_FILES = "commit push init"


def git(process: Process) -> Outcome:
    words = ("git", *process.args)
    command = GitCommand.parse(words)
    if command is None:
        return process.give_up(Reach.READS)
    arguments = list(split_at_verb(words)[1])
    alias = alias_at(process.shell, command, process.shell.cwd)
    if alias.startswith("!"):
        process.shell.overlay.trace.scripts[f"alias.{command.verb}"] = alias
        return _run_alias(process, alias.removeprefix("!"), arguments)
    with suppress(MnemeError):  # Where git cannot read the repository, the command will fail too.
        _follow_checkout(process.shell, command)
    for line in command.values("-x", "--exec") if command.verb == "rebase" else ():
        process.shell.may_start([line])
    return _subcommand(Process(process.shell, f"git {command.verb}", arguments, process.start), command)


def forge(process: Process) -> Outcome:
    """`gh` and `glab`."""
    shell = process.shell
    reading = readings((process.name, *process.args))[0]
    checkout = shell.checkout_at(shell.cwd)
    switches = not {"checkout", "--checkout", "--delete-branch"}.isdisjoint(
        [*reading.subcommand, *reading.operands[:1], *(option.name for option in reading.options)]
    )
    if switches and checkout and shell.cwd:
        shell.overlay.checkouts.replace(shell.cwd, checkout.on(UNKNOWN))
    return process.give_up(Reach.NAMED)


def _run_alias(process: Process, line: str, arguments: list[str]) -> Outcome:
    """Git runs it at the top of the checkout, with the arguments after it."""

    def inside(child: Shell) -> Outcome:
        child.cwd = child.cwd and (child.overlay.checkouts.top_of(child.cwd) or child.cwd)
        return runners.run_line(process, line, arguments, child)

    return process.shell.in_child(inside)


def _follow_checkout(shell: Shell, command: GitCommand) -> None:
    checkouts, checkout = shell.overlay.checkouts, shell.checkout_at(shell.cwd)
    if shell.cwd is None or shell.remote_from or command.has("--help"):
        return
    match command.verb, command.arguments:
        case "worktree", ["add", name, *_] if checkout and (top := folder_from(shell, shell.cwd, name)):
            checkouts.put(top, switching.in_new_worktree(command, checkout))
        case "init" | "clone", _:
            name = os.path.basename("".join(command.arguments[-1:]).rstrip("/")).removesuffix(".git")
            is_named = command.verb == "init" or len(command.arguments) > 1
            top = folder_from(shell, shell.cwd, "".join(command.arguments[-1:]) if is_named else name)
            if top and checkouts.top_of(top) != top:
                checkouts.put(top, None)
        case _ if checkout:
            changed = switching.after(command, checkout, shell.cwd)
            if changed is not checkout:
                checkouts.replace(shell.cwd, changed)


def _subcommand(process: Process, command: GitCommand) -> Outcome:
    name = command.verb
    if name == "rev-parse" and process.args == ["--show-toplevel"]:
        return _print_top(process)
    if branch := _branch_as_printed(process, command):
        process.shell.emit(branch + "\n")
        return True
    if name in _READING.split() and not has_option(process.args, r"--output.*|-O.*|--open-files.*"):
        return process.give_up(Reach.READS)
    only_branches = name in ("checkout", "switch") and command.has("-b", "-c", "--create") and not command.arguments
    only_lists = name == "stash" and command.operands[:1] == ("list",)
    if name in _INDEX_AND_REFS.split() or only_branches or only_lists:
        return _changes_no_file(process)
    if name in _KEEPING_FILES.split():
        return process.give_up(Reach.CHECKS)
    handlers = {"mv": _move, "rm": _remove, "apply": patches.git_apply}
    if name in handlers:
        return handlers[name](process)
    return process.give_up(Reach.ANYWHERE)


def _branch_as_printed(process: Process, command: GitCommand) -> str:
    """Empty unless the command only prints the branch that is checked out, and that is known."""
    checkout = process.shell.checkout_at(process.shell.cwd)
    if checkout is None or not checkout.branch or UNKNOWN in checkout.branch:
        return ""
    match command.verb, sorted(name for name, _ in command.options if name not in ("-q", "--quiet")), command.arguments:
        case "branch", ["--show-current"], []:
            return checkout.branch
        case ("rev-parse", ["--abbrev-ref"], ["HEAD" | "@"]) | ("symbolic-ref", ["--short"], ["HEAD"]):
            return checkout.branch
        case "symbolic-ref", [], ["HEAD"]:
            return HEADS + checkout.branch
    return ""


def _print_top(process: Process) -> Outcome:
    top = None if process.shell.cwd is None else git_top(process.shell.path("."))
    if top is None:
        return process.give_up(Reach.READS)
    process.shell.emit(top + "\n")
    return True


def _changes_no_file(process: Process) -> Outcome:
    process.shell.overlay.note(f"{process.label} changes the repository")
    return process.give_up(Reach.READS)


def _tracked(process: Process, name: str) -> list[str]:
    """The tracked files at or below a path."""
    path = process.shell.path(name, follow=False)
    try:
        repository = Repository.around(path if os.path.isdir(path) else os.path.dirname(path))
        listed = repository.tracked(native.relpath(path, repository.top)) if repository else []
    except MnemeError as error:
        raise CannotTell("git could not list the tracked files") from error
    if not listed and any(is_within(path, pending) for pending in process.shell.overlay.pending()):
        return [path]  # An earlier step may have added it.
    if not listed and not process.shell.overlay.untouched:
        raise CannotTell(f"{process.label} is given a file that an earlier step may have added")
    if not listed and set(name) & set("*?[:"):
        raise CannotTell(f"{process.label} is given a pattern")
    if not listed or not repository:
        raise WillFail
    return [native.join(repository.top, entry) for entry in listed]


def _move(process: Process) -> Outcome:
    options, names = process.flags("fv", "force verbose")
    for name in names[:-1]:
        _tracked(process, name)
    overwrites = bool(names) and process.shell.overlay.kind(process.shell.path(names[-1])) == "file"
    if overwrites and not has_any(options, "f", "force"):
        raise WillFail
    return files.mv(process)


def _remove(process: Process) -> Outcome:
    options, names = process.flags("rfq", "force quiet cached")
    if "cached" in options:
        return _changes_no_file(process)
    overlay = process.shell.overlay
    if "r" not in options and any(overlay.kind(process.shell.path(name, follow=False)) == "folder" for name in names):
        raise WillFail
    for path in [path for name in names for path in _tracked(process, name)]:
        overlay.remove(path)
    if not has_any(options, "q", "quiet"):
        process.shell.emit(UNKNOWN)
    return True
