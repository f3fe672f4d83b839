"""The linters of Python."""
