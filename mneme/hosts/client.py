"""What `mneme-gate-hook` starts. The scripts that `install` has left on users' machines name this module."""

from mneme.hosts.runtime.client import main

__all__ = ["main"]
