"""V4A text as the `apply_patch` program reads it: strict markers, whole lines, hunks in order."""

import os
import re
from collections.abc import Callable

from mneme.errors import WillNotApply
from mneme.predict.overlay import Overlay
from mneme.predict.unified_diff import known_text

_TRIMS: tuple[Callable[[str], str], ...] = (str, str.rstrip, str.strip)


def apply_patch(overlay: Overlay, patch: str, locate: Callable[[str], str]) -> None:
    first, _, rest = patch.strip().partition("\n")
    body, _, last = rest.rpartition("\n")
    before, *sections = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?", body + "\n")
    if (first.strip(), before.strip(), last.strip()) != ("*** Begin Patch", "", "*** End Patch"):
        raise WillNotApply("the patch lacks its markers")
    for verb, name, content in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        path, lines = locate(name.strip()), content.split("\n")[:-1]
        if verb == "Delete":
            overlay.remove(path)
        elif verb == "Add":
            if any(not line.startswith("+") for line in content.rstrip("\n").split("\n") if content):
                raise WillNotApply("a line of an added file lacks its +")
            overlay.make_folders(os.path.dirname(path))
            overlay.write(path, "".join(line[1:] + "\n" for line in lines if line))
        else:
            moves = bool(lines) and lines[0].startswith("*** Move to: ")
            text = _updated(known_text(overlay, path), lines[moves:])
            if moves and (destination := locate(lines[0].partition(": ")[2].strip())) != path:
                overlay.make_folders(os.path.dirname(destination))
                overlay.put(destination, overlay.entry(path))
                overlay.remove(path)
                path = destination
            overlay.write(path, text)


def _updated(text: str, patch: list[str]) -> str:
    hunks: list[tuple[str, list[str]]] = [("", [])]
    for line in patch:
        if line.startswith("@@"):
            hunks.append((line[3:], []))
        elif line[:1] in "+- " or line == "*** End of File":
            hunks[-1][1].append(line or " ")
        else:
            raise WillNotApply("a line of a hunk has no prefix")
    lines, cursor = text.removesuffix("\n").split("\n") if text else [], 0
    for hint, body in hunks:
        cursor = _seek(lines, [hint], cursor) + 1 if hint else cursor
        old, new = ([line[1:] for line in body if line[0] in marks] for marks in (" -", " +"))
        while old[-1:] == new[-1:] == [""]:  # A blank line between sections reads as context.
            old, new = old[:-1], new[:-1]
        if old:
            start = _seek(lines, old, max(0, len(lines) - len(old)) if "*** End of File" in body else cursor)
            lines[start : start + len(old)] = new
            cursor = start + len(new)
        else:
            lines += new
    return "".join(line + "\n" for line in lines)


def _seek(lines: list[str], wanted: list[str], start: int) -> int:
    for trim in _TRIMS:
        trimmed, sought = list(map(trim, lines)), list(map(trim, wanted))
        for first in range(start, len(lines)):
            if trimmed[first] == sought[0] and trimmed[first : first + len(sought)] == sought:
                return first
    raise WillNotApply("a hunk does not match the file")
