"""Proving a host's hook, by running its very command on two writes in a scratch project."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable

from mneme import limits
from mneme.hosts.hooks.firing import Json
from mneme.hosts.host import Result
from mneme.workspace.platforms import native
from mneme.workspace.platforms.processes import in_the_usual_shell
from mneme.workspace.saving import replace_atomically

_ADR = "# 1. The doctor's decision\n\n## Constraints\n\n- FORBID_LITERAL: forbidden_by_the_doctor\n"


def prove(sample_write: Callable[[str, str], tuple[str, Json]], command_for: Callable[[str], str]) -> Result:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = native.realpath(name)
        replace_atomically(f"{scratch}/adrs/0001-doctor.md", _ADR)
        os.mkdir(f"{scratch}/.mneme")

        def reply_to(content: str) -> str:
            event, payload = sample_write(f"{scratch}/probe.py", content)
            return _run(command_for(event), payload, scratch)

        violating, harmless = reply_to("forbidden_by_the_doctor\n"), reply_to("allowed\n")
    if "ADR-0001" in violating and harmless.strip() == "{}":
        return Result("through the hook, a violating write was blocked and a harmless one passed")
    cause = harmless.strip() or "its command did not start"
    return Result(f"the hook did not block a violating write: {cause}", "Run `mneme install` again.")


def _run(command: str, payload: Json, scratch: str) -> str:
    # The server's socket goes with the scratch folder, and then the server ends.
    state = dict.fromkeys(("MNEME_STATE_DIR", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"), f"{scratch}/.mneme")
    environment = {**os.environ, **state, "MNEME_HOOK_MODE": "strict"}
    try:
        done = subprocess.run(
            in_the_usual_shell(command),
            input=json.dumps(payload).encode(),
            cwd=scratch,
            env=environment,
            capture_output=True,
            timeout=limits.HOOK_ENTRY_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "it did not answer in time"
    except OSError as error:
        return f"its shell did not start ({error.strerror})"
    return done.stdout.decode(errors="replace")
