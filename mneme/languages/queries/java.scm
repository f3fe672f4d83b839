;; imports
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk)? @wildcard)

;; qualified names
[(scoped_type_identifier) (field_access)] @name

;; calls
(method_invocation object: (_)? @receiver name: (identifier) @callee)
(object_creation_expression type: (_) @callee)

;; definitions
(method_declaration name: (identifier) @name)
(class_declaration name: (identifier) @name)

;; type names
(_ type: (type_identifier) @name)
