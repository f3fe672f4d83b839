"""Python."""

from mneme.languages.reader import CallSyntax, Reader
from mneme.languages.readers.python import imports, resolution, stars

_CALLS = CallSyntax(
    # The grammar takes `type(a).b = c` for the definition of a type.
    calls="""
        (call function: [(identifier) (attribute) (parenthesized_expression) (list_splat)] @callee)
        (call function: (subscript value: [(identifier) (attribute) (list_splat)] @callee))
        (type_alias_statement "type" @callee left: (type [(attribute) (subscript)]))
    """,
    definitions="""
        (function_definition name: (identifier) @name)
        (class_definition name: (identifier) @name)
        (assignment left: (identifier) @name right: (_) @value)
        (parameters [(identifier) @name (typed_parameter . (identifier) @name)
          (default_parameter name: (identifier) @name) (typed_default_parameter name: (identifier) @name)])
        (lambda_parameters (identifier) @name)
        (for_statement left: (identifier) @name)
        (as_pattern_target (identifier) @name)
        (pattern_list (identifier) @name)
        (tuple_pattern (identifier) @name)
        (for_in_clause left: (identifier) @name)
        (named_expression name: (identifier) @name)
    """,
    references="(attribute) @name",
    scopes=frozenset({"function_definition", "class_definition", "lambda"}),
    closed_scopes=frozenset({"class_definition"}),
    implicit=(("builtins",),),
    keeps_written=lambda _written: False,
    spell=stars.spelt,
)

READER = Reader(
    separator=".",
    read=imports.read,
    resolve=resolution.resolve,
    names_of=resolution.names_of,
    import_start=rb"^[ \t]*(?:import[ \t]+\w|from[ \t]+[\w.]+[ \t]+import\b)",
    imports_end=imports.end,
    calls=_CALLS,
    rereadings=stars.rereadings,
)
