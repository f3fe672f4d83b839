"""Jupyter notebooks. Rules read the source of the cells, at the lines of the real file, and never the outputs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mneme.languages.containers.contents import Contents, Span, blanked

_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[{}\[\]:\n]')
_WRAPPING_MAGIC = re.compile(rb"^[ \t]*%%?(?:time|timeit|prun)\b|\A\s*%%capture.*", re.MULTILINE)  # Python follows it.
_LINE_MAGIC = re.compile(rb"^([ \t]*(?:\w+[ \t]*=[ \t]*)?)(%[A-Za-z].*|![^=\n].*)", re.MULTILINE)
# A cell for a shell, or a line that starts with `!` or `%`. A cell's only line may leave the `%` out.
_COMMAND = re.compile(
    rb"(?m)(?P<mark>\A\s*%%(?:bash|sh)\b(?P<cell>.*)|^[ \t]*[!%]+(?:s[xy]\w* )?|\A(?=(?:pip|conda) .*\s*\Z))"
    rb"(?(cell)(?s:.*)|(?:.*\\\n)*.*)"
)
_SOURCE_OF_A_CELL = [b'"cells"', b"", b'"source"']


def unwrap(data: bytes) -> Contents:
    try:
        notebook = json.loads(data)
        kinds = [cell["cell_type"] for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Contents(data, blanked(data), flaw="it is not a notebook of format 4")
    cells = [bytearray() for _ in kinds]
    line_starts: list[int] = []
    length = 0
    pieces = list(_source_pieces(data))
    for place, (cell, line, text) in enumerate(pieces):
        is_last_of_its_cell = place + 1 == len(pieces) or pieces[place + 1][0] != cell
        if is_last_of_its_cell and not text.endswith(b"\n"):
            text += b"\n"
        line_starts += [length] * (line - len(line_starts))
        cells[min(cell, len(cells) - 1)] += text
        length += len(text)
    code = [
        _python(bytes(cell)) if kind == "code" else blanked(bytes(cell))
        for kind, cell in zip(kinds, cells, strict=True)
    ]
    kernel = _kernel_language(notebook)
    flaw = "" if kernel.startswith("python") else "its kernel is not Python"
    commands = tuple(_commands(cells, kinds))
    return Contents(b"".join(cells), b"".join(code), line_starts or [0], flaw=flaw, commands=commands)


def _commands(cells: list[bytearray], kinds: list[str]) -> Iterator[Span]:
    start = 0
    for cell, kind in zip(cells, kinds, strict=True):
        for command in _COMMAND.finditer(cell) if kind == "code" else ():
            yield start + command.end("mark"), start + command.end()
        start += len(cell)


def _source_pieces(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each string of a cell's `source`: the cell's number, the line of the file, and the text."""
    keys: list[bytes] = []  # For each open bracket, the key that is being read in it.
    cell, line = -1, 1
    tokens = [token[0] for token in _TOKEN.finditer(data)]
    for token, following in zip(tokens, [*tokens[1:], b""], strict=True):
        if token == b"\n":
            line += 1
        elif token in (b"{", b"["):
            if keys == _SOURCE_OF_A_CELL[:2]:
                cell += 1
            keys.append(b"")
        elif token in (b"}", b"]"):
            keys.pop()
        elif following == b":":
            keys[-1] = token
        elif token != b":" and keys[:3] == _SOURCE_OF_A_CELL:
            yield cell, line, json.loads(token).replace("\r\n", "\n").encode(errors="replace")


def _python(cell: bytes) -> bytes:
    """The cell without IPython's own syntax."""
    cell = _WRAPPING_MAGIC.sub(lambda match: blanked(match[0]), cell)
    if cell.lstrip().startswith(b"%%"):
        return blanked(cell)
    return _LINE_MAGIC.sub(lambda match: match[1] + b"0".ljust(len(match[2])), cell)


def _kernel_language(notebook: dict[str, Any]) -> str:
    metadata = notebook.get("metadata")
    for section, key in (("kernelspec", "language"), ("language_info", "name")):
        settings = metadata.get(section) if isinstance(metadata, dict) else None
        if isinstance(settings, dict) and settings.get(key):
            return str(settings[key]).lower()
    return "python"
