"""Working out what a script of sed does to a text."""
