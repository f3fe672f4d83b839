"""Hermes's `write_file` and replace-mode `patch`."""

import os
import re

from mneme.errors import CannotTell, OverLimit, WillNotApply
from mneme.hosts.hermes.replace import replace
from mneme.model import Opaque, Unreadable
from mneme.predict.overlay import Overlay
from mneme.workspace.platforms import native

_BOM = "\ufeff"
_SNIFFED = 4096


def absolute(path: str, cwd: str, home: str) -> str:
    if "\0" in path:
        return path  # For `Overlay.resolve` to refuse.
    if path == "~" or path.startswith("~/"):
        return native.join(cwd, home + path[1:])
    return native.join(cwd, native.expanduser(native.from_git_bash(path)))


def read_text(overlay: Overlay, path: str) -> str:
    content = overlay.entry(path).options[0]
    if content is None:
        raise WillNotApply("the file to edit does not exist")
    if isinstance(content, Opaque):
        raise (OverLimit if isinstance(content, Unreadable) else CannotTell)(f"the file to edit is {content.reason}")
    return content.removeprefix(_BOM)


def write_file(overlay: Overlay, path: str, content: str) -> None:
    """Write as Hermes does, which keeps the BOM and the CRLF endings of a file that has them."""
    if overlay.kind(path) == "folder":
        raise WillNotApply("the path is a folder")
    old = overlay.read(path) or ""
    if "\r\n" in old[:_SNIFFED]:
        content = _with_endings(content, "\r\n")
    if not old:
        overlay.make_folders(os.path.dirname(path))
    overlay.write(path, _BOM + content.removeprefix(_BOM) if old.startswith(_BOM) else content)


def replace_in_file(overlay: Overlay, path: str, old: str, new: str, everywhere: bool) -> None:
    text = read_text(overlay, path)
    edited = replace(text, old, new, everywhere)
    write_file(overlay, path, _with_endings(edited, "\n") if "\n" in text[:_SNIFFED] else edited)


def _with_endings(text: str, ending: str) -> str:
    return re.sub(r"\r\n?|\n", ending, text) if "\r" in text or ending != "\n" else text
