"""C#: `using` directives of every form, and names written out in full."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Reader, Target
from mneme.languages.readers import global_usings, mentions
from mneme.languages.readers.namespaces import Namespaces
from mneme.languages.source import Source, field_text, parents, text_of
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

NAMESPACES = Namespaces(
    suffixes=(".cs",),
    separator=".",
    namespace=r"^[ \t]*namespace[ \t]+([\w.]+)",
    declaration=(
        r"(?:^|\A[ \t]*[;{])([ \t]*+)(?:\[[^\]\n]*\][ \t]*+|[a-z]++[ \t]++)*?"
        r"(?:record[ \t]+(?:class|struct)|class|interface|enum|struct|record|delegate[ \t]+\S+)[ \t]+(\w+)"
    ),
    standard=("System", "Microsoft/CSharp", "Microsoft/Win32"),
    package_start=r"Microsoft",
    sees_parents=True,
    borrowed=("Microsoft",),
)
_QUALIFIED_NAMES = "[(qualified_name) (member_access_expression)] @name"
_OWN_MEMBERS = """
    (variable_declarator name: (identifier) @name)
    (parameter name: (identifier) @name)
    (property_declaration name: (identifier) @name)
    (method_declaration name: (identifier) @name)
    (local_function_statement name: (identifier) @name)
"""
_OWN_TYPES = """
    (class_declaration name: (identifier) @name)
    (record_declaration name: (identifier) @name)
    (struct_declaration name: (identifier) @name)
    (interface_declaration name: (identifier) @name)
    (enum_declaration name: (identifier) @name)
"""
_OWN_NAMES = _OWN_MEMBERS + _OWN_TYPES
_NOT_TYPES = f"""
    {_OWN_MEMBERS}
    (qualified_name name: (identifier) @name)
    (member_access_expression name: (identifier) @name)
    (enum_member_declaration name: (identifier) @name)
"""
_TYPE = "[(identifier) @name (generic_name (identifier) @name)]"
_TYPES = f"""
    (_ type: {_TYPE})
    (_ returns: {_TYPE})
    (type_argument_list {_TYPE})
    (base_list {_TYPE})
    (as_expression right: {_TYPE})
"""
_RECEIVERS = "(member_access_expression expression: (identifier) @name)"
# Properties of the frameworks' base classes, which a project's own types are often called as.
_INHERITED_NAMES = "Clients Context Database Groups Items Logger Model Options Page Request Response Session Url User"
_INHERITED = frozenset(_INHERITED_NAMES.split())
_FILE_NAMESPACE = "file_scoped_namespace_declaration"
# What the SDK imports into every file, the longest first.
_IMPLICIT = ("Collections.Generic", "Net.Http", "Threading.Tasks", "Threading", "IO", "Linq")


def _read(source: Source) -> list[Import]:
    outer = next((node for node in source.tree.children if node.type == _FILE_NAMESPACE), None)
    directives = [found for node in source.nodes("(using_directive) @using") for found in _directive(node, outer)]
    bound = mentions.bound_by(directives)
    written_out = mentions.first_of_each(_mentions(source, outer, bound))
    return [*mentions.with_uses(directives, _used_names(source)), *written_out, *_bare_names(source, bound)]


def _bare_names(source: Source, aliases: set[str]) -> list[Import]:
    """Only a word in a type's place counts. Elsewhere it may be a member that the class inherits."""
    members = set(map(text_of, source.nodes(_OWN_MEMBERS)))
    if source.nodes("(base_list) @bases"):
        members |= _INHERITED
    receivers = [node for node in source.nodes(_RECEIVERS) if text_of(node) not in members]
    known = aliases.union(map(text_of, source.nodes(f"{_OWN_TYPES} (type_parameter name: (_) @name)")))
    within = NAMESPACES.namespace_of(source)
    attributes = mentions.bare_names(source.nodes("(attribute name: (identifier) @name)"), known, within)
    in_full = [found._replace(module=found.module.removesuffix("Attribute") + "Attribute") for found in attributes]
    return mentions.bare_names([*source.nodes(_TYPES), *receivers], known, within) + in_full


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    if not found.bare:
        return NAMESPACES.resolve(tree, path, found)
    bindings = [binding for _, using in global_usings.of_file(tree, path) for binding in using.bindings]
    if alias := next((binding for binding in bindings if binding.local == found.module), None):
        return NAMESPACES.resolve(tree, path, found._replace(module=alias.module, bare=False, within=""))
    return NAMESPACES.in_sight(tree, path, found, [binding.module for binding in bindings if binding.local == WILDCARD])


def _aliased(source: Source) -> set[str]:
    return {using.module.partition(".")[0] for _, using in global_usings.of_file(source.project, source.path)}


def _used_names(source: Source) -> set[str]:
    """The words that may be types from another file: not members, not namespaces, and not the file's own types."""
    attributes = {text_of(node) for node in source.nodes("(attribute name: (identifier) @name)")}
    not_types = {node.start_byte for node in source.nodes(_NOT_TYPES)}
    words = {text_of(node) for node in source.nodes("(identifier) @name") if node.start_byte not in not_types}
    used = words | attributes | {name + "Attribute" for name in attributes}
    own_types = set(map(text_of, source.nodes(_OWN_TYPES)))
    return {name for name in used - own_types if name[:1].isupper()}


def _name(node: "Node") -> str:
    return re.split(r"[<(\[?]", mentions.compact(node).removeprefix("global::"), maxsplit=1)[0]


def _namespace_around(node: "Node", outer: "Node | None") -> str:
    blocks = [field_text(above, "name") for above in parents(node) if above.type == "namespace_declaration"]
    if outer and outer.start_byte < node.start_byte:
        blocks.append(field_text(outer, "name"))
    return ".".join(reversed(blocks))


def _directive(node: "Node", outer: "Node | None") -> Iterator[Import]:
    parts = [child for child in node.named_children if child.type != "comment"]
    if parts and (module := _name(parts[-1])):
        binding = Binding(field_text(node, "name") or WILDCARD, module)
        within = _namespace_around(node, outer)
        yield Import(module, parts[-1].start_byte, parts[-1].end_byte, bindings=(binding,), within=within)


def _mentions(source: Source, outer: "Node | None", aliases: set[str]) -> Iterator[Import]:
    own_names = aliases | set(map(text_of, source.nodes(_OWN_NAMES)))
    for node in mentions.outermost(source.nodes(_QUALIFIED_NAMES)):
        name = _name(node)
        first = name.partition(".")[0]
        if "." not in name or not first[:1].isupper() or first in own_names or node.parent is None:
            continue
        is_declared_here = node.parent.type in ("namespace_declaration", _FILE_NAMESPACE, "using_directive")
        if not is_declared_here:
            within = _namespace_around(node, outer)
            yield Import(name, node.start_byte, node.end_byte, mention=True, within=within)


READER = Reader(
    separator=".",
    read=_read,
    resolve=_resolve,
    names_of=NAMESPACES.names_of,
    aliased=_aliased,
    ambient=global_usings.of_file,
    shadows=NAMESPACES.shadows,
    import_start=rb"^[ \t]*(?:global[ \t]+)?using(?=[ \t]+(?:static[ \t]+)?[\w.:]+[ \t]*[;=])",
    calls=CallSyntax(
        # Reading a property, such as DateTime.Now, is a call too.
        calls="""
            (invocation_expression function: [(identifier) (generic_name)] @callee)
            (member_access_expression) @callee
            (object_creation_expression type: (_) @callee)
            (variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression)))
            (conditional_access_expression condition: (_) @receiver [
              (member_binding_expression name: (_) @callee)
              (invocation_expression function: (member_binding_expression name: (_) @callee))])
        """,
        definitions=_OWN_NAMES,
        references=_QUALIFIED_NAMES,
        never_run="""
            (invocation_expression
              function: (identifier) @operator
              arguments: (argument_list (argument (member_access_expression) @name))
              (#eq? @operator "nameof"))
        """,
        scopes=frozenset({"class_declaration", "method_declaration", "local_function_statement", "lambda_expression"}),
        implicit=(*(("System", *name.split(".")) for name in _IMPLICIT), ("System",)),
    ),
)
