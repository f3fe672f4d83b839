"""Opening a command's redirects."""

import os
import re
from collections.abc import Iterable

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell import expansion
from mneme.predict.shell.state import Shell
from mneme.predict.shell.streams import Input, Output
from mneme.predict.shell.syntax.nodes import Redirect

_DESCRIPTOR_FILES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2} | {f"/dev/fd/{n}": n for n in range(10)}


class WillFail(Exception):
    """A step that the system would refuse, such as a write to a folder that does not exist."""


def open_output(shell: Shell, name: str, append: bool) -> Input | Output | None:
    """The stream that writes to this name. None for what leads to no file."""
    if name in _DESCRIPTOR_FILES:
        return shell.streams.get(_DESCRIPTOR_FILES[name])
    if name in ("/dev/null", "/dev/tty"):
        return None
    overlay = shell.overlay
    path = shell.path(name)
    if name.endswith("/") or overlay.kind(path) == "folder":
        raise WillFail
    require_folder(shell, os.path.dirname(path))
    if append:
        overlay.edit(path, str)
    else:
        overlay.write(path, "")
    return Output(overlay, path, append)


def require_folder(shell: Shell, folder: str) -> None:
    if shell.overlay.kind(folder) == "folder":
        return
    if shell.overlay.knows(folder):
        raise WillFail
    shell.overlay.doubt_later_writes()


def apply(shell: Shell, redirects: Iterable[Redirect]) -> None:
    for redirect in redirects:
        try:
            _apply(shell, redirect)
        except OverLimit:
            raise
        except CannotTell as error:
            _attach(shell, redirect, Input(UNKNOWN))
            if redirect.operator != "<":
                shell.overlay.forget(shell.overlay.pending(), str(error))
                shell.overlay.distrust(str(error))


def _apply(shell: Shell, redirect: Redirect) -> None:
    operator = redirect.operator
    if operator.startswith("<<"):
        text = expansion.single(shell, redirect.target)
        _attach(shell, redirect, Input(text + "\n" if operator == "<<<" else text))
        return
    names = expansion.fields(shell, [redirect.target])
    if len(names) != 1 or not names[0]:
        raise WillFail
    (name,) = names
    if operator in (">&", "<&") and re.fullmatch(r"[0-9]{1,4}|-", name):
        _attach(shell, redirect, _duplicate(shell, name))
    elif operator == "<":
        _attach(shell, redirect, _open_input(shell, name))
    elif operator in ("<>", "<&") or ("noclobber" in shell.options and operator == ">"):
        raise CannotTell("a redirect is of a kind that is not followed")
    else:
        stream = open_output(shell, name, append=operator.endswith(">>"))
        _attach(shell, redirect, stream)
        if "&" in operator:
            _set_stream(shell, 2, stream)


def _attach(shell: Shell, redirect: Redirect, stream: Input | Output | None) -> None:
    usual_descriptor = 0 if redirect.operator.startswith("<") else 1
    _set_stream(shell, usual_descriptor if redirect.descriptor is None else redirect.descriptor, stream)


def _set_stream(shell: Shell, descriptor: int, stream: Input | Output | None) -> None:
    if stream is None:
        shell.streams.pop(descriptor, None)
    else:
        shell.streams[descriptor] = stream


def _duplicate(shell: Shell, name: str) -> Input | Output | None:
    if name == "-":
        return None
    descriptor = int(name)
    if descriptor > 2 and descriptor not in shell.streams:
        raise CannotTell("a descriptor was opened elsewhere")
    return shell.streams.get(descriptor)


def _open_input(shell: Shell, name: str) -> Input:
    shell.overlay.note_read(shell.cwd, name)
    path = shell.path(name)
    kind = shell.overlay.kind(path)
    if kind is None and shell.overlay.knows(path):
        raise WillFail
    if kind == "folder":
        raise CannotTell("a folder is read as a file")
    return Input(path=path)
