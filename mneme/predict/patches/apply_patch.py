"""V4A text as the `apply_patch` program reads it: strict markers, whole lines, hunks in order."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from mneme.errors import WillNotApply
from mneme.predict.overlay import Overlay
from mneme.predict.patches.unified_diff import known_text

_FILE_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_ENVIRONMENT = "*** Environment ID: "
_MOVE_TO = "*** Move to: "
_END_OF_FILE = "*** End of File"
_IN_A_HEREDOC = re.compile(r"""<<['"]?EOF['"]?\n(.*)\nEOF""", re.DOTALL)
_PLAIN_PUNCTUATION = {
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys([0x00A0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
}
# Ever looser ways to compare a hunk's lines with the file's.
_LOOSENINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN_PUNCTUATION),
)

Locate = Callable[[str, bool], str]  # From a name in the patch to its path, and whether to follow a link there.


class _Section(NamedTuple):
    verb: str
    name: str
    lines: list[str]


class _Hunk(NamedTuple):
    heading: str  # A line that comes before it in the file.
    lines: list[str]


def apply_patch(overlay: Overlay, patch: str, locate: Locate) -> None:
    for section in _sections(_between_markers(patch)):
        if section.verb == "Add":
            _add(overlay, locate(section.name, True), section.lines)
        elif section.verb == "Update":
            _update(overlay, section, locate)
        else:
            _delete(overlay, locate(section.name, False))


def _between_markers(patch: str) -> list[str]:
    patch = patch.replace("\r\n", "\n").strip()
    wrapped = _IN_A_HEREDOC.fullmatch(patch)
    if wrapped:
        patch = wrapped[1].strip()
    lines = patch.split("\n")
    if lines[0].strip() != "*** Begin Patch" or lines[-1].strip() != "*** End Patch":
        raise WillNotApply("the patch lacks its markers")
    return lines[1:-1]


def _sections(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    for line in lines:
        is_updating = bool(sections) and sections[-1].verb == "Update"
        # In an update, a line that starts with a space is context.
        header = _FILE_HEADER.fullmatch(line if is_updating else line.lstrip())
        if header:
            sections.append(_Section(header[1], header[2].strip(), []))
        elif sections:
            sections[-1].lines.append(line)
        elif line.strip() and not line.startswith(_ENVIRONMENT):
            raise WillNotApply("the patch does not start with a file's name")
    return sections


def _add(overlay: Overlay, path: str, lines: list[str]) -> None:
    while lines[-1:] == [""]:
        lines.pop()
    if not all(line.startswith("+") for line in lines):
        raise WillNotApply("a line of an added file lacks its +")
    if overlay.kind(path) == "folder":
        raise WillNotApply("a file to add is a folder")
    overlay.make_folders(os.path.dirname(path))
    overlay.write(path, "".join(line[1:] + "\n" for line in lines))


def _delete(overlay: Overlay, path: str) -> None:
    if overlay.kind(path) == "folder":
        raise WillNotApply("a file to delete is a folder")
    overlay.remove(path)
    overlay.mark_by_hand(path)


def _update(overlay: Overlay, section: _Section, locate: Locate) -> None:
    path, lines = locate(section.name, True), section.lines
    destination = path
    if lines and lines[0].startswith(_MOVE_TO):
        destination = locate(lines.pop(0).removeprefix(_MOVE_TO).strip(), True)
    text = _updated(known_text(overlay, path), _hunks(lines))
    if destination != path:
        source = locate(section.name, False)  # Moving a link leaves its target where it is.
        overlay.make_folders(os.path.dirname(destination))
        if source == path:
            overlay.put(destination, overlay.entry(path))
        overlay.remove(source)
    overlay.write(destination, text)


def _hunks(lines: list[str]) -> list[_Hunk]:
    hunks = [_Hunk("", [])]
    for line in lines:
        if line.startswith("@@"):
            hunks.append(_Hunk(line[3:], []))
        elif not line:
            hunks[-1].lines.append(" ")
        elif line.rstrip() == _END_OF_FILE:
            hunks[-1].lines.append(_END_OF_FILE)
        elif line.startswith(("+", "-", " ")):
            hunks[-1].lines.append(line)
        else:
            raise WillNotApply("a line of a hunk has no prefix")
    return hunks


def _updated(text: str, hunks: list[_Hunk]) -> str:
    """Added lines end as the file's first line does."""
    lines = text.removesuffix("\n").split("\n") if text else []
    ending = "\r" if lines and lines[0].endswith("\r") else ""
    appended = []
    cursor = 0
    for hunk in hunks:
        if hunk.heading:
            cursor = _seek(lines, [hunk.heading], cursor) + 1
        steps = [line for line in hunk.lines if line != _END_OF_FILE]
        if not _old_lines(steps):
            appended += _replacement([], steps, ending)
            continue
        start, steps = _place(lines, steps, cursor, at_the_end=_END_OF_FILE in hunk.lines)
        end = start + len(_old_lines(steps))
        new = _replacement(lines[start:end], steps, ending)
        lines[start:end] = new
        cursor = start + len(new)
    return "".join(line + "\n" for line in [*lines, *appended])


def _old_lines(steps: list[str]) -> list[str]:
    return [step[1:] for step in steps if not step.startswith("+")]


def _place(lines: list[str], steps: list[str], cursor: int, at_the_end: bool) -> tuple[int, list[str]]:
    """Where a hunk starts, and its steps. A blank line that ends its context may stand for the final newline."""
    old = _old_lines(steps)
    try:
        return _seek(lines, old, max(0, len(lines) - len(old)) if at_the_end else cursor), steps
    except WillNotApply:
        if old[-1]:
            raise
    last = max(index for index, step in enumerate(steps) if not step.startswith("+"))
    steps = steps[:last] + steps[last + 1 :]
    if not _old_lines(steps):
        return len(lines), steps
    return _place(lines, steps, cursor, at_the_end)


def _replacement(matched: list[str], steps: list[str], ending: str) -> list[str]:
    """Context stays as the file has it, however loosely it matched."""
    remaining = iter(matched)
    new = []
    for step in steps:
        if step.startswith("+"):
            new.append(step[1:] + ending)
        elif step.startswith(" "):
            new.append(next(remaining))
        else:
            next(remaining)
    return new


def _seek(lines: list[str], wanted: list[str], start: int) -> int:
    for loosen in _LOOSENINGS:
        loosened = list(map(loosen, lines))
        sought = list(map(loosen, wanted))
        for first in range(start, len(lines)):
            if loosened[first] == sought[0] and loosened[first : first + len(sought)] == sought:
                return first
    raise WillNotApply("a hunk does not match the file")
