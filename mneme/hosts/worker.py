"""What `mneme worker` starts. Hermes's is the one plugin that keeps a process of its own."""

from mneme.hosts.hermes.worker import serve

__all__ = ["serve"]
