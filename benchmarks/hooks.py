"""The time of one blocking hook, process start included, beside mneme-hq's and beside a bare Python start."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.stage import ENVIRONMENT, Stage, run

_ROUNDS = 21
_HOOK = "A blocking hook"


def _payload(root: Path) -> str:
    """Claude Code's, for an edit that breaks a rule."""
    edit = {"file_path": str(root / "shop/cart.py"), "old_string": "import json", "new_string": "import pickle"}
    call = {"tool_name": "Edit", "tool_input": edit, "tool_use_id": "toolu_1", "permission_mode": "default"}
    return json.dumps({"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(root), **call})


def _seconds(command: str, root: Path, environment: dict[str, str], blocks: bool = True) -> float:
    """A host runs the command under a shell. mneme-hq may block by its exit status, with the reason on stderr."""
    start = time.perf_counter()
    output = run(f"exec 2>&1; {command}", root, accept=(0, 2), input=_payload(root), env=environment)
    seconds = time.perf_counter() - start
    assert "ADR-001" in output or not blocks, f"{command} did not block: {output}"
    return seconds


def _environment(stage: Stage, gate: str, root: Path, sockets: str) -> dict[str, str]:
    folder = root.parent / sockets
    folder.mkdir(exist_ok=True)
    path = f"{stage.programs[gate]}:{ENVIRONMENT['PATH']}"
    places = {"HOME": str(root.parent), "XDG_STATE_HOME": str(root.parent), "XDG_RUNTIME_DIR": str(folder)}
    return ENVIRONMENT | places | {"PATH": path, "MNEME_HOOK_MODE": "strict", "MNEME_IDLE_SECONDS": "10"}


def measure(stage: Stage) -> Iterator[str]:
    ours, theirs = (stage.shop(f"hooks-{gate}", gate) for gate in ("mneme", "mneme-hq"))
    resident = _environment(stage, "mneme", ours, "resident")
    peers = _environment(stage, "mneme-hq", theirs, "unused")
    run([stage.mneme, "install", "claude"], ours, env=resident)
    entry = json.loads((ours / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    # They take turns, so that a busy moment costs each alike.
    rounds = [
        {
            f"{_HOOK}, mneme": _seconds(entry, ours, resident),
            f"{_HOOK}, mneme, when it must start its server": _seconds(
                entry, ours, _environment(stage, "mneme", ours, f"cold-{number}") | {"MNEME_IDLE_SECONDS": "0.01"}
            ),
            f"{_HOOK}, mneme-hq": _seconds("mneme-hook", theirs, peers),
            "`python -c pass`": _seconds("python -c pass", ours, resident, blocks=False),
        }
        for number in range(_ROUNDS)
    ]
    medians = {job: statistics.median(each[job] for each in rounds) for job in rounds[0]}
    yield "| Job | Time | mneme-hq's time over it |\n|---|---|---|"
    for job, seconds in medians.items():
        yield f"| {job} | {seconds * 1000:,.1f} ms | {medians[f'{_HOOK}, mneme-hq'] / seconds:.1f} |"
