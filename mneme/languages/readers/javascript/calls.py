"""Calls in JavaScript and TypeScript, whatever casts and type arguments stand in the way."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.reader import Rereading, Spelt
from mneme.languages.readers import typed_calls
from mneme.languages.source import Source, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADED = re.compile(r"""(?:await)?(?:require|import)\(['"`]([^'"`]+)['"`]\)""")
# The nodes that stand for one of their children, and which one that is.
_WRAPPERS = {
    "as_expression": 0,
    "satisfies_expression": 0,
    "non_null_expression": 0,
    "instantiation_expression": 0,
    "parenthesized_expression": -1,
    "sequence_expression": -1,
    "type_assertion": -1,
    "await_expression": -1,
}
_OPERATIONS = ("await_expression", "unary_expression", "binary_expression")
_INDIRECT_CALLS = """
    (call_expression
      function: (member_expression object: (_) @callee property: (_) @method) (#any-of? @method "call" "apply"))
"""


def loaded(written: str) -> tuple[str, str] | None:
    match = _LOADED.match(written)
    return (match[1], written[match.end() :]) if match else None


def spell(node: "Node") -> str:
    """`console.log`, for `(console as any)["log"]` too."""
    members: list[str] = []
    while True:
        if node.type in _WRAPPERS and node.named_children:
            node = node.named_children[_WRAPPERS[node.type]]
        elif (member := _member(node)) and (holder := node.child_by_field_name("object")):
            members.append(member)
            node = holder
        else:
            return ".".join([text_of(node), *reversed(members)])


def _member(node: "Node") -> str:
    index = node.child_by_field_name("index")
    if index is not None and index.type == "string":
        return text_of(index)[1:-1]
    return field_text(node, "property")


def more_calls(source: Source) -> Iterator[Spelt]:
    if source.grammar != "javascript":
        yield from (Spelt(spell(callee), callee, callee) for callee in _typed_callees(source))
    if b".call(" in source.code or b".apply(" in source.code:
        for captures in source.captures(_INDIRECT_CALLS):
            callee = captures["callee"][0]
            yield Spelt(spell(callee), callee, callee)


def _typed_callees(source: Source) -> Iterator["Node"]:
    for word in typed_calls.called_words(source, ("identifier", "property_identifier")):
        callee = word.parent if word.type == "property_identifier" and word.parent else word
        if callee.parent and callee.parent.type != "extends_clause":
            yield callee


def rereadings(source: Source) -> Iterator[Rereading]:
    """The grammar takes `await a.get<T>()` for a call of `await a.get`. After `|` or nothing it reads rightly."""
    code = bytearray(source.code)
    callees = []
    for callee in _typed_callees(source):
        outer = callee.parent
        while outer is not None and outer.type in _OPERATIONS and outer.end_byte == callee.end_byte:
            is_binary = outer.type == "binary_expression"
            start, end = outer.children[1 if is_binary else 0].byte_range
            code[start:end] = (b"|" if is_binary else b"").ljust(end - start)
            callees.append((callee.start_byte, callee.end_byte))
            outer = outer.parent
    if callees:
        yield Rereading(bytes(code), tuple(callees))
