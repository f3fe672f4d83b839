"""golangci-lint, and the two of its linters that ban things."""
