; Added to javascript.scm.

;; imports
(import_statement (import_require_clause source: (string) @module)) @import
