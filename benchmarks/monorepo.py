"""A chain of imports through a barrel file that gathers every other, in 5,000 and in 50,000 TypeScript files."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.contracts import decision
from benchmarks.stage import Stage, commit, run, write
from benchmarks.worker import Worker

_FILES_IN_A_FOLDER = 100
_BODY = "".join(f"export function f{n}(a: number): number {{ return a * {n} + 1 }}\n" for n in range(12))
_RULE = {"adrs/0001-layers.md": decision("REQUIRE_LAYERS", {"value": ["src/web", "src/db"], "indirect": True})}
_VIOLATION = {"src/db/c.ts": "import { f1 } from '../util'\n"}


def _project(folders: int) -> dict[str, str]:
    """Only the last file leads on to the higher layer."""
    files = {"src/web/w.ts": "export const w = 1\n", "src/db/a.ts": "export const a = 1\n"}
    for folder in range(folders):
        for number in range(_FILES_IN_A_FOLDER):
            imports = f"import {{ f1 as g }} from './f{number // 2}'\n"
            imports += f"import {{ f2 as h }} from '../m{folder // 2}/f{number}'\n"
            files[f"src/util/m{folder}/f{number}.ts"] = f"{imports}{_BODY}export const id = '{folder}.{number}'\n"
        barrel = "".join(f"export * from './f{number}'\n" for number in range(_FILES_IN_A_FOLDER))
        files[f"src/util/m{folder}/index.ts"] = barrel
    files["src/util/index.ts"] = "".join(f"export * from './m{folder}'\n" for folder in range(folders))
    files[f"src/util/m{folders - 1}/f{_FILES_IN_A_FOLDER - 1}.ts"] += "export * from '../../web/w'\n"
    return files


def _seconds_to_block(worker: Worker, tool: str, args: dict[str, Any]) -> float:
    start = time.perf_counter()
    reply = worker.ask("before", tool=tool, call=tool, args=args)
    assert reply["action"] == "block", reply
    return time.perf_counter() - start


def _figures(stage: Stage, folders: int) -> list[float]:
    root = commit(write(stage.scratch / f"monorepo-{folders}", _RULE | _project(folders)))
    run("sleep 1 && git status", root)  # Git distrusts the times of files that are as new as its index.
    ((path, content),) = _VIOLATION.items()
    with Worker(stage, root) as worker:
        worker.ask("turn", prompt="go on")
        indexing = worker.seconds_until_idle()
        writing = _seconds_to_block(worker, "write_file", {"path": path, "content": content})
        write(root, _VIOLATION)
        committing = _seconds_to_block(worker, "terminal", {"command": "git add -A && git commit -qm chain"})
        memory = worker.mebibytes()
    (root / path).unlink()
    with Worker(stage, root) as worker:
        worker.ask("turn", prompt="go on")
        loading = _seconds_to_block(worker, "write_file", {"path": path, "content": content})
    return [indexing, writing, loading, committing, memory]


def measure(stage: Stage) -> Iterator[str]:
    jobs = (
        ("The index is built, behind the first prompt", "{:.1f} s"),
        ("A write that starts the chain is blocked", "{:.2f} s"),
        ("The same at once in a new worker, which must load the saved index", "{:.2f} s"),
        ("A commit that holds it is refused", "{:.2f} s"),
        ("The worker's peak memory", "{:.0f} MiB"),
    )
    yield "| Job | 5,000 files | 50,000 files | Growth |\n|---|---|---|---|"
    for (job, form), small, large in zip(jobs, _figures(stage, 50), _figures(stage, 500), strict=True):
        yield f"| {job} | {form.format(small)} | {form.format(large)} | x{large / small:.1f} |"
