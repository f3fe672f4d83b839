"""What source text says: imports, calls, comments, manifests and shell commands."""
