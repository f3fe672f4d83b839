"""Ten times the input, and ten thousand calls."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.stage import Stage, adr, commit, write
from benchmarks.worker import Worker

_BASE = {"decisions": 2, "lines": 30, "files": 1}


def _text(lines: int, last: str) -> str:
    return "".join(f"value_{n} = compute({n})\n" for n in range(lines)) + last


def _cost(stage: Stage, decisions: int, lines: int, files: int) -> tuple[float, float, float]:
    """The seconds of a first turn, those of a call before and after it runs, and the worker's peak memory."""
    rules = [adr(n, "FORBID_LITERAL" if n % 2 else "FORBID_DEPENDENCY", f"banned{n}") for n in range(decisions)]
    sources = [f"src/f{n}.py" for n in range(files)]
    root = stage.scratch / f"scale-{decisions}-{lines}-{files}"
    commit(write(root, {k: v for rule in rules for k, v in rule.items()} | dict.fromkeys(sources, _text(lines, ""))))
    times = []
    with Worker(stage, root) as worker:
        start = time.perf_counter()
        worker.ask("turn", prompt="add a cache")
        first = time.perf_counter() - start
        for n in range(15):
            write(root, dict.fromkeys(sources, _text(lines, f"x = {n}\n")))
            start = time.perf_counter()
            worker.ask("after", tool="terminal", agent="agent")
            reply = worker.ask("before", tool="terminal", args={"command": "echo import banned0 >> src/f0.py"})
            times.append(time.perf_counter() - start)
            assert reply["action"] == "block"
        return first, statistics.median(times), worker.mebibytes()


def measure(stage: Stage) -> Iterator[str]:
    yield "| Input | First turn | A look and a block | Worker's peak |\n|---|---|---|---|"
    for name, size in (("decisions", 100), ("lines", 2000), ("files", 100)):
        small, large = (_cost(stage, **_BASE | {name: size * factor}) for factor in (1, 10))
        units = ((1000, "ms"), (1000, "ms"), (1, "MiB"))
        cells = (
            f"{a * k:,.0f} to {b * k:,.0f} {unit} (x{b / a:.1f})"
            for a, b, (k, unit) in zip(small, large, units, strict=True)
        )
        yield f"| {size:,} to {size * 10:,} {name} | {' | '.join(cells)} |"
    root, sizes = stage.shop("steady", "mneme", adr(3, "FORBID_DEPENDENCY", "requests")), {}
    with Worker(stage, root) as worker:
        for n in range(1, 10_001):
            args = {"path": f"shop/f{n}.py", "content": f"import {('requests', 'os')[n % 2]}  # {n}\n"}
            worker.ask("before", f"conversation{n // 100}", tool="write_file", call=str(n), args=args)
            sizes[n] = worker.mebibytes("VmRSS") if n % 1000 == 0 else 0
    yield (
        "\nThe worker's memory: "
        + ", ".join(f"{sizes[n]:.1f} MiB after {n:,} calls" for n in (1000, 5000, 10_000))
        + "."
    )
