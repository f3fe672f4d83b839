;; imports
(use_declaration argument: (_) @tree)
(extern_crate_declaration name: (identifier) @tree alias: (identifier)? @alias)

;; qualified names
[(scoped_identifier) (scoped_type_identifier)] @name

;; calls
(call_expression function: [(identifier) (scoped_identifier) (generic_function) (field_expression)] @callee)
(macro_invocation macro: (_) @callee)

;; definitions
(function_item name: (identifier) @name)
(mod_item name: (identifier) @name)
