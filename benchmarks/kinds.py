"""What each kind of rule adds to a call, through the worker: one that it refuses, and one that it lets through."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.stage import Stage, commit, write
from benchmarks.worker import Worker

_ROUNDS = 21
_FILES = {
    "app/__init__.py": "",
    "app/web.py": "import app.db\n",
    "app/db.py": "x = 1\n",
    "app/gen.py": "version = 1\n",
    "CHANGES": "",
}
_COMMIT = "echo 'x = 2' > app/new.py && git add -A && git commit -m work"
# A rule, and a command that breaks it.
_RULES = {
    "FORBID_DEPENDENCY: requests": "echo 'import requests' >> app/db.py",
    "FORBID_CODE: {value: 'os.environ[$KEY]', language: python}": "echo 'os.environ[\"A\"]' >> app/db.py",
    "REQUIRE_LAYERS: [app.web, app.db]": "echo 'import app.web' >> app/db.py",
    "REQUIRE_INDEPENDENCE: [app.web, app.gen]": "echo 'import app.web' >> app/gen.py",
    "FORBID_CYCLES: app/*": "echo 'import app.web' >> app/db.py",
    "FORBID_COMMAND: git push --force": "git push origin main -f",
    "FORBID_HAND_EDIT: app/gen.py": "echo 'version = 2' > app/gen.py",
    r"REQUIRE_NAME: /[a-z]+\.py$": "touch app/New.py",
    "REQUIRE_FILE: tests/test_{stem}.py": _COMMIT,
    "REQUIRE_CHANGE: CHANGES": _COMMIT,
    "REQUIRE_COMMAND: make check": _COMMIT,
}


def _median_ms(worker: Worker, command: str, is_refused: bool) -> float:
    times = []
    for _ in range(_ROUNDS):
        start = time.perf_counter()
        reply = worker.ask("before", tool="terminal", call="one", args={"command": command})
        times.append(time.perf_counter() - start)
        assert (reply.get("action") == "block") == is_refused, (command, reply)
    return statistics.median(times) * 1000


def measure(stage: Stage) -> Iterator[str]:
    yield "| Kind | Refusing | Letting an edit through |\n|---|---|---|"
    for rule, command in _RULES.items():
        kind = rule.partition(":")[0]
        policy = {"adrs/0001-rule.md": f"# A rule\n\n## Constraints\n\n```mneme\n- {rule}\n```\n"}
        with Worker(stage, commit(write(stage.scratch / kind, _FILES | policy))) as worker:
            worker.ask("turn")
            refusing = _median_ms(worker, command, is_refused=True)
            allowing = _median_ms(worker, "echo 'y = 2' >> app/db.py", is_refused=False)
        what = ", at the commit" if command == _COMMIT else ""
        yield f"| `{kind}` | {refusing:.1f} ms{what} | {allowing:.1f} ms |"
