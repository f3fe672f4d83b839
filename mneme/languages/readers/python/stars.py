"""In `[*a.b()]` the grammar gives the star to `a` alone, as if `*a` had the method."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.reader import Rereading
from mneme.languages.source import Source, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MAY_BE_MISREAD = re.compile(rb"\*\s*\w+\s*[.(\[]")
_MISREAD = """
    (attribute object: (list_splat) @starred)
    (call function: (list_splat) @starred)
    (subscript value: (list_splat) @starred)
"""


def spelt(node: "Node") -> str:
    return text_of(node).removeprefix("*")


def rereadings(source: Source) -> Iterator[Rereading]:
    """The code with those stars left out."""
    starred = source.nodes(_MISREAD) if _MAY_BE_MISREAD.search(source.code) else []
    code = bytearray(source.code)
    for node in starred:
        code[node.start_byte] = ord(" ")
    if starred:
        yield Rereading(bytes(code), tuple(node.byte_range for node in starred))
