"""git, by subcommand."""

import os

from mneme.errors import CannotTell, MnemeError
from mneme.model import UNKNOWN
from mneme.predict.shell.handlers import files, patches
from mneme.predict.shell.handlers.process import Process, Reach, has_any, has_option
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.git.repository import Repository
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top, is_within

_READING = "status diff log show blame grep ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base"
# These leave the working files as they are. `commit` and `push` run hooks, so they are not here.
_INDEX_AND_REFS = "add branch tag remote config fetch"
_KEEPING_FILES = "commit push init"


def git(process: Process) -> Outcome:
    options, words = process.parse("C:c:P", "no-pager no-optional-locks literal-pathspecs version", in_order=True)

    def inside(shell: Shell) -> Outcome:
        for name, value in options:
            if name == "C":
                shell.cwd = None if UNKNOWN in value else shell.path(value)
        subcommand = Process(shell, f"git {words[0]}", words[1:], process.start)
        if options:  # It is listed again without them, in the folder where it acts.
            return shell.as_command(["git", *words], lambda _: _subcommand(subcommand, words[0]))
        return _subcommand(subcommand, words[0])

    return process.shell.in_child(inside) if words else process.give_up(Reach.READS)


def _subcommand(process: Process, name: str) -> Outcome:
    if name == "rev-parse" and process.args == ["--show-toplevel"]:
        return _print_top(process)
    if name in _READING.split() and not has_option(process.args, r"--output.*|-O.*|--open-files.*"):
        return process.give_up(Reach.READS)
    only_branches = name in ("checkout", "switch") and process.args[:-1] in (["-b"], ["-c"])
    only_lists = name == "stash" and process.args[:1] == ["list"]
    if name in _INDEX_AND_REFS.split() or only_branches or only_lists:
        return _changes_no_file(process)
    if name in _KEEPING_FILES.split():
        return process.give_up(Reach.CHECKS)
    handlers = {"mv": _move, "rm": _remove, "apply": patches.git_apply}
    if name in handlers:
        return handlers[name](process)
    return process.give_up(Reach.ANYWHERE)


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
