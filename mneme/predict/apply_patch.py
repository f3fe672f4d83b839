"""V4A text as the `apply_patch` program reads it: strict markers, whole lines, hunks in order."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from mneme.errors import WillNotApply
from mneme.predict.overlay import Overlay
from mneme.predict.unified_diff import known_text

_FILE_HEADER = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?")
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


class _Hunk(NamedTuple):
    heading: str  # A line that comes before it in the file.
    lines: list[str]


def apply_patch(overlay: Overlay, patch: str, locate: Callable[[str], str]) -> None:
    """`locate` turns a name in the patch into a path."""
    patch = patch.replace("\r\n", "\n").strip()
    wrapped = _IN_A_HEREDOC.fullmatch(patch)
    if wrapped:
        patch = wrapped[1].strip()
    first, _, rest = patch.partition("\n")
    body, _, last = rest.rpartition("\n")
    preamble, *sections = _FILE_HEADER.split(body + "\n")
    if first.strip() != "*** Begin Patch" or last.strip() != "*** End Patch" or preamble.strip():
        raise WillNotApply("the patch lacks its markers")
    for verb, name, content in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        path = locate(name.strip())
        if verb == "Add":
            _add(overlay, path, content)
        elif verb == "Update":
            _update(overlay, path, content, locate)
        else:
            overlay.remove(path)
            overlay.mark_by_hand(path)


def _add(overlay: Overlay, path: str, content: str) -> None:
    lines = content.rstrip("\n").split("\n") if content else []
    if not all(line.startswith("+") for line in lines):
        raise WillNotApply("a line of an added file lacks its +")
    overlay.make_folders(os.path.dirname(path))
    overlay.write(path, "".join(line[1:] + "\n" for line in lines))


def _update(overlay: Overlay, path: str, content: str, locate: Callable[[str], str]) -> None:
    lines = content.split("\n")[:-1]
    destination = path
    if lines and lines[0].startswith(_MOVE_TO):
        destination = locate(lines.pop(0).removeprefix(_MOVE_TO).strip())
    text = _updated(known_text(overlay, path), _hunks(lines))
    if destination != path:
        overlay.make_folders(os.path.dirname(destination))
        overlay.put(destination, overlay.entry(path))
        overlay.remove(path)
    overlay.write(destination, text)


def _hunks(lines: list[str]) -> list[_Hunk]:
    hunks = [_Hunk("", [])]
    for line in lines:
        if line.startswith("@@"):
            hunks.append(_Hunk(line[3:], []))
        elif not line:
            hunks[-1].lines.append(" ")
        elif line.startswith(("+", "-", " ")) or line == _END_OF_FILE:
            hunks[-1].lines.append(line)
        else:
            raise WillNotApply("a line of a hunk has no prefix")
    return hunks


def _updated(text: str, hunks: list[_Hunk]) -> str:
    """Added lines end as the file's first line does."""
    lines = text.removesuffix("\n").split("\n") if text else []
    ending = "\r" if lines and lines[0].endswith("\r") else ""
    cursor = 0
    for hunk in hunks:
        if hunk.heading:
            cursor = _seek(lines, [hunk.heading], cursor) + 1
        old = [line[1:] for line in hunk.lines if line.startswith((" ", "-"))]
        new = [line[1:] for line in hunk.lines if line.startswith((" ", "+"))]
        while old[-1:] == new[-1:] == [""]:  # A blank line between sections reads as context.
            old.pop()
            new.pop()
        new = [line + ending for line in new]
        if not old:
            lines += new
            continue
        if _END_OF_FILE in hunk.lines:
            cursor = max(0, len(lines) - len(old))
        start = _seek(lines, old, cursor)
        lines[start : start + len(old)] = new
        cursor = start + len(new)
    return "".join(line + "\n" for line in lines)


def _seek(lines: list[str], wanted: list[str], start: int) -> int:
    for loosen in _LOOSENINGS:
        loosened = list(map(loosen, lines))
        sought = list(map(loosen, wanted))
        for first in range(start, len(lines)):
            if loosened[first] == sought[0] and loosened[first : first + len(sought)] == sought:
                return first
    raise WillNotApply("a hunk does not match the file")
