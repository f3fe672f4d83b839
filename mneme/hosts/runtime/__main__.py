"""Given an address, this serves hooks there. With no argument it answers one request from standard input."""

import os
import sys

from mneme.hosts.runtime import claims


def main() -> None:
    if not sys.argv[1:]:
        from mneme.hosts.runtime.server import answer_once

        answer_once()
    elif claim := claims.take(sys.argv[1]):
        # The engine is slow to import, so hooks can connect first, and a server that is not needed ends early.
        from mneme.hosts.runtime.server import Server, idle_seconds

        Server(claim).serve(idle_seconds())
    os._exit(0)  # A thread that is still building vectors must not hold the exit up.


if __name__ == "__main__":
    main()
