"""Applying a unified diff. A hunk must match exactly, though it may have moved."""

import codecs
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mneme.errors import CannotTell, WillNotApply
from mneme.model import UNKNOWN, Binary, FileChange, Link
from mneme.predict.changes import net_changes
from mneme.predict.overlay import Entry, Overlay
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within

_NOWHERE = "/dev/null"
_GIT_HEADER = re.compile(r"(?m)^diff --git (.*)\n(?:(?!diff --git |@@).*\n)*+")
_PREFIXED_NAME = re.compile(r'(?m)^(diff --git|---) "?[aicwo]/|^\+\+\+ "?b/')
_SUBMODULE = re.compile(r"(?m)^(index .*|.* mode) 160000")
_LINK = re.compile(r"(?m)^(index .*|.* mode) 120000")
_SPACE = "\x01"  # Stands for a space in a file's name while unidiff reads the header.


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
        old_name, new_name = _unquoted(patched.source_file), _unquoted(patched.target_file)
        if reverse:
            old_name, new_name = new_name, old_name
        paths = {name: locate(name) for name in (old_name, new_name) if name != _NOWHERE}
        if None in paths.values():
            continue
        try:
            _apply(overlay, patched, paths.get(old_name), paths.get(new_name), reverse)
        except WillNotApply as error:
            error.add_note(old_name if new_name == _NOWHERE else new_name)
            raise


def changes_in(diff: str, top: str) -> list[FileChange]:
    """What a diff changes in a tree, whether it has been applied there or not."""
    errors = []
    for text in dict.fromkeys([diff, diff.replace("\r\n", "\n")]):  # An editor may have saved it with CRLF.
        try:
            return _changes_by_applying(text, top, reverse=False)
        except WillNotApply as error:
            errors.append(error)
        with suppress(WillNotApply):
            return [_reversed(change) for change in _changes_by_applying(text, top, reverse=True)]
    raise errors[0]


def _changes_by_applying(diff: str, top: str, reverse: bool) -> list[FileChange]:
    overlay = Overlay(seconds=math.inf)
    has_prefixes = _PREFIXED_NAME.search(diff) is not None

    def locate(name: str) -> str:
        relative = name.partition("/")[2] if has_prefixes else name
        path = overlay.resolve(native.join(top, relative), follow=False)
        if not is_within(top, path):
            raise CannotTell("it names a file outside the project")
        return path

    apply_diff(overlay, diff, locate, reverse)
    changes, _ = net_changes(overlay)
    return changes


def _reversed(change: FileChange) -> FileChange:
    moved_from = change.path if change.moved_from else None
    return FileChange(change.old_path, change.after, change.before, moved_from)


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
    text, both_names = header[0], header[1]
    names = re.findall(r"(?m)^(?:rename|copy) (?:from|to) (.*)", text)
    if not names:  # Then the two are the same, but for their prefixes.
        first_half = both_names[: len(both_names) // 2]
        names = [first_half.partition("/")[2]]
    for name in sorted((name.strip('"') for name in names), key=len, reverse=True):
        text = text.replace("/" + name, "/" + name.replace(" ", _SPACE))
    return text


def _unquoted(name: str) -> str:
    name = name.removesuffix("\r").replace(_SPACE, " ")
    if not name.startswith('"'):
        return name
    unescaped, _ = codecs.escape_decode(files.encode(name[1:-1]))
    return os.fsdecode(unescaped)


def _apply(overlay: Overlay, patched: Any, source: str | None, target: str | None, reverse: bool) -> None:
    header = str(patched.patch_info or "")
    if _SUBMODULE.search(header):
        return
    copies = "\ncopy from " in header
    renames = "\nrename from " in header
    if source and target and not copies and not renames:  # `diff a.orig a` names one file twice.
        if overlay.kind(target) or not overlay.kind(source):
            source = target
        else:
            target = source
    starts_from_nothing = [hunk.source_length for hunk in patched] == [0]
    if source and starts_from_nothing and not overlay.kind(source):
        source = None
    if target and target != source and overlay.kind(target) and overlay.knows(target):
        raise WillNotApply("a file that it adds already exists")

    entry = _patched_entry(overlay, patched, source, reverse)
    if source and source != target and not copies:
        overlay.remove(source)
    if target:
        overlay.make_folders(os.path.dirname(target))
        overlay.put(target, entry._replace(origin=None) if copies else entry)


def _patched_entry(overlay: Overlay, patched: Any, source: str | None, reverse: bool) -> Entry:
    header = str(patched.patch_info or "")
    entry = overlay.entry(source) if source else Entry(("",))
    if patched.is_binary_file or "GIT binary patch" in header:
        return entry._replace(options=(Binary(header),))
    if len(patched) == 0:  # Only its name or its mode changes.
        if entry.options == (None,):
            raise WillNotApply("a file to patch does not exist")
        return entry
    if _LINK.search(header):
        new_lines = _side(patched[0], "-" if reverse else "+")
        return entry._replace(options=(Link("".join(new_lines)),))
    text = known_text(overlay, source) if source else ""
    return Entry((_patched(text, patched, reverse),), origin=entry.origin)


def _side(hunk: Any, mark: str) -> list[str]:
    """A hunk's lines before it is applied, for `-`, or after, for `+`."""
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
        old, new = _side(hunk, "-"), _side(hunk, "+")
        line_number = hunk.source_start
        if reverse:
            old, new = new, old
            line_number = hunk.target_start
        stated = line_number - 1 if old else line_number  # With no old lines, it names the line to insert after.
        start = _place_of(old, lines, cursor, expected=stated + drift)
        result += lines[cursor:start] + new
        cursor = start + len(old)
        drift = start - stated
    return "".join(result + lines[cursor:])


def _place_of(old: list[str], lines: list[str], cursor: int, expected: int) -> int:
    """Where a hunk's old lines are, from the cursor on. Of two places that are as near, the later wins."""
    if expected >= cursor and lines[expected : expected + len(old)] == old:
        return expected
    candidates = [start for start in range(cursor, len(lines)) if old and lines[start] == old[0]]
    places = [start for start in candidates if lines[start : start + len(old)] == old]
    if not places:
        raise WillNotApply("a hunk does not match the file")
    return min(places, key=lambda start: (abs(start - expected), -start))
