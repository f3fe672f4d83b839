"""Java: imports of a class, of a static member or of everything in either, and names written out in full."""

from collections.abc import Iterator

from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Reader
from mneme.languages.readers import jvm, mentions
from mneme.languages.source import Source, text_of

_IMPORTS = "(import_declaration [(identifier) (scoped_identifier)] @module (asterisk)? @wildcard)"
_QUALIFIED_NAMES = """
    [(scoped_type_identifier) (field_access)] @name
    (marker_annotation name: (scoped_identifier) @name)
    (annotation name: (scoped_identifier) @name)
"""
_USED_NAMES = """
    (type_identifier) @name
    (marker_annotation name: (identifier) @name)
    (annotation name: (identifier) @name)
    (method_invocation object: (identifier) @name)
    (field_access object: (identifier) @name)
    (method_reference . (identifier) @name)
"""
_OWN_TYPES = """
    (class_declaration name: (identifier) @name)
    (interface_declaration name: (identifier) @name)
    (enum_declaration name: (identifier) @name)
    (record_declaration name: (identifier) @name)
    (annotation_type_declaration name: (identifier) @name)
    (type_parameter (type_identifier) @name)
"""
_VARIABLES = "(variable_declarator name: (identifier) @name) (formal_parameter name: (identifier) @name)"


def _read(source: Source) -> list[Import]:
    statements = list(_statements(source))
    used = source.nodes(_USED_NAMES)
    own_types = set(map(text_of, source.nodes(_OWN_TYPES)))
    statements = mentions.with_uses(statements, set(map(text_of, used)) - own_types)
    variables = {"this", "super", *map(text_of, source.nodes(_VARIABLES))}
    unqualified = [node for node in used if not source.code.endswith(b".", 0, node.start_byte)]
    known = own_types | variables | mentions.bound_by(statements)
    bare = mentions.bare_names(unqualified, known, jvm.PACKAGES.namespace_of(source))
    return statements + mentions.package_mentions(source.nodes(_QUALIFIED_NAMES), variables) + bare


def _statements(source: Source) -> Iterator[Import]:
    for captures in source.captures(_IMPORTS):
        node = captures["module"][0]
        if node.has_error:  # As in `import module java.sql`, which the grammar lacks. The file is then unevaluated.
            continue
        name = mentions.compact(node)
        if "wildcard" in captures:
            yield Import(name, node.start_byte, node.end_byte, bindings=(Binding(WILDCARD, name),))
        else:
            module, _, member = name.rpartition(".")
            yield Import(module, node.start_byte, node.end_byte, (member,), (Binding(member, module, member),))


READER = Reader(
    separator=".",
    read=_read,
    resolve=jvm.PACKAGES.resolve,
    names_of=jvm.PACKAGES.names_of,
    shadows=jvm.PACKAGES.shadows,
    imports_classes=True,
    import_start=rb"^[ \t]*import(?=[ \t]+\w)",
    calls=CallSyntax(
        calls="""
            (method_invocation object: (_)? @receiver name: (identifier) @callee)
            (object_creation_expression type: (_) @callee)
            (method_reference . (_) @receiver (identifier) @callee .)
            (method_reference . (_) @callee "new")
        """,
        definitions="(method_declaration name: (identifier) @name) (class_declaration name: (identifier) @name)",
        scopes=frozenset({"method_declaration"}),
        implicit=(("java", "lang"),),
    ),
)
