"""The gate on a push of 50 commits, against `mneme check --base` on the same. They are Django's edits from 5.1 on."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.stage import Stage, run, write
from benchmarks.trial import with_history
from benchmarks.worker import Worker

_COMMITS = 50
_ROUNDS = 5
_POLICY = """# Rules

## Constraints

```mneme
- FORBID_DEPENDENCY: pickle
- FORBID_CALL: eval
- FORBID_LITERAL: utcnow
- FORBID_PATH: django/**/*.orig
- REQUIRE_LAYERS: [django.contrib, django.db, django.utils]
```
"""


def measure(stage: Stage) -> Iterator[str]:
    root = with_history(stage, "pushes")
    run(f"git clean -qfd adrs && git switch -qc work HEAD~{_COMMITS}", root)
    write(root, {"adrs/0001-rules.md": _POLICY})
    run("git add adrs && git commit -qm rules && git update-ref refs/remotes/origin/work HEAD", root)
    run(f"git remote add origin ../nowhere.git && git cherry-pick @{{-1}}~{_COMMITS}..@{{-1}}", root)

    pushes, checks = [], []
    for _ in range(_ROUNDS):
        with Worker(stage, root) as worker:  # A new one, which remembers nothing of the last round.
            worker.ask("turn")
            worker.seconds_until_idle()
            start = time.perf_counter()
            reply = worker.ask("before", tool="terminal", call="one", args={"command": "git push origin work"})
            pushes.append(time.perf_counter() - start)
        start = time.perf_counter()
        checked = run([stage.mneme, "check", "--base", "origin/work"], root, accept=(0, 2))
        checks.append(time.perf_counter() - start)
        assert ("action" in reply) == ("Result: FAIL" in checked), (reply, checked)

    push, check = statistics.median(pushes), statistics.median(checks)
    files = len(run("git diff --name-only origin/work", root).splitlines())
    yield "| Work | The gate | `mneme check --base` | Ratio |\n|---|---|---|---|"
    work = f"A push of {_COMMITS} commits that change {files} files"
    yield f"| {work} | {push:.2f} s | {check:.2f} s | {push / check:.2f} |"
