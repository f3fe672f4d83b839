"""Finding ADRs, and reading what each says of itself."""
