;; imports
(import_statement source: (string) @module) @import
(export_statement source: (string) @module) @import
(call_expression function: [(import) (identifier)] @loader
  arguments: (arguments [(string) (template_string)] @module)) @import

;; calls
(call_expression function: [(identifier) (member_expression)] @callee)
(new_expression constructor: [(identifier) (member_expression)] @callee)

;; definitions
(function_declaration name: (identifier) @name)
(variable_declarator name: (identifier) @name value: (_) @value)
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name @member) value: (_) @value)
(variable_declarator name: (object_pattern (pair_pattern key: (_) @member value: (identifier) @name)) value: (_) @value)
(arrow_function parameter: (identifier) @name)
(formal_parameters (_) @parameter)
(shorthand_property_identifier_pattern) @name
(pair_pattern value: (identifier) @name)
(array_pattern (identifier) @name)
(for_in_statement left: (identifier) @name)
(catch_clause parameter: (identifier) @name)
(variable_declarator name: (identifier) @name !value)
