"""What each ecosystem calls a package: its manifests and its install commands."""
