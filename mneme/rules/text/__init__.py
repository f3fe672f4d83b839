"""Rules about a file's plain text."""
