"""`mneme-gate-hook HOST INSTALL [EVENT]`: the process that a host starts for each event.

It hands the payload to the project's resident server, which it starts if need be, and prints the reply. Starting
Python is most of its time, so it imports next to nothing. Whatever goes wrong, it exits 0 and denies nothing.
"""

import marshal
import os
import sys
import time

from mneme import limits
from mneme.hosts.runtime import address
from mneme.workspace.platforms import channel

_SERVER = ("-m", "mneme.hosts.runtime")


class Unchecked(Exception):
    """The event got no answer. The text says why, for the user."""


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        print("usage: mneme-gate-hook HOST INSTALL [EVENT] < PAYLOAD\n\nAgents run this. See `mneme install --help`.")
        return
    try:
        reply = _answer(sys.argv[1:])
    except Exception as error:
        cause = str(error) if isinstance(error, Unchecked) else f"the hook failed ({type(error).__name__})"
        reply = _notice(sys.argv[1], f"mneme: a step went unchecked: {cause}. Run `mneme doctor`.")
    try:
        sys.stdout.buffer.write(reply)
        sys.stdout.flush()
    finally:
        os._exit(0)  # Tearing the interpreter down would only keep the host waiting.


def _notice(host: str, text: str) -> bytes:
    """A reply that only tells the user something. The text needs no escaping."""
    reply = f'{{"systemMessage": "{text}"}}\n'
    if host == "copilot" and "COPILOT_CLI" in os.environ:  # It shows only a progress line. VS Code takes none.
        reply = f'{{"type": "progress", "message": "{text}"}}\n{reply}'
    return reply.encode()


def deadline() -> float:
    try:
        seconds = float(os.environ["MNEME_TIMEOUT"])
    except (KeyError, ValueError):
        return limits.HOOK_SECONDS
    return min(seconds, limits.HOOK_LONGEST_SECONDS) if seconds > 0 else limits.HOOK_SECONDS


def _answer(arguments: list[str]) -> bytes:
    payload = sys.stdin.buffer.read(limits.HOOK_INPUT_BYTES + 1)
    if len(payload) > limits.HOOK_INPUT_BYTES:
        while sys.stdin.buffer.read(limits.MIB):
            pass  # A host may take a closed pipe for a failure, and deny the call.
        raise Unchecked(f"its payload is over {limits.HOOK_INPUT_BYTES // limits.MIB} MiB")
    folder, seconds = _working_folder(), deadline()
    ends = time.monotonic() + seconds
    request = marshal.dumps((address.build(), ends, arguments, dict(os.environ), folder, payload))
    try:
        return _from_server(request, folder, ends) or _from_own_process(request, ends)
    except TimeoutError:
        raise Unchecked(f"there was no answer within {seconds:g} s") from None


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:  # The agent has removed it.
        return "/"


def _from_server(request: bytes, folder: str, ends: float) -> bytes:
    """The server's reply, which is never empty, or nothing if it cannot be had."""
    path = address.of_server(folder)
    if path is None:
        return b""
    try:
        reply = _exchange(channel.connect(path) or _start_server(path, ends), request, ends)
        if reply == address.OUTDATED:
            reply = _exchange(_start_server(path, ends), request, ends)
    except TimeoutError:
        if not _is_still_there(path):
            address.vacate(path)  # The next event gets a new server.
        raise
    except OSError:
        return b""
    return reply if reply.endswith(b"\n") else b""


def _is_still_there(path: str) -> bool:
    """A server that is only slow keeps its address, so that what it has worked out serves the next event."""
    ends = time.monotonic() + limits.SERVER_GRACE_SECONDS
    try:
        connection = channel.connect(path)
        return connection is not None and _exchange(connection, address.STILL_THERE, ends) == address.STILL_THERE
    except OSError:
        return False


def _start_server(path: str, ends: float) -> channel.Connection:
    """Connect to a new server, or to the one that another hook has started meanwhile."""
    from mneme.workspace.platforms.processes import start_detached

    server = start_detached([*address.python(), *_SERVER, path])
    while True:
        has_ended = server.poll() is not None
        if connection := channel.connect(path):
            return connection
        if has_ended:
            raise ConnectionError("the server did not start")
        time.sleep(min(limits.SERVER_START_POLL_SECONDS, _seconds_until(ends)))


def _exchange(connection: channel.Connection, request: bytes, ends: float) -> bytes:
    try:
        connection.send(request, ends)
        return connection.receive(ends)
    finally:
        connection.close()


def _from_own_process(request: bytes, ends: float) -> bytes:
    """Answer with no server. A child does the work, so that a crash or a hang can still be reported."""
    import subprocess

    command = [*address.python(), *_SERVER]
    try:
        done = subprocess.run(command, input=request, capture_output=True, cwd="/", timeout=_seconds_until(ends))
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    if not done.stdout.endswith(b"\n"):
        raise Unchecked(f"the gate stopped with status {done.returncode}")
    return done.stdout


def _seconds_until(moment: float) -> float:
    seconds = moment - time.monotonic()
    if seconds <= 0:
        raise TimeoutError
    return seconds
