"""TOML 1.1 lets an inline table run over several lines. The grammar knows only TOML 1.0."""

import re

# A string is one token, so that nothing inside it counts. One that is never closed ends where it must.
_TOKEN = re.compile(
    rb'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'''
    rb"""|'''.*?(?:'{3,5}|\Z)"""
    rb'|"(?:\\.|[^"\\\n])*"?'
    rb"|'[^'\n]*'?"
    rb"|(?P<layout>#[^\n]*|\n)"
    rb"""|[{},]|[^\s"'#{},]+""",
    re.DOTALL,
)


def on_one_line(data: bytes) -> bytes:
    """The text with spaces for each inline table's line breaks, comments and last comma. Offsets stay as they were."""
    flattened = bytearray(data)
    open_tables: list[list[re.Match[bytes]]] = []  # Each with what to blank, should it be closed.
    previous: re.Match[bytes] | None = None
    for token in _TOKEN.finditer(data):
        if token["layout"]:
            if open_tables:
                open_tables[-1].append(token)
            continue
        if token[0] == b"{":
            open_tables.append([])
        elif token[0] == b"}" and open_tables:
            last_comma = [previous] if previous and previous[0] == b"," else []
            for extra in (*open_tables.pop(), *last_comma):
                flattened[extra.start() : extra.end()] = b" " * len(extra[0])
        previous = token
    return bytes(flattened)
