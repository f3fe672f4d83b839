"""Commands that create, copy, move and remove files."""

import os
from collections.abc import Callable, Iterable

from mneme.errors import CannotTell
from mneme.model import UNKNOWN, Link
from mneme.predict.overlay import FOLDER, SCRATCH_NAME, Entry
from mneme.predict.shell.commands.call import Call
from mneme.predict.shell.redirects import WillFail, require_folder
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.root import ancestors, is_within


def _each(call: Call, options: dict[str, str], names: Iterable[str], act: Callable[[str], None]) -> Outcome:
    """As coreutils do, go on past an operand that fails."""
    outcome: Outcome = bool(names) or call.fail()
    for name in names:
        try:
            if not name:
                raise WillFail
            act(name)
        except WillFail:
            outcome = call.fail()
    if "v" in options or "verbose" in options:
        call.shell.emit(UNKNOWN)
    return outcome


def touch(call: Call) -> Outcome:
    options, names = call.flags("acmd:r:t:")

    def create(name: str) -> None:
        path = call.shell.path(name)
        if not call.shell.overlay.kind(path) and "c" not in options:
            if name.endswith("/"):
                raise WillFail
            require_folder(call.shell, os.path.dirname(path))
            call.shell.overlay.edit(path, str)

    return _each(call, options, names, create)


def mkdir(call: Call) -> Outcome:
    options, names = call.flags("pvm:", "parents verbose mode=")
    overlay = call.shell.overlay

    def create(name: str) -> None:
        path = call.shell.path(name)
        if "p" not in options and "parents" not in options:
            require_folder(call.shell, os.path.dirname(path))
            if overlay.kind(path):
                raise WillFail
        if any(overlay.kind(folder) == "file" for folder in ancestors(path)):
            raise WillFail
        overlay.make_folders(path)

    return _each(call, options, names, create)


def mktemp(call: Call) -> Outcome:
    options, names = call.flags("d")
    if names:
        raise CannotTell("`mktemp` has a template")
    path = call.shell.path(f"/tmp/{SCRATCH_NAME}{call.shell.overlay.budget.step()}")
    call.shell.overlay.put(path, Entry((FOLDER if "d" in options else "",)))
    call.shell.emit(path + "\n")
    return True


def rm(call: Call) -> Outcome:
    options, names = call.flags("rRfv", "recursive force verbose")
    overlay, forced = call.shell.overlay, "f" in options or "force" in options

    def remove(name: str) -> None:
        path = call.shell.path(name, follow=False)
        kind = overlay.kind(path)
        if name.endswith("/") and kind != "folder" and kind is not None:
            raise CannotTell("`rm` is given a file as a folder")
        refused = kind == "folder" and not options.keys() & {"r", "R", "recursive"}
        if refused or os.path.basename(name.rstrip("/")) in ("", ".", ".."):
            raise WillFail
        if kind or not overlay.knows(path):
            overlay.remove(path)
        elif not forced:
            raise WillFail

    return _each(call, options, names, remove) if names or not forced else True


def _destinations(call: Call, options: dict[str, str], names: list[str]) -> dict[str, str]:
    """Where each source goes."""
    shell = call.shell
    folder = options.get("t") or options.get("target-directory")
    *sources, last = [*names, folder] if folder else names or [""]
    if not sources or not last:
        raise WillFail
    target = shell.path(last)
    if shell.overlay.kind(target) == "folder" and "T" not in options:
        return {name: os.path.join(target, os.path.basename(name.rstrip("/"))) for name in sources}
    if not shell.overlay.knows(target) and not os.path.splitext(last)[1]:
        raise CannotTell(f"the target of {call.label} may or may not be a folder")
    if sources[1:] or folder or (last.endswith("/") and shell.overlay.kind(shell.path(sources[0])) != "folder"):
        raise WillFail
    return {sources[0]: last.rstrip("/")}


def copy_or_move(call: Call) -> Outcome:
    moves, shell = call.name != "cp", call.shell
    options, names = call.flags("fvnTt:" + ("" if moves else "rRap"), "force verbose recursive target-directory=")
    whole = moves or bool(options.keys() & {"r", "R", "a", "recursive"})
    destinations = _destinations(call, options, names)

    def transfer(name: str) -> None:
        source, target = shell.path(name, follow=not whole), shell.path(destinations[name], follow=not moves)
        kind, existing = shell.overlay.kind(source), shell.overlay.kind(target)
        if "n" in options and existing:
            raise CannotTell(f"{call.label} is told not to overwrite")
        if kind == "link" and shell.overlay.kind(shell.path(destinations[name], follow=False)):
            raise CannotTell(f"{call.label} puts a link in the place of another file")
        if (kind is None and shell.overlay.knows(source)) or source == target or (kind == "folder" and not whole):
            raise WillFail
        if is_within(source, target) or (name.endswith("/") and kind != "folder") or (moves and name.endswith(".")):
            raise CannotTell(f"the operands of {call.label} overlap, or are of the wrong kind")
        if existing and ((kind == "folder") != (existing == "folder") or (moves and shell.overlay.names_in(target))):
            raise WillFail
        require_folder(shell, os.path.dirname(target))
        _copy(shell, source, target)
        if moves:
            shell.overlay.trace.removals.append(target)
            shell.overlay.remove(source)

    return _each(call, options, list(destinations), transfer)


def _copy(shell: Shell, source: str, target: str) -> None:
    overlay = shell.overlay
    for path in [source, *(overlay.below(source) if overlay.kind(source) == "folder" else ())]:
        destination, is_folder = target + path[len(source) :], overlay.kind(path) == "folder"
        if path != source and overlay.kind(destination) not in (None, "folder" if is_folder else "file"):
            raise CannotTell("a copy meets a file of another kind")
        if is_folder:
            overlay.make_folders(destination)
        else:
            # The origin goes along, since a copy whose original is removed later is a move.
            overlay.put(destination, overlay.entry(path))


def ln(call: Call) -> Outcome:
    options, names = call.flags("sfv", "symbolic force")
    if not options.keys() & {"s", "symbolic"}:
        raise CannotTell("`ln` makes a hard link")
    destinations = _destinations(call, options, names)

    def link(name: str) -> None:
        path = call.shell.path(destinations[name], follow=False)
        require_folder(call.shell, os.path.dirname(path))
        if call.shell.overlay.kind(path) and not options.keys() & {"f", "force"}:
            raise WillFail
        if call.shell.overlay.kind(path):
            raise CannotTell("`ln` replaces a file")
        call.shell.overlay.write(path, Link(name))

    return _each(call, options, list(destinations), link)
