"""JavaScript and TypeScript."""

import re

from mneme.languages.reader import CallSyntax, Reader
from mneme.languages.readers.javascript import aliases, imports, resolution

_LOADED = re.compile(r"""(?:await)?(?:require|import)\(['"`]([^'"`]+)['"`]\)""")


def _loaded(written: str) -> tuple[str, str] | None:
    match = _LOADED.match(written)
    return (match[1], written[match.end() :]) if match else None


_CALLS = CallSyntax(
    calls="""
        (call_expression function: [(identifier) (member_expression)] @callee)
        (new_expression constructor: [(identifier) (member_expression)] @callee)
    """,
    definitions="""
        (function_declaration name: (identifier) @name)
        (variable_declarator name: (identifier) @name value: (_) @value)
        (variable_declarator
          name: (object_pattern (shorthand_property_identifier_pattern) @name @member) value: (_) @value)
        (variable_declarator
          name: (object_pattern (pair_pattern key: (_) @member value: (identifier) @name)) value: (_) @value)
        (arrow_function parameter: (identifier) @name)
        (formal_parameters (_) @parameter)
        (shorthand_property_identifier_pattern) @name
        (pair_pattern value: (identifier) @name)
        (array_pattern (identifier) @name)
        (for_in_statement left: (identifier) @name)
        (catch_clause parameter: (identifier) @name)
        (variable_declarator name: (identifier) @name !value)
    """,
    scopes=imports.FUNCTIONS | {"statement_block"},
    implicit=(("globalThis",), ("window",), ("global",)),
    has_aliases=True,
    loaded=_loaded,
)

READER = Reader(
    separator="/",
    read=imports.read,
    resolve=resolution.resolve,
    names_of=resolution.names_of,
    import_start=imports.START,
    imports_end=imports.end,
    calls=_CALLS,
    spellings=resolution.spellings,
    aliased=aliases.aliased,
)
