"""The statement and the definition round a place in a file: from its syntax tree, or else from its brackets."""

import re
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages.source import Source, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


# How grammars name the nodes whose children are statements, and the clauses that count as statements too.
_BLOCKS = ("block", "body", "statements", "statement_list", "declaration_list", "spec_list", "_case", "body_statement")
_OTHER_BLOCKS = {"compound_statement", "decorated_definition", "switch_default", "switch_section", "then", "else"}
_CLAUSES = {"elif_clause", "else_clause", "except_clause", "catch_clause", "finally_clause"}
_DEFINITIONS = ("function", "method", "class", "constructor")
_STRING = re.compile(rb""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")


def has_statements(source: Source) -> bool:
    """Whether the file is code that can be parsed. Data, such as TOML, goes by its brackets."""
    is_code = source.language is not None and bool(source.language.module and source.language.grammar)
    return is_code and not source.flaw and len(source.data) <= limits.PARSED_BYTES


def node_at(source: Source, offset: int) -> "Node":
    return source.tree.descendant_for_byte_range(offset, offset + 1) or source.tree


def is_in_a_string(source: Source, offset: int) -> bool:
    """Code that is interpolated into a string is not in it."""
    kind = node_at(source, offset).type
    return "string" in kind or kind.endswith("_text")


def is_block(node: "Node") -> bool:
    return node.type.endswith(_BLOCKS) or node.type in _OTHER_BLOCKS


def statement_of(node: "Node") -> "Node":
    """The innermost statement that holds a node. The head of an `if` or of a function belongs to that statement."""
    for outer in parents(node):
        is_in_block = is_block(outer) or outer.parent is None
        if node.type in _CLAUSES or (is_in_block and node.is_named):
            return node
        node = outer
    return node


def statement_span(source: Source, offset: int) -> tuple[int, int]:
    """Where the statement at an offset starts and ends, less the body of a compound one."""
    if not has_statements(source):
        line = source.line_of(offset)
        start = source.data.rfind(b"\n", 0, offset) + 1
        wrapped = source.lines[line - 1 : last_wrapped_line(source, line)]
        return start, start + sum(len(text) + 1 for text in wrapped)
    statement = statement_of(node_at(source, offset))
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence")
    if body is None:
        body = next(filter(is_block, statement.children[:8]), None)
    if body is None or body.start_byte <= offset:
        return statement.start_byte, statement.end_byte
    head = body.prev_sibling
    while head is not None and head.type.endswith("comment"):
        head = head.prev_sibling
    return statement.start_byte, head.end_byte if head else body.start_byte


def definition_at(source: Source, offset: int) -> tuple[str, int, int]:
    """The name and span of the innermost named function or class. At the top level, "" and the whole file."""
    for node in parents(node_at(source, offset)) if has_statements(source) else ():
        if name := _defined_name(node):
            return name, node.start_byte, node.end_byte
    return "", 0, len(source.data)


def _defined_name(node: "Node") -> str:
    if not any(word in node.type for word in _DEFINITIONS) or node.child_by_field_name("body") is None:
        return ""
    name = node.child_by_field_name("name")
    if name is None and node.parent is not None and node.parent.type == "variable_declarator":
        name = node.parent.child_by_field_name("name")
    return text_of(name)


def definitions_named(source: Source, name: str) -> list[tuple[int, int]]:
    """The spans of the functions and classes of this name. For "", the whole file."""
    if not name:
        return [(0, len(source.data))]
    mentions = re.finditer(rb"(?<!\w)%b(?!\w)" % re.escape(name.encode()), source.data)
    spans = []
    for mention in mentions if has_statements(source) else ():
        holder = node_at(source, mention.start()).parent
        value = holder.child_by_field_name("value") if holder else None
        spans += [(node.start_byte, node.end_byte) for node in (holder, value) if node and _defined_name(node) == name]
    return spans


def last_wrapped_line(source: Source, line: int) -> int:
    """The last line of what starts on this one, going by brackets, backslashes and chained calls."""
    depth = 0
    for number in range(line, min(line + limits.WRAPPED_LINES, len(source.lines)) + 1):
        text = source.lines[number - 1]
        depth += _opened_by(text)
        is_chained = number < len(source.lines) and _continues_a_chain(source.lines[number])
        if depth <= 0 and not is_chained and not text.endswith(b"\\"):
            return number
    return line


def first_wrapped_line(source: Source, line: int) -> int:
    """The first line of what ends on this one."""
    depth = 0
    for number in range(line, max(line - limits.WRAPPED_LINES, 0), -1):
        text = source.lines[number - 1]
        depth += _opened_by(text)
        is_continued = number > 1 and source.lines[number - 2].endswith(b"\\")
        if depth >= 0 and not is_continued and not _continues_a_chain(text):
            return number
    return line


def _opened_by(line: bytes) -> int:
    """How many more brackets a line opens than it closes. Braces are left out, as they hold whole blocks."""
    code = _STRING.sub(b"", line[:1000])
    return code.count(b"(") + code.count(b"[") - code.count(b")") - code.count(b"]")


def _continues_a_chain(line: bytes) -> bool:
    return re.match(rb"\s+[?&]?\.[a-zA-Z_]", line) is not None
