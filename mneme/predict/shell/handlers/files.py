"""Commands that create, copy, move and remove files."""

import os
from collections.abc import Callable

from mneme.errors import CannotTell
from mneme.model import UNKNOWN, Link
from mneme.predict.overlay import FOLDER, SCRATCH_NAME, Entry, Overlay
from mneme.predict.shell.handlers.process import Process, has_any
from mneme.predict.shell.redirects import WillFail, require_folder
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import native
from mneme.workspace.root import ancestors, is_within


def _each(process: Process, options: dict[str, str], names: list[str], act: Callable[[str], None]) -> Outcome:
    """Act on each operand. As coreutils do, go on past one that fails."""
    if not names:
        return process.fail()
    outcome: Outcome = True
    for name in names:
        try:
            if not name:
                raise WillFail
            act(name)
        except WillFail:
            outcome = process.fail()
    if has_any(options, "v", "verbose"):
        process.shell.emit(UNKNOWN)
    return outcome


def touch(process: Process) -> Outcome:
    options, names = process.flags("acmd:r:t:")
    shell = process.shell

    def create(name: str) -> None:
        path = shell.path(name)
        if shell.overlay.kind(path) or "c" in options:
            return
        if name.endswith("/"):
            raise WillFail
        require_folder(shell, os.path.dirname(path))
        shell.overlay.edit(path, str)

    return _each(process, options, names, create)


def mkdir(process: Process) -> Outcome:
    options, names = process.flags("pvm:", "parents verbose mode=")
    overlay = process.shell.overlay

    def create(name: str) -> None:
        path = process.shell.path(name)
        if not has_any(options, "p", "parents"):
            require_folder(process.shell, os.path.dirname(path))
            if overlay.kind(path):
                raise WillFail
        if any(overlay.kind(folder) == "file" for folder in ancestors(path)):
            raise WillFail
        overlay.make_folders(path)

    return _each(process, options, names, create)


def mktemp(process: Process) -> Outcome:
    options, names = process.flags("d")
    if names:
        raise CannotTell("`mktemp` has a template")
    shell = process.shell
    path = shell.path(f"/tmp/{SCRATCH_NAME}{shell.overlay.budget.step()}")
    shell.overlay.put(path, Entry((FOLDER if "d" in options else "",)))
    shell.emit(path + "\n")
    return True


def rm(process: Process) -> Outcome:
    options, names = process.flags("rRfv", "recursive force verbose")
    overlay = process.shell.overlay
    is_forced = has_any(options, "f", "force")

    def remove(name: str) -> None:
        path = process.shell.path(name, follow=False)
        kind = overlay.kind(path)
        if name.endswith("/") and kind not in ("folder", None):
            raise CannotTell("`rm` is given a file as a folder")
        if kind == "folder" and not has_any(options, "r", "R", "recursive"):
            raise WillFail
        if os.path.basename(name.rstrip("/")) in ("", ".", ".."):
            raise WillFail
        if kind or not overlay.knows(path):
            overlay.remove(path)
        elif not is_forced:
            raise WillFail

    if is_forced and not names:
        return True
    return _each(process, options, names, remove)


def _destinations(process: Process, options: dict[str, str], names: list[str]) -> dict[str, str]:
    """Where each source goes."""
    shell = process.shell
    folder = options.get("t") or options.get("target-directory")
    operands = [*names, folder] if folder else names
    if len(operands) < 2 or not operands[-1]:
        raise WillFail
    *sources, last = operands
    target = shell.path(last)
    if shell.overlay.kind(target) == "folder" and "T" not in options:
        if target in shell.overlay.entries and not shell.overlay.knows(target):
            shell.overlay.doubtful.add(target)  # If the folder was not made, a file takes its name.
        return {name: native.join(target, os.path.basename(name.rstrip("/"))) for name in sources}
    if not shell.overlay.knows(target) and not os.path.splitext(last)[1]:
        raise CannotTell(f"the target of {process.label} may or may not be a folder")
    if len(sources) > 1 or folder:
        raise WillFail
    if last.endswith("/") and shell.overlay.kind(shell.path(sources[0])) != "folder":
        raise WillFail
    return {sources[0]: last.rstrip("/")}


def cp(process: Process) -> Outcome:
    options, names = process.flags("fvnTt:rRap", "force verbose recursive target-directory=")
    is_recursive = has_any(options, "r", "R", "a", "recursive")
    shell = process.shell
    destinations = _destinations(process, options, names)

    def copy(name: str) -> None:
        source = shell.path(name, follow=not is_recursive)
        target = shell.path(destinations[name])
        if shell.overlay.kind(source) == "folder" and not is_recursive:
            raise WillFail
        _check_transfer(process, options, name, destinations[name], source, target)
        _copy(shell.overlay, source, target)

    return _each(process, options, list(destinations), copy)


def mv(process: Process) -> Outcome:
    options, names = process.flags("fvnTt:", "force verbose target-directory=")
    shell = process.shell
    destinations = _destinations(process, options, names)

    def move(name: str) -> None:
        source = shell.path(name, follow=False)
        target = shell.path(destinations[name], follow=False)
        if name.endswith("."):
            raise CannotTell(f"{process.label} is given a name that ends in a dot")
        _check_transfer(process, options, name, destinations[name], source, target)
        if shell.overlay.kind(target) == "folder" and shell.overlay.names_in(target):
            raise WillFail
        _copy(shell.overlay, source, target)
        shell.overlay.trace.removals.append(target)
        shell.overlay.remove(source)

    return _each(process, options, list(destinations), move)


def _check_transfer(
    process: Process, options: dict[str, str], name: str, destination: str, source: str, target: str
) -> None:
    """Raise unless a copy or move would plainly work. `source` and `target` are `name` and `destination`, resolved."""
    shell = process.shell
    kind, existing = shell.overlay.kind(source), shell.overlay.kind(target)
    if "n" in options and existing:
        raise CannotTell(f"{process.label} is told not to overwrite")
    if kind == "link" and shell.overlay.kind(shell.path(destination, follow=False)):
        raise CannotTell(f"{process.label} puts a link in the place of another file")
    if source == target or (kind is None and shell.overlay.knows(source)):
        raise WillFail
    if is_within(source, target) or (name.endswith("/") and kind != "folder"):
        raise CannotTell(f"the operands of {process.label} overlap, or are of the wrong kind")
    if existing and (kind == "folder") != (existing == "folder"):
        raise WillFail
    require_folder(shell, os.path.dirname(target))


def _copy(overlay: Overlay, source: str, target: str) -> None:
    inner_paths = list(overlay.below(source)) if overlay.kind(source) == "folder" else []
    for path in [source, *inner_paths]:
        destination = target + path.removeprefix(source)
        kind = "folder" if overlay.kind(path) == "folder" else "file"
        if path != source and overlay.kind(destination) not in (None, kind):
            raise CannotTell("a copy meets a file of another kind")
        if kind == "folder":
            overlay.make_folders(destination)
        else:
            # The origin goes along, since a copy whose original is removed later is a move.
            overlay.put(destination, overlay.entry(path))


def ln(process: Process) -> Outcome:
    options, names = process.flags("sfv", "symbolic force")
    if not has_any(options, "s", "symbolic"):
        raise CannotTell("`ln` makes a hard link")
    shell = process.shell
    destinations = _destinations(process, options, names)

    def link(name: str) -> None:
        path = shell.path(destinations[name], follow=False)
        require_folder(shell, os.path.dirname(path))
        if shell.overlay.kind(path) and not has_any(options, "f", "force"):
            raise WillFail
        if shell.overlay.kind(path):
            raise CannotTell("`ln` replaces a file")
        shell.overlay.write(path, Link(name))

    return _each(process, options, list(destinations), link)
