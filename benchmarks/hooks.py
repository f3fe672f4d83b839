"""The time of one blocking hook in each host, process start included, beside mneme-hq's and a bare Python start."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.stage import ENVIRONMENT, Stage, run
from mneme import hosts
from tests.hosts.sessions import SESSIONS

_ROUNDS = 11
_THINKING_SECONDS = 0.5
_PEER = "mneme-hq's `mneme-hook`, for claude"


def _violating_write(host: str, root: Path) -> str:
    session = SESSIONS[host](root)
    session.id = host
    call = session.writing(str(root / "shop/new.py"), "import pickle\n")
    return json.dumps(session.payload(session.events[1], call))


def _installed_command(host: str) -> str:
    return hosts.load(host).command("project", SESSIONS[host].events[1])


def _seconds(command: str, host: str, root: Path, environment: dict[str, str], blocks: bool = True) -> float:
    """A host runs the command under a shell. mneme-hq may block by its exit status, with the reason on stderr."""
    payload = _violating_write(host, root)
    start = time.perf_counter()
    output = run(f"exec 2>&1; {command}", root, accept=(0, 2), input=payload, env=environment)
    seconds = time.perf_counter() - start
    assert "ADR-001" in output or not blocks, f"{command} did not block: {output}"
    return seconds


def _seconds_after_a_prompt(root: Path, environment: dict[str, str]) -> float:
    """The prompt's hook starts the server, and the model takes a moment over its first call."""
    session = SESSIONS["claude"](root)
    session.id = "claude"
    prompt = json.dumps(session.payload(session.events[0], {"prompt": "Go on."}))
    run(hosts.load("claude").command("project", session.events[0]), root, input=prompt, env=environment)
    time.sleep(_THINKING_SECONDS)
    return _seconds(_installed_command("claude"), "claude", root, environment)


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
    run([stage.mneme, "install", *SESSIONS], ours, env=resident)

    def one_round(number: int) -> dict[str, float]:
        """The jobs take turns, so that a busy moment costs each alike."""
        times = {f"mneme, for {host}": _seconds(_installed_command(host), host, ours, resident) for host in SESSIONS}
        no_server = _environment(stage, "mneme", ours, f"cold-{number}") | {"MNEME_IDLE_SECONDS": "0.01"}
        times["mneme, when it must start its server"] = _seconds(
            _installed_command("claude"), "claude", ours, no_server
        )
        resuming = _environment(stage, "mneme", ours, f"resumed-{number}") | {"MNEME_IDLE_SECONDS": "2"}
        times["mneme, after an idle spell and a prompt"] = _seconds_after_a_prompt(ours, resuming)
        times[_PEER] = _seconds("mneme-hook", "claude", theirs, peers)
        times["`python -c pass`"] = _seconds("python -c pass", "claude", ours, resident, blocks=False)
        return times

    rounds = [one_round(number) for number in range(_ROUNDS)]
    medians = {job: statistics.median(each[job] for each in rounds) for job in rounds[0]}
    yield "| A blocking hook | Time | mneme-hq's time over it |\n|---|---|---|"
    for job, seconds in medians.items():
        yield f"| {job} | {seconds * 1000:,.1f} ms | {medians[_PEER] / seconds:.1f} |"
