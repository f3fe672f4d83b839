"""Ordinary but heavy changes, each of which must be judged well inside the gate's deadline."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.stage import Stage, adr, commit, run, write
from benchmarks.worker import Worker

_FORMATTED_FILES = 600
_RULES_FOR_DJANGO = (
    "FORBID_CALL: isinstance",
    "FORBID_DEPENDENCY: django.conf",
    "FORBID_LITERAL: mark_safe",
    r"FORBID_PATTERN: getattr\([^)]*\)",
    "FORBID_SYNTAX:\n    language: python\n    value: (assert_statement) @match",
)


def _policy(*rules: str) -> dict[str, str]:
    bullets = "".join(f"- {rule}\n" for rule in rules)
    return {"adrs/0001-rules.md": f"# Rules\n\n## Constraints\n\n```mneme\n{bullets}```\n"}


def _timed(step: Callable[..., Any], *args: Any, **fields: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = step(*args, **fields)
    return time.perf_counter() - start, result


def _looks(stage: Stage, root: Path, *steps: Callable[[], object]) -> list[tuple[float, str]]:
    """Begin a turn. Then, for each step, the seconds of the look after it and what that told the model."""
    looks = []
    with Worker(stage, root) as worker:
        worker.ask("turn", prompt="tidy up")
        for number, step in enumerate(steps):
            call: dict[str, Any] = {
                "tool": "terminal",
                "agent": "agent",
                "call": str(number),
                "args": {"command": "./script"},
            }
            worker.ask("before", **call)
            step()
            seconds, reply = _timed(worker.ask, "after", **call)
            looks.append((seconds, reply["text"]))
    return looks


def formatter(stage: Stage) -> Iterator[tuple[str, str]]:
    root = stage.scratch / "formatted"
    package = stage.django("unformatted") / "django"
    sources = sorted(path for path in package.rglob("*.py") if path.stat().st_size and "locale" not in path.parts)
    for path in sources[:_FORMATTED_FILES]:
        copy = root / path.relative_to(package.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    commit(write(root, _policy(*_RULES_FOR_DJANGO)))
    run([stage.programs["tools"] / "pip", "install", "ruff"], root)
    style = ["--no-cache", "--line-length=60", "--config=format.quote-style='single'"]
    looks = _looks(
        stage,
        root,
        lambda: run([stage.programs["tools"] / "ruff", "format", *style, "django"], root),
        lambda: None,
        lambda: write(root, {"django/extra.py": "x = 1\n"}),
    )
    assert not any(message for _, message in looks), looks
    changed = len(run("git diff --name-only", root).split())
    names = (f"A formatter rewrites {changed} of Django's files", "The next look", "A look after one more edit")
    for name, (seconds, _) in zip(names, looks, strict=True):
        yield name, f"{seconds:.2f} s"


def frozen_files(stage: Stage) -> Iterator[tuple[str, str]]:
    names = [f"migrations/{n}.sql" for n in range(1000)]
    root = commit(write(stage.scratch / "frozen", _policy("FREEZE_PATH: migrations/**") | {n: n for n in names}))
    ((seconds, message),) = _looks(stage, root, lambda: write(root, dict.fromkeys(names, "edited")))
    assert "migrations/0.sql" in message, message
    yield "1,000 frozen files are edited", f"{seconds:.2f} s"


def blobless_clone(stage: Stage) -> Iterator[tuple[str, str]]:
    def version(number: int) -> dict[str, str]:
        return {f"src/f{n}.py": f"eval('{n}')\nversion = {number}\n" for n in range(300)}

    origin = commit(write(stage.scratch / "origin", _policy("FORBID_CALL: eval") | version(1)))
    run("git commit -qam next && git config uploadpack.allowFilter true", write(origin, version(2)))
    run(["git", "clone", "-q", "--filter=blob:none", origin.as_uri(), "blobless"], stage.scratch)
    root = stage.scratch / "blobless"
    packs = len(list(root.glob(".git/objects/pack/*.pack")))
    seconds, _ = _timed(run, [stage.mneme, "check", "--base", "start"], root)
    fetches = len(list(root.glob(".git/objects/pack/*.pack"))) - packs
    yield "`check --base` on 300 changed files of a blobless clone", f"{seconds:.2f} s; fetches: {fetches}"


def minified_line(stage: Stage) -> Iterator[tuple[str, str]]:
    def bundle(variable: str) -> dict[str, str]:
        return {"bundle.js": "".join(f"{variable}{n}=moment({n});" for n in range(20_000))}

    root = commit(write(stage.scratch / "minified", _policy("FORBID_LITERAL: moment", "FORBID_CALL: moment")))
    ((seconds, message),) = _looks(stage, root, lambda: write(root, bundle("a")))
    assert "bundle.js" in message
    yield "20,000 new matches on one line, for each of two rules", f"{seconds:.2f} s"
    run("git add -A && git commit -qm bundle", root)
    ((seconds, message),) = _looks(stage, root, lambda: write(root, bundle("b")))
    assert not message
    yield "The same line is built again, with other names", f"{seconds:.2f} s"


def many_decisions(stage: Stage) -> Iterator[tuple[str, str]]:
    decisions = {path: text for n in range(3000) for path, text in adr(n, "FORBID_LITERAL", f"banned{n}").items()}
    root = commit(write(stage.scratch / "many-decisions", decisions))
    violation = {"path": "a.py", "content": "banned7\n"}
    for when in ("for the first time", "again, in a new process"):
        with Worker(stage, root) as worker:
            seconds, reply = _timed(worker.ask, "before", tool="write_file", args=violation)
        assert reply["action"] == "block"
        yield f"3,000 ADRs are loaded {when}, and a write is blocked", f"{seconds:.2f} s"


def untracked_files(stage: Stage) -> Iterator[tuple[str, str]]:
    root = commit(write(stage.scratch / "untracked", _policy("FORBID_LITERAL: banned")))
    write(root, {f"data/{n // 1000}/{n}.txt": "text\n" for n in range(100_000)})
    with Worker(stage, root) as worker:
        seconds, _ = _timed(worker.ask, "turn", prompt="tidy up")
    yield "A turn begins with 100,000 untracked files", f"{seconds:.2f} s"
    ((seconds, message),) = _looks(stage, root, lambda: write(root, {"a.py": "banned\n"}))
    assert "a.py" in message, message
    yield "A look among them catches a violation", f"{seconds:.2f} s"


def large_commands(stage: Stage) -> Iterator[tuple[str, str]]:
    root = commit(write(stage.scratch / "commands", _policy("FORBID_LITERAL: banned")))
    line = "value = compute(1, 2)\n"
    commands = {
        "a 1.8 MB unquoted heredoc": f"cat > a.py <<END\n{line * 82_000}banned\nEND",
        "200,000 `[`": f"echo banned {'[' * 200_000} > a.py",
        "1.9 MB of inline Python": f"python <<'END'\nopen('a.py', 'w').write(\"\"\"{line * 86_000}banned\"\"\")\nEND",
    }
    with Worker(stage, root) as worker:
        worker.ask("turn", prompt="go on")
        for name, command in commands.items():
            seconds, reply = _timed(worker.ask, "before", tool="terminal", args={"command": command})
            assert reply["action"] == "block"
            yield f"A command with {name} is blocked", f"{seconds:.2f} s"


def many_rules(stage: Stage) -> Iterator[tuple[str, str]]:
    kinds = ("FORBID_LITERAL", "FORBID_DEPENDENCY", "FORBID_PATTERN", "FORBID_CALL")
    source = "".join(f"def f{n}(x):\n    return x + {n}\n\n" for n in range(60))

    def block_seconds(count: int) -> float:
        rules = [f"{kinds[n % len(kinds)]}: banned{n}x" for n in range(count)]
        root = commit(write(stage.scratch / f"rules-{count}", _policy(*rules) | {"src/a.py": source}))
        times = []
        with Worker(stage, root) as worker:
            worker.ask("turn", prompt="go on")
            for n in range(60):
                edit = {"path": "src/a.py", "old_string": f"return x + {n}\n", "new_string": "return banned0x\n"}
                seconds, reply = _timed(worker.ask, "before", tool="patch", args=edit)
                assert reply["action"] == "block"
                times.append(seconds)
        return statistics.median(times)

    few, many = block_seconds(2), block_seconds(5000)
    yield "A block with 2 rules, and with 5,000", f"{few * 1000:.1f} ms, {many * 1000:.1f} ms (x{many / few:.1f})"


_LOADS = (
    frozen_files,
    untracked_files,
    blobless_clone,
    minified_line,
    large_commands,
    many_rules,
)


def _table(stage: Stage, loads: Iterable[Callable[[Stage], Iterator[tuple[str, str]]]]) -> Iterator[str]:
    yield "| Load | Time |\n|---|---|"
    for load in loads:
        for name, figure in load(stage):
            yield f"| {name} | {figure} |"


def bulk(stage: Stage) -> Iterator[str]:
    return _table(stage, (formatter, many_decisions))


def measure(stage: Stage) -> Iterator[str]:
    return _table(stage, _LOADS)
