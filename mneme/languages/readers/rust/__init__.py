"""Rust."""

from mneme.languages.reader import CallSyntax, Reader
from mneme.languages.readers.rust import imports, macros, resolution

READER = Reader(
    separator="::",
    read=imports.read,
    resolve=resolution.resolve,
    names_of=resolution.names_of,
    import_start=rb"^[ \t]*(?:pub(?:\([^()\n]*\))?[ \t]+)?(?:use|extern[ \t]+crate)(?=[ \t]+[\w:])",
    calls=CallSyntax(
        calls="""
            (call_expression
              function: [(identifier) (scoped_identifier) (generic_function) (field_expression)] @callee)
            (macro_invocation macro: (_) @callee)
        """,
        definitions="(function_item name: (identifier) @name) (mod_item name: (identifier) @name)",
        references=imports.PATHS,
        scopes=frozenset({"function_item", "impl_item", "trait_item"}),
        closed_scopes=frozenset({"impl_item", "trait_item"}),
        macro_mark="!",
        unparsed=frozenset({"macro_rule"}),
        more_calls=imports.calls_in_macros,
        more_references=imports.paths_in_macros,
    ),
    spellings=resolution.spellings,
    aliased=resolution.aliased,
    rereadings=macros.rereadings,
)
