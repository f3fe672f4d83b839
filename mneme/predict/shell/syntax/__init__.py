"""Parsing bash. `scanner.parse` is the way in."""
