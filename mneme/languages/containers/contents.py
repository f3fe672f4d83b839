"""What a file holds, where only a part of it is code."""

import re
from typing import NamedTuple

Span = tuple[int, int]  # Where a stretch of a file starts and ends.


class Contents(NamedTuple):
    data: bytes  # What text rules read.
    code: bytes  # What the grammar reads. It is as long as `data`, with the rest blanked out.
    line_starts: list[int] | None = None  # Where each line of the real file starts in `data`, if they are not its own.
    grammar: str = ""  # The language of the code, if it is not the usual one.
    flaw: str = ""  # Why the code cannot be read.
    commands: tuple[Span, ...] = ()  # What is given to a shell.
    unparsed: tuple[Span, ...] = ()  # What is blanked out, and may hold code all the same.


def blanked(text: bytes) -> bytes:
    """As many spaces, with the line breaks kept."""
    return re.sub(rb"[^\n]+", lambda match: b" " * len(match[0]), text)
