"""Rules about a file's syntax."""
