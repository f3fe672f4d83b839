"""git, by subcommand."""

import os
from functools import partial

from mneme.errors import CannotTell, MnemeError
from mneme.model import UNKNOWN
from mneme.predict.shell.commands import files, patches
from mneme.predict.shell.commands.call import Call, Reach, has_option
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.git import Repository
from mneme.workspace.root import git_top, is_within

_READING = "status diff log show blame grep ls-files ls-tree rev-parse rev-list cat-file describe shortlog merge-base"
# These leave the working files as they are. `commit` and `push` run hooks, so they are not here.
_INDEX_AND_REFS = "add branch tag remote config fetch"
_KEEPING_FILES = "commit push init"


def git(call: Call) -> Outcome:
    options, words = call.parse("C:c:P", "no-pager no-optional-locks literal-pathspecs version", in_order=True)

    def inside(shell: Shell) -> Outcome:
        for name, value in options:
            shell.cwd = shell.path(value) if name == "C" else shell.cwd
        subcommand = Call(shell, f"git {words[0]}", words[1:], call.run)
        if options:
            return shell.as_command(["git", *words], lambda _: _subcommand(subcommand, words[0]))
        return _subcommand(subcommand, words[0])

    return call.shell.in_child(inside) if words else call.unknown(Reach.READS)


def _subcommand(call: Call, name: str) -> Outcome:
    if (name, call.args) == ("rev-parse", ["--show-toplevel"]) and (top := git_top(call.shell.path("."))):
        call.shell.emit(top + "\n")
        return True
    if name in _READING.split() and not has_option(call.args, r"--output.*|-O.*|--open-files.*"):
        return call.unknown(Reach.READS)
    only_branches = name in ("checkout", "switch") and call.args[:-1] in (["-b"], ["-c"])
    if name in _INDEX_AND_REFS.split() or only_branches or (name, call.args[:1]) == ("stash", ["list"]):
        call.shell.overlay.note(f"{call.label} changes the repository")
        return call.unknown(Reach.READS)
    if name in _KEEPING_FILES.split():
        return call.unknown(Reach.CHECKS)
    handlers = {"mv": _move, "rm": _remove, "apply": patches.git_apply}
    return handlers.get(name, partial(Call.unknown, reach=Reach.ANYWHERE))(call)


def _tracked(call: Call, name: str) -> list[str]:
    """The tracked files at or below a path."""
    path = call.shell.path(name, follow=False)
    try:
        repository = Repository.around(path if os.path.isdir(path) else os.path.dirname(path))
        listed = repository.tracked(os.path.relpath(path, repository.top)) if repository else []
    except MnemeError as error:
        raise CannotTell("git could not list the tracked files") from error
    if not listed and any(is_within(path, pending) for pending in call.shell.overlay.pending()):
        return [path]  # An earlier step may have added it.
    if not listed and set(name) & set("*?[:"):
        raise CannotTell(f"{call.label} is given a pattern")
    if not listed or not repository:
        raise WillFail
    return [os.path.join(repository.top, entry) for entry in listed]


def _move(call: Call) -> Outcome:
    options, names = call.flags("fv", "force verbose")
    for name in names[:-1]:
        _tracked(call, name)
    if names and call.shell.overlay.kind(call.shell.path(names[-1])) == "file" and not options.keys() & {"f", "force"}:
        raise WillFail
    return files.copy_or_move(call)


def _remove(call: Call) -> Outcome:
    options, names = call.flags("rfq", "force quiet cached")
    if "cached" in options:
        return _subcommand(call, "add")
    overlay = call.shell.overlay
    if "r" not in options and any(overlay.kind(call.shell.path(name, follow=False)) == "folder" for name in names):
        raise WillFail
    for path in [path for name in names for path in _tracked(call, name)]:
        overlay.remove(path)
    call.shell.emit("" if "q" in options else UNKNOWN)
    return True
