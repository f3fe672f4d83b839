"""The channel on Windows: a named pipe that only the user may open.

Anyone can list the pipes, and make one under a name that has fallen free. So the channel's file, in the user's own
folder, holds a secret beside the pipe's name, and a caller sends nothing until the listener has said that secret.
"""

import _winapi  # It is built in, and so costs a hook nothing to import.
import os
import sys
import time

from mneme import limits

assert sys.platform == "win32"

_ANONYMOUSLY = 0x00100000  # SECURITY_SQOS_PRESENT: the other side cannot act as this user.
_BUFFER_BYTES = 64 * 1024
_BUSY_MILLISECONDS = 20
_CLOSED_BY_THE_CALLER = _winapi.ERROR_NO_DATA


def private_path(name: str) -> str | None:
    """None if there is no private place for a channel."""
    for base in (os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("LOCALAPPDATA", "")):
        if os.path.isabs(base) and os.path.isdir(base):
            return f"{base}/mneme-servers/{name}"
    return None


class Connection:
    def __init__(self, handle: int) -> None:
        self._handle = handle

    def send(self, message: bytes, ends: float) -> None:
        writing, _ = _winapi.WriteFile(self._handle, message, overlapped=True)
        _finish(writing, ends)

    def receive(self, ends: float) -> bytes:
        """If the other side has gone, this is empty."""
        chunks = []
        status = _winapi.ERROR_MORE_DATA
        try:
            while status == _winapi.ERROR_MORE_DATA:
                reading, _ = _winapi.ReadFile(self._handle, _BUFFER_BYTES, overlapped=True)
                status = _finish(reading, ends)
                chunks.append(reading.getbuffer() or b"")
        except BrokenPipeError:
            return b""
        return b"".join(chunks)

    def close(self) -> None:
        if self._handle:
            _winapi.CloseHandle(self._handle)


def _finish(operation: "_winapi.Overlapped", ends: float) -> int:
    """Wait for a read or a write, and give its status."""
    if not _has_finished(operation, ends - time.monotonic()):
        operation.cancel()
        raise TimeoutError
    return operation.GetOverlappedResult(True)[1]


def _has_finished(operation: "_winapi.Overlapped", seconds: float) -> bool:
    return _winapi.WaitForSingleObject(operation.event, max(0, int(seconds * 1000))) != _winapi.WAIT_TIMEOUT


class _Call(Connection):
    """The caller's end. A pipe has no queue, so the caller may have to wait its turn before it sends."""

    def __init__(self, path: str, pipe: str, secret: bytes) -> None:
        super().__init__(_open(pipe))
        self._path, self._pipe, self._secret = path, pipe, secret

    def send(self, message: bytes, ends: float) -> None:
        while not self._handle:
            if time.monotonic() > ends:
                raise TimeoutError
            time.sleep(_BUSY_MILLISECONDS / 1000)
            self._handle = _open(self._pipe)
        _winapi.SetNamedPipeHandleState(self._handle, _winapi.PIPE_READMODE_MESSAGE, None, None)
        greeting = self.receive(ends)
        if greeting != self._secret:
            os.unlink(self._path)
            raise ConnectionError("the pipe's listener has gone")
        super().send(message, ends)


def _open(pipe: str) -> int:
    """A handle, or 0 if the pipe is busy."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _ANONYMOUSLY
    try:
        return _winapi.CreateFile(pipe, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL)
    except OSError as error:
        if error.winerror == _winapi.ERROR_PIPE_BUSY:
            return 0
        raise


def connect(path: str) -> Connection | None:
    """None if nothing listens there."""
    try:
        with open(path, "rb") as file:
            pipe, _, secret = file.read().partition(b" ")
        return _Call(path, pipe.decode("ascii"), secret) if secret else None
    except FileNotFoundError:
        return None


class Listener:
    def __init__(self, path: str) -> None:
        import secrets

        from mneme.workspace.saving import save_private

        self._pipe = rf"\\.\pipe\mneme-{secrets.token_hex(16)}"
        self._secret = secrets.token_hex(16).encode("ascii")
        self._await_a_caller()
        save_private(path, self._pipe.encode("ascii") + b" " + self._secret)

    def _await_a_caller(self) -> None:
        """Each caller gets an instance of the pipe to itself."""
        self._handle = _new_instance(self._pipe)
        try:
            self._arrival: _winapi.Overlapped | None = _winapi.ConnectNamedPipe(self._handle, overlapped=True)
        except OSError as error:
            if error.winerror != _CLOSED_BY_THE_CALLER:
                raise
            self._arrival = None

    def accept(self, seconds: float) -> Connection | None:
        if self._arrival and not _has_finished(self._arrival, seconds):
            return None
        connection = Connection(self._handle)
        self._await_a_caller()
        try:  # noqa: SIM105 (a hook would pay for importing contextlib)
            connection.send(self._secret, time.monotonic() + limits.HOOK_SECONDS)
        except OSError:
            pass  # The caller has gone, so its request reads as empty.
        return connection


def _new_instance(pipe: str) -> int:
    import ntsecuritycon
    import win32api
    import win32pipe
    import win32security

    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    allowed = win32security.ACL()
    allowed.AddAccessAllowedAce(win32security.ACL_REVISION, ntsecuritycon.FILE_ALL_ACCESS, user)
    security = win32security.SECURITY_ATTRIBUTES()
    security.bInheritHandle = False
    security.SetSecurityDescriptorDacl(True, allowed, False)

    access = win32pipe.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
    mode = win32pipe.PIPE_TYPE_MESSAGE | win32pipe.PIPE_READMODE_MESSAGE | win32pipe.PIPE_REJECT_REMOTE_CLIENTS
    instances = win32pipe.PIPE_UNLIMITED_INSTANCES
    handle = win32pipe.CreateNamedPipe(pipe, access, mode, instances, _BUFFER_BYTES, _BUFFER_BYTES, 0, security)
    return int(handle.Detach())
