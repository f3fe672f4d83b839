"""Shell patterns, and the files that they match. Characters come paired with whether they were quoted."""

import os
import re
from collections.abc import Sequence
from fnmatch import translate
from itertools import groupby

from mneme.errors import CannotTell
from mneme.predict.shell.state import Shell
from mneme.predict.shell.syntax.nodes import Text

_WILD = re.compile(r"[*?]|\[.+\]")


def compiled(pieces: Sequence[Text]) -> re.Pattern[str]:
    pattern = "".join(re.sub(r"[*?[]", r"[\g<0>]", p.text) if p.quoted else p.text.replace("[^", "[!") for p in pieces)
    if "[:" in pattern or any("\\" in piece.text and not piece.quoted for piece in pieces):
        raise CannotTell("a pattern has a character class or an escape")
    return re.compile(translate(pattern))


def is_wild(pieces: Sequence[Text]) -> bool:
    return _WILD.search("".join("_" if piece.quoted else piece.text for piece in pieces)) is not None


def matching_files(shell: Shell, pieces: Sequence[Text]) -> list[str]:
    if "unusual globs" in shell.options:
        raise CannotTell("a shell option changes how patterns match")
    split = [Text(text, piece.quoted) for piece in pieces for text in re.split("(/)", piece.text) if text]
    found = [""]
    for is_slash, group in groupby(split, key=lambda piece: piece.text == "/"):
        segment = list(group)
        text = "".join(piece.text for piece in segment)
        if is_slash or not is_wild(segment):
            found = [prefix + text for prefix in found]
            continue
        pattern = compiled(segment)
        folders = {prefix: shell.path(prefix or ".") for prefix in found}
        shell.overlay.trace.globs += [(folder, pattern) for folder in folders.values()]
        found = [
            prefix + name
            for prefix, folder in folders.items()
            for name in shell.overlay.names_in(folder)
            if pattern.match(name) and (text.startswith(".") or not name.startswith("."))
        ]
    # The folders are listed as they last were known. A file that has gone since reads as unknown.
    return sorted((name for name in found if _exists(shell, name)), key=os.fsencode)


def _exists(shell: Shell, name: str) -> bool:
    kind = shell.overlay.kind(shell.path(name, follow=False))
    return kind == "folder" if name.endswith("/") else kind is not None
