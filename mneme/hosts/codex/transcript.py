"""Finding a command's exit status. Codex gives its hooks none, but has written it to the session's transcript."""

import json
import os

from mneme import limits
from mneme.hosts.setup.json_text import value_at


def has_succeeded(transcript: str, call_id: str) -> bool | None:
    """None if the transcript does not say, as in a session that keeps none."""
    for line in reversed(_last_lines(transcript)):
        if b'"CommandExecution"' not in line:
            continue
        try:
            item = value_at(json.loads(line), "payload", "item")
        except ValueError:  # The first line may be cut, and the last half written.
            continue
        status = value_at(item, "exit_code")
        if value_at(item, "id") == call_id and isinstance(status, int):
            return status == 0
    return None


def _last_lines(path: str) -> list[bytes]:
    if not os.path.isfile(path):
        return []
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - limits.TRANSCRIPT_TAIL_BYTES))
            return file.read().split(b"\n")
    except OSError:
        return []
