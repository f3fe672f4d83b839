"""Shell patterns, and the files that they match. Characters come paired with whether they were quoted."""

import os
import re
from collections.abc import Sequence
from fnmatch import translate
from itertools import groupby

from mneme import limits
from mneme.errors import CannotTell
from mneme.predict.shell.state import Shell
from mneme.predict.shell.syntax.nodes import Text


def compiled(pieces: Sequence[Text]) -> re.Pattern[str]:
    pattern = "".join(map(_for_fnmatch, pieces))
    if len(pattern) > limits.PATTERN_BYTES:
        raise CannotTell("a pattern is too long")
    if "[:" in pattern or any("\\" in piece.text and not piece.quoted for piece in pieces):
        raise CannotTell("a pattern has a character class or an escape")
    return re.compile(translate(pattern))


def _for_fnmatch(piece: Text) -> str:
    if piece.quoted:
        return re.sub(r"[*?[]", r"[\g<0>]", piece.text)
    return piece.text.replace("[^", "[!")


def is_wild(pieces: Sequence[Text]) -> bool:
    bare = "".join("_" if piece.quoted else piece.text for piece in pieces)
    after_bracket = bare.partition("[")[2]
    return "*" in bare or "?" in bare or "]" in after_bracket[1:]


def matching_files(shell: Shell, pieces: Sequence[Text]) -> list[str]:
    if "unusual globs" in shell.options:
        raise CannotTell("a shell option changes how patterns match")
    split = [Text(text, piece.quoted) for piece in pieces for text in re.split("(/)", piece.text) if text]
    found = [""]
    for is_slash, group in groupby(split, key=lambda piece: piece.text == "/"):
        segment = list(group)
        if not is_slash and is_wild(segment):
            found = [prefix + name for prefix in found for name in _matching_names(shell, prefix, segment)]
        else:
            found = [prefix + "".join(piece.text for piece in segment) for prefix in found]
    # The folders are listed as they last were known. A file that has gone since reads as unknown.
    return sorted((name for name in found if _exists(shell, name)), key=os.fsencode)


def _matching_names(shell: Shell, prefix: str, segment: list[Text]) -> list[str]:
    pattern = compiled(segment)
    folder = shell.path(prefix or ".")
    shell.overlay.trace.globs.append((folder, pattern))
    names = shell.overlay.names_in(folder)
    if not segment[0].text.startswith("."):
        names = [name for name in names if not name.startswith(".")]
    return [name for name in names if pattern.match(name)]


def _exists(shell: Shell, name: str) -> bool:
    kind = shell.overlay.kind(shell.path(name, follow=False))
    return kind == "folder" if name.endswith("/") else kind is not None
