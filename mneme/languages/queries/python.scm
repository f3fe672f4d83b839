;; imports
[(import_statement) (import_from_statement) (future_import_statement)] @import

;; dynamic imports
(call function: [(identifier) (attribute)] @callee arguments: (argument_list) @arguments)

;; calls
(call function: [(identifier) (attribute) (parenthesized_expression)] @callee)

;; definitions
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
