"""Imports in JavaScript and TypeScript: statements, re-exports, `require` and `import()`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from mneme.languages.reader import COMPUTED, Binding, Import
from mneme.languages.source import Source, ancestors, field_text, is_inside, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset(
    {
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "arrow_function",
        "method_definition",
    }
)
START = rb"""^[ \t]*import(?=[ \t]*["'])|\b(?:require|import)(?=\(\s*["'])|(?<![.\w])from(?=\s*["'])"""

_ASSET = re.compile(r"""\.(?:json|ya?ml|md|s?css|svg|png|jpe?g|webp)["'`]$""")
_GLOB = re.compile(rb"""import\.meta\.(glob)\b[^"'`]*(.[^"'`]*["'`])""")
_KEYWORDS = rb"importActual|requireActual|import|from|require"
_LOADERS = ("import", "require", "module.require", "jest.requireActual", "vi.importActual")
_OWN_REQUIRE = re.compile(rb"\b(\w+)\s*=\s*(?:\w+\.)?createRequire\(")
_DECLARATION = re.compile(rb"\n(?:export|function|class|const|let|interface|type) ")
_IMPORTS = ("import_statement", "export_statement", "call_expression")
_TYPE_POSITIONS = {
    "type_annotation",
    "type_alias_declaration",
    "type_query",
    "type_arguments",
    "type_parameters",
    "type_predicate",
    "implements_clause",
    "interface_declaration",
    "ambient_declaration",
}
# The grammars stumble over these forms, and lose the imports that follow them.
_IMPORT_CALL = re.compile(rb"""(?<![.\w$])import\s*\(\s*["']([^"'\n]*)["']\s*(?:,\s*\{[^()]*\}\s*)?,?\s*\)""")
_ATTRIBUTES = re.compile(rb"""(?<=["'])[ \t]*(?:with|assert)[ \t]*\{[^{}]*\}""")
_MODIFIER = re.compile(
    rb"""
      (?<=\bexport\ )type(?=\s*\*)
    | \bexport(?=\s+import\s)
    | (?<=\bimport\ )(?:defer(?=\s*\*) | typeof\b | type(?=\s*[{*]))
    """,
    re.VERBOSE,
)


def end(code: bytes) -> int:
    if b"createRequire" in code:
        return len(code)
    last = max(code.rfind(keyword) for keyword in _KEYWORDS.split(b"|"))
    following = _DECLARATION.search(code, max(last, 0))
    return following.start() + 1 if following else len(code)


def read(source: Source) -> list[Import]:
    return [found._replace(relative=found.module.startswith(".")) for found in _imports(source)]


def _imports(source: Source) -> Iterator[Import]:
    tree = source.tree
    if tree.has_error or b"export import" in source.code:
        tree = source.parse(_simplified(source.code))
        yield from _simplified_calls(source, tree)
    own = _OWN_REQUIRE.findall(source.code) if b"createRequire" in source.code else []
    keywords = b"|".join([*(rb"\b%s\b" % name for name in own), _KEYWORDS])
    loaders = (*_LOADERS, *(name.decode() for name in own))
    for node in source.nodes_around(keywords, _IMPORTS, tree):
        found = _call(tree, node, loaders) if node.type == "call_expression" else _statement(source, node)
        if found:
            yield found
    yield from _globbed(source, tree)


def _globbed(source: Source, tree: "Node") -> Iterator[Import]:
    """Vite's `import.meta.glob` imports whichever files fit a pattern."""
    for call in _GLOB.finditer(source.code) if b"import.meta.glob" in source.code else ():
        word = tree.descendant_for_byte_range(*call.span(1))
        if word and word.type == "property_identifier" and not _ASSET.search(call[2].decode(errors="replace")):
            yield Import(COMPUTED, call.start(), call.end(), lazy=True)


def _simplified(code: bytes) -> bytes:
    """The code at the same offsets, with a plain name for each `import()`, and without the newest syntax."""
    code = _IMPORT_CALL.sub(lambda match: b"_" * len(match[0]), code)
    code = _ATTRIBUTES.sub(lambda match: b" " * len(match[0]), code)
    return _MODIFIER.sub(lambda match: b" " * len(match[0]), code)


def _simplified_calls(source: Source, tree: "Node") -> Iterator[Import]:
    for match in _IMPORT_CALL.finditer(source.code):
        node = tree.descendant_for_byte_range(match.start(), match.end())
        if node and node.type.endswith("identifier"):
            module = match[1].decode(errors="replace")
            yield Import(
                module, match.start(), match.end(), type_only=_is_in_a_type(node, ancestors(tree, node)), lazy=True
            )


def _call(tree: "Node", call: "Node", loaders: tuple[str, ...]) -> Import | None:
    loader = field_text(call, "function")
    arguments = call.child_by_field_name("arguments")
    if loader not in loaders or arguments is None:
        return None
    literal = next((argument for argument in arguments.named_children if argument.type != "comment"), None)
    if literal is None:
        return None
    around = ancestors(tree, call)
    lazy = loader == "import" or any(outer.type in FUNCTIONS for outer in around)
    has_substitution = any(part.type == "template_substitution" for part in literal.children)
    if literal.type not in ("string", "template_string") or has_substitution:
        return None if _ASSET.search(text_of(literal)) else Import(COMPUTED, call.start_byte, call.end_byte, lazy=lazy)
    module = text_of(literal)[1:-1]
    bindings = tuple(_declared_names(around[0], module))
    return Import(module, _start(call, literal), literal.end_byte, (), bindings, _is_in_a_type(call, around), lazy)


def _declared_names(declarator: "Node", module: str) -> Iterator[Binding]:
    """The names in `const a = require("m")` and `const { a, b: c } = require("m")`."""
    pattern = declarator.child_by_field_name("name")
    if declarator.type != "variable_declarator" or pattern is None:
        return
    if pattern.type == "identifier":
        yield Binding(text_of(pattern), module)
    for item in pattern.named_children:
        if item.type == "shorthand_property_identifier_pattern":
            yield Binding(text_of(item), module, text_of(item))
        elif item.type == "pair_pattern":
            yield Binding(field_text(item, "value"), module, field_text(item, "key"))


def _statement(source: Source, statement: "Node") -> Import | None:
    clause = next((child for child in statement.children if child.type == "import_require_clause"), statement)
    literal = clause.child_by_field_name("source")
    if literal is None:
        return None
    module = text_of(literal)[1:-1]
    specifiers = _specifiers(statement)
    head = source.code[statement.start_byte : literal.start_byte]
    is_marked = re.match(rb"\w+\s+type(?:of)?\b(?!\s*(?:,|=|from\s*$))", head) is not None
    are_all_marked = bool(specifiers) and all(map(_is_marked_as_type, specifiers))
    type_only = is_marked or are_all_marked or is_inside(statement, ("ambient_declaration",))
    bindings = tuple(_bindings(specifiers, module))
    return Import(module, _start(statement, literal), literal.end_byte, (), bindings, type_only)


def _start(statement: "Node", literal: "Node") -> int:
    """A waiver goes above the statement, so a finding belongs on its first line."""
    is_one_line = literal.start_point.row == statement.start_point.row
    return literal.start_byte if is_one_line else statement.start_byte


def _specifiers(statement: "Node") -> list["Node"]:
    """What a statement imports or re-exports: default names, namespaces and named specifiers."""
    clauses = [child for child in statement.children if child.type.endswith("_clause")]
    specifiers = []
    for part in (part for clause in clauses for part in clause.named_children):
        specifiers += part.named_children if part.type == "named_imports" else [part]
    return [item for item in specifiers if item.type not in ("comment", "string")]


def _bindings(specifiers: list["Node"], module: str) -> Iterator[Binding]:
    for item in specifiers:
        if item.type == "import_specifier":
            name = field_text(item, "name")
            yield Binding(field_text(item, "alias") or name, module, "" if name == "default" else name)
        elif item.type in ("identifier", "namespace_import") and text_of(item):
            yield Binding(text_of(item).split()[-1], module)


def _is_marked_as_type(specifier: "Node") -> bool:
    return any(text_of(child) == "type" for child in specifier.children if child.type in ("type", "ERROR"))


def _is_in_a_type(node: "Node", around: list["Node"]) -> bool:
    for inner, outer in pairwise([node, *around]):
        is_cast = outer.type in ("as_expression", "satisfies_expression") and inner != outer.children[0]
        if is_cast or outer.type in _TYPE_POSITIONS:
            return True
    return False
