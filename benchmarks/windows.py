"""A warm hook on Windows, beside a bare start of the same Python. `./dev windows benchmark` runs this under Wine."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mneme.hosts.setup import launcher
from tests.hosts.sessions import Claude
from tests.support.projects import BAD, STANDARD, Folder

_ROUNDS = 41


def _seconds(command: list[str], root: Path, payload: bytes = b"", expected: bytes = b"") -> float:
    start = time.perf_counter()
    done = subprocess.run(command, input=payload, cwd=root, capture_output=True, check=True)
    seconds = time.perf_counter() - start
    assert expected in done.stdout, done.stdout
    return seconds


def _measure(scratch: str) -> None:
    os.environ.update(USERPROFILE=scratch, XDG_RUNTIME_DIR=scratch, MNEME_IDLE_SECONDS="5", MNEME_SEMANTIC="off")
    root = Folder(f"{scratch}/shop").write(STANDARD).root
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", "start"]):
        _seconds(["git", *arguments], root)
    _seconds([sys.executable, "-m", "mneme", "install", "claude", "--user"], root)
    session = Claude(root)
    hook = [launcher.script_path(), "claude", "user"]

    def one_round() -> tuple[float, float]:
        """The two take turns, so that a busy moment costs each alike."""
        payload = session.payload("PreToolUse", session.writing(str(root / "src/new.py"), BAD))
        blocking = _seconds(hook, root, json.dumps(payload).encode(), b"ADR-0001")
        return blocking, _seconds([sys.executable, "-c", "pass"], root)

    one_round()  # It starts the server.
    blocking, bare = map(statistics.median, zip(*[one_round() for _ in range(_ROUNDS)], strict=True))
    print(f"A blocking hook: {blocking * 1000:.0f} ms. `python -c pass`: {bare * 1000:.0f} ms.")
    print(f"The hook takes {blocking / bare:.2f} times as long.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _measure(folder)
