"""A worker to put requests to directly, and to read the memory of. Linux only."""

import json
import re
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from benchmarks.stage import ENVIRONMENT, Stage

_POLL_SECONDS = 0.25
_QUIET_SECONDS = 3  # A shorter pause may come in the middle of its work.


class Worker:
    def __init__(self, stage: Stage, root: Path) -> None:
        self._place = {**dict.fromkeys(("cwd", "terminal_cwd", "patch_cwd", "home"), str(root)), "backend": "local"}
        environment = ENVIRONMENT | {"XDG_STATE_HOME": tempfile.mkdtemp(dir=stage.scratch)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._child: Any = subprocess.Popen([stage.mneme, "worker"], env=environment, text=True, **pipes)
        self._child.stdout.readline()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.communicate()

    def ask(self, event: str, conversation: str = "one", **fields: Any) -> Any:
        request = {"event": event, "conversation": conversation, "place": self._place, **fields}
        print(json.dumps(request), file=self._child.stdin, flush=True)
        reply = json.loads(self._child.stdout.readline())
        assert reply.get("notices", []) == [] and "failure" not in reply, reply
        return reply

    def mebibytes(self, field: str = "VmHWM") -> float:
        return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{self._child.pid}/status").read_text())[0]) / 1024

    def seconds_until_idle(self) -> float:
        """Wait until it has finished what it does in the background, and its helpers have too."""
        process = Path(f"/proc/{self._child.pid}")
        start = last_busy = time.perf_counter()
        used = -1
        while time.perf_counter() - last_busy < _QUIET_SECONDS:
            earlier, used = used, sum(map(int, (process / "stat").read_text().split()[13:15]))
            if used != earlier or _has_children(self._child.pid):
                last_busy = time.perf_counter()
            time.sleep(_POLL_SECONDS)
        return last_busy - start


def _has_children(pid: int) -> bool:
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                return True
    return False
