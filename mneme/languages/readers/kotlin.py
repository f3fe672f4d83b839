"""Kotlin: imports, with aliases and wildcards, and names written out in full."""

from collections.abc import Iterator

from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Reader, Spelt
from mneme.languages.readers import jvm, mentions, typed_calls
from mneme.languages.source import Source, text_of

_QUALIFIED_NAMES = "[(user_type) (navigation_expression)] @name"
_FIRST_WORDS = """
    (user_type . (identifier) @name)
    (call_expression . (identifier) @name)
    (navigation_expression . (identifier) @name)
"""
_OWN_TYPES = """
    (object_declaration (identifier) @name)
    (enum_entry (identifier) @name)
    (type_parameter (identifier) @name)
"""
_OWN_NAMES = """
    (variable_declaration (identifier) @name)
    (parameter (identifier) @name)
    (class_parameter (identifier) @name)
    (function_declaration name: (identifier) @name)
    (class_declaration name: (identifier) @name)
"""


def _read(source: Source) -> list[Import]:
    statements = list(_statements(source))
    own_names = {"this", "super", "it", *map(text_of, source.nodes(_OWN_NAMES))}
    if mentions.has_wildcard(statements):
        body = max(found.end for found in statements)
        used = {text_of(node) for node in source.nodes("(identifier) @name") if node.start_byte > body}
        statements = mentions.with_uses(statements, used - own_names)
    known = own_names.union(map(text_of, source.nodes(_OWN_TYPES)), mentions.bound_by(statements))
    bare = mentions.bare_names(source.nodes(_FIRST_WORDS), known, jvm.PACKAGES.namespace_of(source))
    return statements + mentions.package_mentions(source.nodes(_QUALIFIED_NAMES), own_names) + bare


def _statements(source: Source) -> Iterator[Import]:
    for statement in source.nodes("(import) @import"):
        parts = [child for child in statement.named_children if child.type.endswith("identifier")]
        if not parts:
            continue
        name = mentions.compact(parts[0]).replace("`", "")
        start, end = parts[0].start_byte, parts[0].end_byte
        if any(child.type == WILDCARD for child in statement.children):
            yield Import(name, start, end, bindings=(Binding(WILDCARD, name),))
        else:
            module, _, member = name.rpartition(".")
            local = text_of(parts[1]) if parts[1:] else member
            yield Import(module, start, end, (member,), (Binding(local, module, member),))


def _typed_calls(source: Source) -> Iterator[Spelt]:
    for word in typed_calls.called_words(source, ("identifier",)):
        outer = word.parent
        if outer and outer.type != "user_type":
            is_a_member = outer.type == "navigation_expression" and outer.end_byte == word.end_byte
            callee = outer if is_a_member else word
            yield Spelt(text_of(callee), callee, callee)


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
            (call_expression . [(identifier) (navigation_expression)] @callee)
            (navigation_expression "::") @callee
        """,
        definitions=_OWN_NAMES,
        scopes=frozenset({"class_declaration", "object_declaration", "function_declaration", "lambda_literal"}),
        implicit=(("java", "lang"), ("kotlin", "io"), ("kotlin", "collections"), ("kotlin",)),
        more_calls=_typed_calls,
    ),
)
