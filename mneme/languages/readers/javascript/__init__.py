"""JavaScript and TypeScript."""

from mneme.languages.reader import CallSyntax, Reader
from mneme.languages.readers.javascript import aliases, calls, frameworks, imports, resolution

_CALLS = CallSyntax(
    calls="""
        (call_expression function: (_) @callee)
        (new_expression constructor: [(identifier) (member_expression) (parenthesized_expression)] @callee)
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
    more_calls=calls.more_calls,
    spell=calls.spell,
    loaded=calls.loaded,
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
    auto_imported=frameworks.auto_imported,
    rereadings=calls.rereadings,
)
