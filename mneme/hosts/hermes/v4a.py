"""V4A patches in Hermes's dialect, which is looser than Codex's and knows none of its extra markers."""

import os
import re
from dataclasses import dataclass, field

from mneme.errors import WillNotApply
from mneme.hosts.hermes.file_tools import absolute, read_text, write_file
from mneme.hosts.hermes.replace import replace
from mneme.predict.overlay import Overlay
from mneme.workspace.platforms import native

_HEADER = re.compile(r"\*\*\*\s*(?:(Add|Update|Delete)\s+File:(.+)|(Move)\s+File:(.+?)->(.+))")


@dataclass
class Hunk:
    hint: str = ""
    lines: list[str] = field(default_factory=list)

    def side(self, marks: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in marks]


@dataclass
class Operation:
    verb: str
    path: str
    destination: str = ""
    hunks: list[Hunk] = field(default_factory=lambda: [Hunk()])


def parse(patch: str) -> list[Operation]:
    operations: list[Operation] = []
    for line in patch.split("\n"):
        if re.search(r"\*\*\* ?Begin Patch", line):
            operations = []
        elif re.search(r"\*\*\* ?End Patch", line):
            break
        elif header := _HEADER.match(line):
            verb, path, *destination = (group.strip() for group in header.groups() if group)
            operations.append(Operation(verb, path, "".join(destination)))
        elif operations and line.startswith("@@"):
            operations[-1].hunks.append(Hunk(_hint_in(line)))
        elif operations and line and not line.startswith("\\"):
            operations[-1].hunks[-1].lines.append(line if line[0] in "+- " else " " + line)
    return operations


def _hint_in(line: str) -> str:
    """The text between two `@@`. Where there is only blank space, Hermes takes its last character."""
    text_start = len(line) - len(line[2:].lstrip())
    end = line.find("@@", text_start + 1)
    if end > 0:
        return line[2:end].strip()
    blank = re.match(r"@@\s*(\s)@@", line)
    return blank[1] if blank else ""


def apply_patch(overlay: Overlay, patch: str, cwd: str, home: str) -> None:
    operations = parse(patch)
    for operation in operations:
        if not operation.path or ".." in f"{operation.path}/{operation.destination}".split("/"):
            raise WillNotApply("a path in the patch is empty or holds `..`")
        operation.path = absolute(operation.path, cwd, home)
        operation.destination = operation.destination and absolute(operation.destination, cwd, home)
        _validate(overlay, operation)
    for operation in operations:
        try:
            _apply(overlay, operation)
        except WillNotApply as error:  # Hermes keeps the earlier writes, and goes on.
            overlay.note(str(error))


def _validate(overlay: Overlay, operation: Operation) -> None:
    """Hermes first tries each operation on its own against the disk, and applies none if one fails."""
    if operation.verb == "Add":
        return
    text = read_text(overlay, overlay.resolve(operation.path))
    if operation.verb == "Move" and overlay.kind(overlay.resolve(operation.destination)) == "file":
        raise WillNotApply("a move would overwrite a file")
    if operation.verb != "Update":
        return
    if not any(hunk.lines for hunk in operation.hunks):
        raise WillNotApply("an update has no hunks")
    for hunk in (hunk for hunk in operation.hunks if hunk.side("+-")):
        if hunk.side(" -"):
            text = replace(text, "\n".join(hunk.side(" -")), "\n".join(hunk.side(" +")))
        elif hunk.hint and _sole_offset(text, hunk.hint) < 0:
            raise WillNotApply("a hunk's hint is not in the file")


def _apply(overlay: Overlay, operation: Operation) -> None:
    path = overlay.resolve(operation.path, follow=False)  # A link is replaced, not written through.
    if operation.verb == "Add":
        write_file(overlay, path, "\n".join(line for hunk in operation.hunks for line in hunk.side("+")))
        return
    text = read_text(overlay, overlay.resolve(path))
    if operation.verb == "Update":
        for hunk in operation.hunks:
            text = _patched(text, hunk)
        write_file(overlay, path, text)
        return
    if operation.verb == "Move":
        destination = overlay.resolve(operation.destination)
        if overlay.kind(destination) == "folder":
            destination = native.join(destination, os.path.basename(path))
        if destination == path or overlay.kind(os.path.dirname(destination)) != "folder":
            raise WillNotApply("a move's folder does not exist")
        overlay.put(destination, overlay.entry(path))
    overlay.remove(path)


def _patched(text: str, hunk: Hunk) -> str:
    old, new = hunk.side(" -"), hunk.side(" +")
    if old == new:
        return text
    added = "\n".join(new)
    if old:
        return replace(text, "\n".join(old), added)
    hinted = _sole_offset(text, hunk.hint) if hunk.hint else -1
    if hinted < 0:
        return text.rstrip("\n") + f"\n{added}\n"
    line_end = text.find("\n", hinted) + 1
    return f"{text[:line_end]}{added}\n{text[line_end:]}" if line_end else f"{text}\n{added}"


def _sole_offset(text: str, hint: str) -> int:
    if text.find(hint) != text.rfind(hint):
        raise WillNotApply("a hunk's hint matches several places")
    return text.find(hint)
