"""Telling new hits from old debt. Each hit of the earlier version can excuse one hit of the later, and no more."""
