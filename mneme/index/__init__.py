"""Each file's imports, cached by content, and the import graph of a tree."""
