"""An indirect layer rule on Django, against import-linter with the same layers."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.contracts import decision
from benchmarks.stage import ENVIRONMENT, Stage, commit, median_seconds, run, write
from benchmarks.worker import Worker

_LAYERS = ["django.contrib", "django.views", "django.forms", "django.db", "django.utils"]
_RULE = {"value": _LAYERS, "indirect": True, "include_paths": ["django/**"]}
_CONTRACT = "[importlinter]\nroot_package = django\n[importlinter:contract:1]\nname = layers\ntype = layers\nlayers =\n"
_FILES = {
    "adrs/0001-layers.md": decision("REQUIRE_LAYERS", _RULE),
    ".importlinter": _CONTRACT + "".join(f"    {layer}\n" for layer in _LAYERS),
}
# A file, the import that is added to it, and whether that is blocked.
_EDITS = {
    "an import that is fine": ("django/db/models/aggregates.py", "import django.utils.text", False),
    "an import that starts a chain": ("django/utils/hashable.py", "import django.shortcuts", True),
    "an import in the middle of a chain": ("django/core/signing.py", "import django.contrib.messages", True),
}
_ROUNDS, _FIRST_ROUNDS = 11, 3


def _row(name: str, ours: float, theirs: float) -> str:
    return f"| {name} | {ours * 1000:,.0f} ms | {theirs * 1000:,.0f} ms | {ours / theirs:.2f} |"


def _first_seconds(root: Path, empty_cache: Path, audit: list[object], lint_imports: object) -> list[float]:
    times = []
    for command in (audit, [lint_imports, "--cache-dir", empty_cache / "import-linter"]):
        start = time.perf_counter()
        run(command, root, accept=(0, 1, 2), env=ENVIRONMENT | {"XDG_CACHE_HOME": str(empty_cache)})
        times.append(time.perf_counter() - start)
    return times


def measure(stage: Stage) -> Iterator[str]:
    root = commit(write(stage.django("graph"), _FILES))
    audit = [stage.mneme, "check", "--all"]
    lint_imports = [stage.programs["tools"] / "lint-imports", "--cache-dir", stage.scratch / "import-linter"]
    yield "| On Django 5.2 | mneme | `lint-imports` | Ratio |\n|---|---|---|---|"
    firsts = [_first_seconds(root, stage.scratch / f"empty-{n}", audit, lint_imports[0]) for n in range(_FIRST_ROUNDS)]
    first = map(statistics.median, zip(*firsts, strict=True))
    yield _row("The first `check --all`, both with no cache", *first)
    median_seconds([audit, lint_imports], root, 1)
    ours, theirs = median_seconds([audit, lint_imports], root, _ROUNDS)
    yield _row("A repeated `check --all`, both with their caches", ours, theirs)
    with Worker(stage, root) as worker:
        worker.ask("turn")
        worker.seconds_until_idle()
        for name, (path, statement, is_blocked) in _EDITS.items():
            times, their_times = [], []
            for number in range(_ROUNDS):
                args = {"path": path, "content": f"{(root / path).read_text()}\n{statement}  # {number}\n"}
                start = time.perf_counter()
                reply = worker.ask("before", tool="write_file", call=f"{name} {number}", args=args)
                times.append(time.perf_counter() - start)
                assert (reply.get("action") == "block") == is_blocked, reply
                their_times += median_seconds([lint_imports], root, 1)
            yield _row(f"The gate's decision on {name}", statistics.median(times), statistics.median(their_times))
        yield f"\nThe worker's peak memory: {worker.mebibytes():.0f} MiB."
