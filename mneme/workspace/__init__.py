"""The project on disk: its root, globs, files, git, and snapshots of the tree."""
