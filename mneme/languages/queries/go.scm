;; imports
(import_spec name: (_)? @alias path: (_) @module)

;; calls
(call_expression function: [(identifier) (selector_expression)] @callee)

;; definitions
(function_declaration name: (identifier) @name)
(parameter_declaration name: (identifier) @name)
(short_var_declaration left: (expression_list (identifier) @name))
(var_spec name: (identifier) @name)
