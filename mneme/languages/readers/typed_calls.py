"""Calls with type arguments, as in `get<User>(url)`, which several grammars take for two comparisons."""

import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_WORD_BEFORE_ANGLE = re.compile(rb"(?<![\w$])[\w$]++(?=(?:\?\.)?<[^=<])")
_TOKEN = re.compile(rb"""=>|->|&&|\|\||"[^"\n]*"|'[^'\n]*'|[<>()\[\]{};]""")
_ARGUMENTS = re.compile(rb"[(`]| ?\{")


def called_words(source: Source, types: Container[str]) -> Iterator["Node"]:
    """The words, of these types of node, that are followed by type arguments and then by arguments."""
    for word in _WORD_BEFORE_ANGLE.finditer(source.code):
        end = _end_of_type_arguments(source.code, word.end())
        if end is not None and _ARGUMENTS.match(source.code, end) and (node := used_word(source, word.span(), types)):
            yield node


def used_word(source: Source, span: tuple[int, int], types: Container[str]) -> "Node | None":
    """The node of a word, unless it is text, or the name of what is being declared."""
    node = source.tree.descendant_for_byte_range(*span)
    if node is None or node.type not in types or node.parent is None:
        return None
    return None if node in node.parent.children_by_field_name("name") else node


def _end_of_type_arguments(code: bytes, start: int) -> int | None:
    """None if what follows the `<` cannot be a list of types."""
    angles = brackets = 0
    for token in _TOKEN.finditer(code, start, start + limits.TYPE_ARGUMENT_BYTES):
        text = token[0]
        angles += (text == b"<") - (text == b">")
        brackets += (text in b"([{") - (text in b")]}")
        if brackets < 0 or text in (b"&&", b"||") or (text == b";" and not brackets):
            return None
        if not angles:
            return None if brackets else token.end()
    return None
