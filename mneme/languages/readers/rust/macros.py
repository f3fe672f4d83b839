"""The arguments of Rust's macros, which the grammar leaves as a row of tokens."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages.reader import Rereading
from mneme.languages.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node


def rereadings(source: Source) -> Iterator[Rereading]:
    """Each macro written as a call of a function, and then each of those that this brings to light."""
    code, tree = bytearray(source.code), source.tree
    for _ in range(limits.MACRO_DEPTH):
        groups = [_as_a_call(code, macro) for macro in source.nodes("(macro_invocation) @macro", tree)]
        arguments = tuple((group.start_byte + 1, group.end_byte) for group in groups if group)
        if not arguments:
            return
        yield Rereading(bytes(code), arguments)
        tree = source.parse(bytes(code))


def _as_a_call(code: bytearray, macro: "Node") -> "Node | None":
    """Rewrite it in place, and give its arguments."""
    mark = next((child for child in macro.children if child.type == "!"), None)
    group = macro.children[-1]
    if mark is None or group.type != "token_tree" or group.has_error:
        return None
    holds_statements = any(token.type == ";" for token in group.children)
    if group.children[0].type == "{" and holds_statements:
        code[macro.start_byte : mark.end_byte] = b" " * (mark.end_byte - macro.start_byte)
    elif holds_statements:  # As in `vec![0; n]`.
        code[mark.start_byte] = ord("=")
        code[group.start_byte], code[group.end_byte - 1] = b"[]"
    else:
        code[mark.start_byte] = ord(" ")
        code[group.start_byte], code[group.end_byte - 1] = b"()"
    return group
