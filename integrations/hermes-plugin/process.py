"""Finding, starting and talking to one worker process."""

import json
import logging
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from . import host, limits, platforms

PROTOCOL = 1
_HERE = os.path.dirname(os.path.realpath(__file__))
DOCTOR = "Run `mneme doctor` to mend it."
_GRACE_SECONDS = 1.5  # For the journal to catch up.
_LOG = logging.getLogger(__name__)


class Unavailable(Exception):
    """The worker gave no usable answer. The cause and the remedy are for the user."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy


class Late(Unavailable):
    def __init__(self) -> None:
        remedy = (
            "If this project is large, set MNEME_TIMEOUT to more seconds. `mneme doctor` says if the policy is slow."
        )
        super().__init__("the worker did not answer in time", remedy)


def nonsense() -> Unavailable:
    remedy = "A new one takes over with nothing lost. If it goes on, see Hermes's agent.log, and run `mneme doctor`."
    return Unavailable("the worker stopped, or answered nonsense", remedy)


def _not_installed(cause: str) -> Unavailable:
    if os.environ.get("MNEME_BIN"):
        return Unavailable(cause, "Correct MNEME_BIN or unset it, then run `mneme doctor`.")
    return Unavailable(cause, "Install mneme-gate, then run `mneme install hermes` and `mneme doctor`.")


def command() -> list[str]:
    """How to start mneme. Nothing is taken from the project, which the agent can write to."""
    if chosen := os.environ.get("MNEME_BIN"):
        return [os.path.abspath(os.path.expanduser(chosen)) if os.path.dirname(chosen) else _on_path(chosen)]
    package = PathFinder.find_spec("mneme", _trusted(sys.path))
    # The peer's package has the same name, but no worker.
    if package and package.origin and os.path.exists(os.path.dirname(package.origin) + "/hosts/worker.py"):
        return [sys.executable, "-P", "-m", "mneme"]
    with suppress(OSError), open(os.path.join(host.home(), "mneme-python"), encoding="utf-8") as record:
        if os.access(python := record.read().strip(), os.X_OK):
            return [python, "-P", "-m", "mneme"]
    return [_on_path("mneme")]


def _trusted(folders: list[str]) -> list[str]:
    """Those that are outside the governed project, or are part of Hermes's own environment."""

    def is_in(top: str | None, folder: str) -> bool:
        return top is not None and Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(top))

    root = host.governed_root(host.place("")["cwd"])
    return [f for f in folders if os.path.isabs(f) and (is_in(sys.prefix, f) or not is_in(root, f))]


def _on_path(name: str) -> str:
    """`shutil.which` would not do, since on Windows it looks in the working folder first."""
    for folder in _trusted(os.get_exec_path()):
        program = os.path.join(folder, name.removesuffix(platforms.PROGRAM_SUFFIX) + platforms.PROGRAM_SUFFIX)
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise _not_installed(f"there is no `{name}` on Hermes's PATH")


class Process:
    def __init__(self) -> None:
        self._command = command()
        arguments = ["worker", "--plugin-folder", _HERE, "--host-config", os.path.join(host.home(), "config.yaml")]
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
        environment["PATH"] = os.pathsep.join(_trusted(os.get_exec_path()))
        if self._command[0] == sys.executable:  # Hermes's libraries would not suit another environment.
            environment["PYTHONPATH"] = os.pathsep.join(_trusted(os.environ.get("PYTHONPATH", "").split(os.pathsep)))
        try:
            self._child = subprocess.Popen(
                [*self._command, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=os.sep,
                env=environment,
                **platforms.APART,
            )
        except OSError as error:
            raise _not_installed(f"{self._command[0]} could not be started ({error.strerror})") from error
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._greeted = False
        for job in (self._pump, self._log_errors):
            threading.Thread(target=job, name="mneme", daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def _pump(self) -> None:
        """A write to a hung worker blocks too, so all of the talking happens on this thread."""
        stdin, stdout = self._child.stdin, self._child.stdout
        assert stdin and stdout
        with suppress(OSError, ValueError, RecursionError), stdin, stdout:
            self._replies.put(json.loads(stdout.readline(limits.REPLY_BYTES)))
            while (request := self._requests.get()) is not None:
                stdin.write(request)
                stdin.flush()
                self._replies.put(json.loads(stdout.readline(limits.REPLY_BYTES)))
        self._replies.put(None)

    def _log_errors(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stream:
            while line := stream.readline(2000):
                _LOG.info("worker: %s", line.decode(errors="replace").rstrip())

    def send(self, request: bytes, deadline: float) -> None:
        if not self._greeted:
            greeting = self.receive(deadline)
            if not isinstance(greeting, dict) or greeting.get("worker") != "mneme-gate":
                raise _not_installed(f"{self._command[0]} did not answer as mneme-gate's worker")
            if greeting.get("protocol") != PROTOCOL:
                remedy = "Run `mneme install hermes` again, restart Hermes, and run `mneme doctor`."
                raise Unavailable("the plugin and the worker are of different versions", remedy)
            self._greeted = True
        self._requests.put(request)

    def receive(self, deadline: float) -> Any:
        try:
            return self._replies.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            raise Late from None

    def stop(self, is_graceful: bool = False) -> None:
        self._requests.put(None)
        try:
            self._child.wait(_GRACE_SECONDS if is_graceful else 0)
        except subprocess.TimeoutExpired:
            with suppress(OSError):
                platforms.kill(self._child)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(1)
