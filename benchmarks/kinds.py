"""What each kind of rule costs in the worker: a call that it refuses, and an edit, a read and a tool that pass."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.stage import Stage, commit, write
from benchmarks.worker import Worker

_ROUNDS = 21
_FILES = {
    "app/__init__.py": "",
    "app/web.py": "import app.db\n",
    "app/db.py": "x = 1\n",
    "app/gen.py": "version = 1\n",
    "app/checks.py": "def test_x(): ...\n",
    "CHANGES": "",
    "GUIDE.md": "Read this first.\n",
    ".env": "A=1\n",
}
_COMMIT = "echo 'x = 2' > app/new.py && git add -A && git commit -m work"
_Call = str | tuple[str, dict[str, Any]]  # A command, or a tool and its arguments.
# A rule, and a call that breaks it.
_RULES: dict[str, _Call] = {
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
    "FORBID_REMOVAL: def test_": "echo > app/checks.py && git commit -am work",
    "FORBID_LITERAL: {value: work, in: commit_message}": _COMMIT,
    "FORBID_READ: .env": ("read_file", {"path": ".env"}),
    "REQUIRE_READ: {value: GUIDE.md, include_paths: [app/web.py]}": "echo 'y = 2' >> app/web.py",
    "FORBID_TOOL: github/merge_*": ("mcp__github__merge_pull_request", {"number": 1}),
}
_HARMLESS: tuple[_Call, ...] = (
    "echo 'y = 2' >> app/db.py",
    ("read_file", {"path": "app/db.py"}),
    ("mcp__github__list_issues", {"state": "open"}),
)


def _milliseconds(worker: Worker, call: _Call, is_refused: bool) -> float:
    tool, args = ("terminal", {"command": call}) if isinstance(call, str) else call
    start = time.perf_counter()
    reply = worker.ask("before", tool=tool, call="one", args=args)
    seconds = time.perf_counter() - start
    assert (reply.get("action") == "block") == is_refused, (call, reply)
    worker.ask("refused" if is_refused else "after", tool=tool, call="one")
    return seconds * 1000


def measure(stage: Stage) -> Iterator[str]:
    yield "| Kind | Refusing | Letting through an edit | A read | An MCP tool that reads |\n|---|---|---|---|---|"
    for rule, breach in _RULES.items():
        kind = rule.partition(":")[0]
        policy = {"adrs/0001-rule.md": f"# A rule\n\n## Constraints\n\n```mneme\n- {rule}\n```\n"}
        with Worker(stage, commit(write(stage.scratch / kind, _FILES | policy))) as worker:
            worker.ask("turn")
            calls = (breach, *_HARMLESS)
            in_turn = [[_milliseconds(worker, call, call is breach) for call in calls] for _ in range(_ROUNDS)]
        cells = [f"{statistics.median(times):.1f} ms" for times in zip(*in_turn, strict=True)]
        if "git commit" in breach:
            cells[0] += ", at the commit"
        yield f"| `{kind}` | {' | '.join(cells)} |"
