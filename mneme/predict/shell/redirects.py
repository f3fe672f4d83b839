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

_DESCRIPTOR_NAMES = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}


class WillFail(Exception):
    """A step that the system would refuse, such as a write to a folder that does not exist."""


def open_output(shell: Shell, name: str, append: bool) -> Input | Output | None:
    """None for what leads to no file."""
    if alias := re.fullmatch(r"(?:/dev/fd/)?(\d)", _DESCRIPTOR_NAMES.get(name, name if "/" in name else "")):
        return shell.streams.get(int(alias[1]))
    if name in ("/dev/null", "/dev/tty"):
        return None
    path, overlay = shell.path(name), shell.overlay
    if name.endswith("/") or overlay.kind(path) == "folder":
        raise WillFail
    require_folder(shell, os.path.dirname(path))
    if append:
        overlay.edit(path, str)
    else:
        overlay.write(path, "")
    return Output(overlay, path, append)


def require_folder(shell: Shell, folder: str) -> None:
    if shell.overlay.kind(folder) != "folder":
        if shell.overlay.knows(folder):
            raise WillFail
        shell.overlay.may_stop_early = True


def apply(shell: Shell, redirects: Iterable[Redirect]) -> None:
    for redirect in redirects:
        reads = redirect.operator.startswith("<")
        descriptor = int(not reads) if redirect.descriptor is None else redirect.descriptor
        stream: Input | Output | None
        try:
            stream, with_errors = _open(shell, redirect)
        except OverLimit:
            raise
        except CannotTell as error:
            stream, with_errors = Input(lambda _: UNKNOWN), False
            if redirect.operator != "<":
                shell.overlay.forget(shell.overlay.pending(), str(error))
                shell.overlay.distrust(str(error))
        for number in (1, 2) if with_errors else (descriptor,):
            shell.streams.pop(number, None)
            shell.streams |= {number: stream} if stream else {}


def _open(shell: Shell, redirect: Redirect) -> tuple[Input | Output | None, bool]:
    """The stream, and whether standard error goes there too."""
    operator = redirect.operator
    if operator.startswith("<<"):
        text = expansion.single(shell, redirect.target) + "\n" * (operator == "<<<")
        return Input(lambda _: text), False
    names = expansion.fields(shell, [redirect.target])
    if len(names) != 1 or not (name := names[0]):
        raise WillFail
    if operator in (">&", "<&") and re.fullmatch(r"[0-9]{1,4}|-", name):
        if name not in "012-" and int(name) not in shell.streams:
            raise CannotTell("a descriptor was opened elsewhere")
        return None if name == "-" else shell.streams.get(int(name)), False
    if operator == "<":
        path = shell.path(name)
        if not shell.overlay.kind(path) and shell.overlay.knows(path):
            raise WillFail
        if shell.overlay.kind(path) == "folder":
            raise CannotTell("a folder is read as a file")
        return Input(lambda overlay: overlay.read(path) or "", path), False
    if operator in ("<>", "<&") or ("noclobber" in shell.options and operator == ">"):
        raise CannotTell("a redirect is of a kind that is not followed")
    return open_output(shell, name, append=operator.endswith(">>")), "&" in operator
