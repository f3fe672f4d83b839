"""PHP: `use` declarations, qualified names, and `require` or `include` of a literal path."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages import folders
from mneme.languages.reader import COMPUTED, Binding, CallSyntax, Import, Origin, Reader, Spelt, Target
from mneme.languages.readers import mentions
from mneme.languages.readers.namespaces import Namespaces
from mneme.languages.source import Source, field_text, is_inside, text_of
from mneme.workspace.tree import Tree, is_outside

if TYPE_CHECKING:
    from tree_sitter import Node

_SEPARATOR = "\\"
_MODIFIERS = r"(?:(?:final|abstract|readonly)[ \t]+)*"
_NAMESPACES = Namespaces(
    suffixes=(".php",),
    separator=_SEPARATOR,
    namespace=r"^[ \t]*(?:<\?php[ \t]+)?namespace[ \t]+([\w\\]+)",
    declaration=rf"(?:^|\A;)([ \t]*+){_MODIFIERS}(?:class|interface|trait|enum|function)[ \t]+(\w+)",
    package_start=r".+",
    standard=("Random", "Dom", "FFI"),
)
_FUNCTIONS = frozenset({"function_definition", "method_declaration", "anonymous_function", "arrow_function"})
_CLASSES = """
    (named_type (name) @name)
    (base_clause (name) @name)
    (class_interface_clause (name) @name)
    (use_declaration (name) @name)
    (object_creation_expression (name) @name)
    (scoped_call_expression scope: (name) @name)
    (class_constant_access_expression . (name) @name)
"""
_INCLUDES = "[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @include"
_INCLUDED_PATH = re.compile(r"""\w+\s*\(?\s*((?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?["']([^"'$]+)["']\s*\)?""")


def _read(source: Source) -> list[Import]:
    declarations = [found for node in source.nodes("(namespace_use_declaration) @use") for found in _declaration(node)]
    bare = mentions.bare_names(
        source.nodes(_CLASSES), mentions.bound_by(declarations), _NAMESPACES.namespace_of(source)
    )
    return [*declarations, *mentions.first_of_each(_mentions(source, declarations)), *bare, *_includes(source)]


def _declaration(node: "Node") -> Iterator[Import]:
    group = node.child_by_field_name("body")
    prefix = next((text_of(child) for child in node.named_children if child.type == "namespace_name"), "")
    for clause in (group or node).named_children:
        if clause.type == "namespace_use_clause":
            name = _SEPARATOR.join([prefix, mentions.compact(clause.named_children[0])]).strip(_SEPARATOR)
            module, _, member = name.rpartition(_SEPARATOR)
            binding = Binding(field_text(clause, "alias") or member, module, member)
            yield Import(module, clause.start_byte, clause.end_byte, (member,), (binding,))


def _mentions(source: Source, declarations: list[Import]) -> Iterator[Import]:
    """A name that does not start with a backslash is below an import, or else below the file's namespace."""
    imported = {local: (module, member) for found in declarations for local, module, member in found.bindings}
    namespaces = source.nodes("(namespace_definition) @namespace")
    starts = [node.start_byte for node in namespaces]
    for node in source.nodes("(qualified_name) @name"):
        if node.parent and node.parent.type == "namespace_use_clause":
            continue
        first, *rest = mentions.compact(node).split(_SEPARATOR)
        earlier = bisect_right(starts, node.start_byte)
        own = field_text(namespaces[earlier - 1], "name") if earlier else ""
        head = imported.get(first, (own, first)) if first else ()
        yield Import(_SEPARATOR.join(filter(None, [*head, *rest])), node.start_byte, node.end_byte, mention=True)


def _includes(source: Source) -> Iterator[Import]:
    for node in source.nodes(_INCLUDES):
        match = _INCLUDED_PATH.fullmatch(text_of(node))
        lazy = is_inside(node, _FUNCTIONS)
        if "vendor/" in text_of(node):
            continue
        if match:
            path = match[2].lstrip("/") if match[1] else match[2]
            yield Import(f"./{path}", node.start_byte, node.end_byte, lazy=lazy, relative=True)
        else:
            yield Import(COMPUTED, node.start_byte, node.end_byte, lazy=lazy)


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    if found.relative:
        return [_included(tree, path, found.module)]
    segments = list(filter(None, [*found.module.split(_SEPARATOR), *found.members]))
    if len(segments) == 1 and not found.bare:  # The language's own classes and functions have no namespace.
        return [Target(Origin.STANDARD, segments[0], ((segments[0],),))]
    return _NAMESPACES.resolve(tree, path, found)


def _included(tree: Tree, path: str, written: str) -> Target:
    beside = folders.join(folders.parent(path), written)
    for file in (beside, folders.join("", written)):
        if not is_outside(file) and tree.is_file(file):
            return Target.of_file(file, _NAMESPACES.names_of(tree, file), file)
    return Target(Origin.UNRESOLVED, beside, (), "" if is_outside(beside) else beside)


def _constructs(source: Source) -> Iterator[Spelt]:
    """`exit` and `echo` are statements to the grammar, and functions to everyone else."""
    for node in source.nodes("[(exit_statement) (echo_statement) (print_intrinsic)] @construct"):
        word = node.children[0]
        yield Spelt(text_of(word), word, word)


READER = Reader(
    separator=_SEPARATOR,
    read=_read,
    resolve=_resolve,
    names_of=_NAMESPACES.names_of,
    imports_classes=True,
    import_start=rb"^use(?=[ \t]+[\w\\])",
    calls=CallSyntax(
        calls="""
            (function_call_expression function: [(name) (qualified_name)] @callee)
            (scoped_call_expression scope: (_) @receiver name: (name) @callee)
            (member_call_expression object: (_) @receiver name: (name) @callee)
            (nullsafe_member_call_expression object: (_) @receiver name: (name) @callee)
            (object_creation_expression [(name) (qualified_name)] @callee)
        """,
        definitions="(function_definition name: (name) @name)",
        ignores_case=True,
        more_calls=_constructs,
    ),
)
