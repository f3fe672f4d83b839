"""Applying a unified diff. A hunk must match exactly, though it may have moved."""

import codecs
import math
import os
import re
from collections.abc import Callable
from typing import Any

from mneme.errors import CannotTell, WillNotApply
from mneme.model import UNKNOWN, Binary, FileChange, Link
from mneme.predict.net import net_changes
from mneme.predict.overlay import Entry, Overlay
from mneme.workspace import files
from mneme.workspace.root import is_within

_NOWHERE = "/dev/null"
_GIT_HEADER = re.compile(r"(?m)^diff --git (.*)\n(?:(?!diff --git |@@).*\n)*+")
_SPACE = "\x01"


def known_text(overlay: Overlay, path: str) -> str:
    text = overlay.read(path)
    if text is None:
        raise WillNotApply("a file to patch does not exist")
    if UNKNOWN in text:
        raise CannotTell("the content of a file to patch is not known")
    return text


def apply_diff(overlay: Overlay, diff: str, locate: Callable[[str], str | None], reverse: bool = False) -> None:
    """`locate` turns a name in the diff into a path, or into None for a file to leave out."""
    for patched in _parse(diff):
        names = [_unquoted(patched.source_file), _unquoted(patched.target_file)][:: -1 if reverse else 1]
        source, target = (None if name == _NOWHERE else locate(name) for name in names)
        if (source is None) != (names[0] == _NOWHERE) or (target is None) != (names[1] == _NOWHERE):
            continue
        try:
            _apply(overlay, patched, source, target, reverse)
        except WillNotApply as error:
            error.add_note(names[names[1] != _NOWHERE])
            raise


def changes_in(diff: str, top: str) -> list[FileChange]:
    """What a diff changes in a tree, whether it has been applied there or not."""
    prefixed = re.search(r'(?m)^(diff --git|---) "?[aicwo]/|^\+\+\+ "?b/', diff) is not None

    def attempt(text: str, reverse: bool) -> list[FileChange]:
        overlay = Overlay(seconds=math.inf)

        def locate(name: str) -> str:
            path = overlay.resolve(os.path.join(top, name.partition("/")[2] if prefixed else name), follow=False)
            if not is_within(top, path):
                raise CannotTell("it names a file outside the project")
            return path

        apply_diff(overlay, text, locate, reverse)
        changes = net_changes(overlay)[0]
        return (
            [FileChange(c.moved_from or c.path, c.after, c.before, c.moved_from and c.path) for c in changes]
            if reverse
            else changes
        )

    errors = []
    for text in dict.fromkeys([diff, diff.replace("\r\n", "\n")]):  # An editor may have saved it with CRLF.
        for reverse in (False, True):
            try:
                return attempt(text, reverse)
            except WillNotApply as error:
                errors.append(error)
    raise errors[0]


def _parse(diff: str) -> list[Any]:
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        parsed = list(PatchSet(_GIT_HEADER.sub(_without_spaces, diff.removesuffix("\n") + "\n")))
    except (UnidiffParseError, UnboundLocalError) as error:
        raise WillNotApply("it is not a well-formed unified diff") from error
    if not parsed and diff.strip():
        raise WillNotApply("it is not a unified diff")
    # unidiff drops, without a word, the lines past a hunk's stated count.
    after_first_header = diff[max(0, diff.find("\n+++ ")) :]
    added = len(re.findall(r"\n\+(?!\+\+ )", after_first_header))
    if added > sum(patched.added for patched in parsed):
        raise WillNotApply("a hunk has more lines than its header says")
    return parsed


def _without_spaces(header: re.Match[str]) -> str:
    """unidiff splits `diff --git a/x b/y` in the wrong place when a name holds ` b/`."""
    both = header[1]
    names = re.findall(r"(?m)^(?:rename|copy) (?:from|to) (.*)", header[0]) or [
        both[: len(both) // 2].partition("/")[2]
    ]
    text = header[0]
    for name in sorted((name.strip('"') for name in names), key=len, reverse=True):
        text = text.replace("/" + name, "/" + name.replace(" ", _SPACE))
    return text


def _unquoted(name: str) -> str:
    name = name.removesuffix("\r").replace(_SPACE, " ")
    return os.fsdecode(codecs.escape_decode(files.encode(name[1:-1]))[0]) if name.startswith('"') else name


def _apply(overlay: Overlay, patched: Any, source: str | None, target: str | None, reverse: bool) -> None:
    header = str(patched.patch_info or "")
    copies, renames = (bool(re.search(rf"(?m)^{verb} from ", header)) for verb in ("copy", "rename"))
    if source and target and not (copies or renames):  # `diff a.orig a` names one file twice.
        source = target = target if overlay.kind(target) or not overlay.kind(source) else source
    if source and not overlay.kind(source) and [hunk.source_length for hunk in patched] == [0]:
        source = None
    if re.search(r"(?m)^(index .*|.* mode) 160000", header):  # A submodule.
        return
    if target and target != source and overlay.kind(target) and overlay.knows(target):
        raise WillNotApply("a file that it adds already exists")
    entry = overlay.entry(source) if source else Entry(("",))
    if patched.is_binary_file or "GIT binary patch" in header:
        entry = entry._replace(options=(Binary(header),))
    elif re.search(r"(?m)^(index .*|.* mode) 120000", header):
        entry = entry._replace(
            options=(Link("".join(_side(hunk, "-" if reverse else "+")[0] for hunk in patched if target)),)
        )
    elif len(patched):
        entry = Entry((_patched(known_text(overlay, source) if source else "", patched, reverse),), origin=entry.origin)
    elif entry.options == (None,):
        raise WillNotApply("a file to patch does not exist")
    if source and source != target and not copies:
        overlay.remove(source)
    if target:
        overlay.make_folders(os.path.dirname(target))
        overlay.put(target, entry._replace(origin=None) if copies else entry)


def _side(hunk: Any, mark: str) -> list[str]:
    lines: list[str] = []
    previous = ""
    for line in hunk:
        if line.line_type in (" ", mark):
            lines.append(line.value)
        elif line.line_type == "\\" and previous in (" ", mark):
            lines[-1] = lines[-1].removesuffix("\n")
        previous = line.line_type
    return lines


def _patched(text: str, hunks: Any, reverse: bool) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    result: list[str] = []
    cursor = drift = 0
    for hunk in hunks:
        old, new = (_side(hunk, mark) for mark in ("+-" if reverse else "-+"))
        stated = (hunk.target_start if reverse else hunk.source_start) - bool(old)
        start = stated + drift
        if start < cursor or lines[start : start + len(old)] != old:
            places = [
                n for n in range(cursor, len(lines)) if old and lines[n] == old[0] and lines[n : n + len(old)] == old
            ]
            if not places:
                raise WillNotApply("a hunk does not match the file")
            start = min(places, key=lambda place: (abs(place - stated - drift), -place))
        result += lines[cursor:start] + new
        cursor, drift = start + len(old), start - stated
    return "".join(result + lines[cursor:])
