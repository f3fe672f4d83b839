"""A way between two processes that only their user can take. Each connection carries one request and one reply.

A channel is known by the path of a file. A moment, such as `ends`, is a reading of `time.monotonic`.
"""

import sys

if sys.platform == "win32":
    from mneme.workspace.platforms.channel.named_pipes import Connection, Listener, connect, private_path
else:
    from mneme.workspace.platforms.channel.unix_sockets import Connection, Listener, connect, private_path

__all__ = ["Connection", "Listener", "connect", "private_path"]
