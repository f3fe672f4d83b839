"""Time against the peers, as ratios within one run."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.agreement import LAYER_FILES
from benchmarks.stage import MEMORY, RELEASE, Stage, adr, commit, median_seconds, run, write
from benchmarks.worker import Worker


def _row(what: str, ours: float, other: str, theirs: float) -> str:
    return f"| {what} | {ours * 1000:,.1f} ms | {other} | {theirs * 1000:,.1f} ms | {ours / theirs:.3g} |"


def _decisions(count: int, rules_each: int = 1) -> dict[str, str]:
    files = {}
    for number in range(3, count + 3):
        ((path, text),) = adr(number, "FORBID_LITERAL", f"banned{number}", "shop/**").items()
        files[path] = text + "".join(f"- FORBID_LITERAL: banned{number}_{more}\n" for more in range(1, rules_each))
    return files


_HEAD = "| Job | mneme | Against | Its time | Ratio |\n|---|---|---|---|---|"


def block(stage: Stage) -> Iterator[str]:
    yield _HEAD
    edit = {"path": "shop/big.py", "functions": 170, "new": "return pickle.loads(x)"}
    gates = ["mneme", "mneme-hq", *([RELEASE] if stage.install_release() else [])]
    sides = {gate: (gate, stage.shop(f"latency-{gate}", gate)) for gate in gates}
    sides["crowded"] = ("mneme", stage.shop("crowded", "mneme", _decisions(1000, rules_each=5)))
    # One of mneme's series lasts under a second, so a single one would measure that moment's load.
    in_turn = [{name: stage.dispatch(*side, edit) / 1000 for name, side in sides.items()} for _ in range(5)]
    seconds = {name: statistics.median(each[name] for each in in_turn) for name in sides}
    yield _row("A block through Hermes dispatch, 510-line file", seconds["mneme"], "mneme-hq", seconds["mneme-hq"])
    if RELEASE in seconds:
        yield _row("The same", seconds["mneme"], f"mneme at {RELEASE}", seconds[RELEASE])
    yield _row("The same with 5,000 rules in 1,000 ADRs", seconds["crowded"], "2 rules", seconds["mneme"])
    parsed = stage.shop("parsed", "mneme", adr(3, "FORBID_DEPENDENCY", "requests"))
    ours = stage.dispatch("mneme", parsed, {"path": "shop/big.py", "functions": 667, "new": "import requests"})
    yield f"| The same with a parsed rule, 2,000-line file | {ours:.1f} ms | | | |"


def measure(stage: Stage) -> Iterator[str]:
    yield _HEAD
    roots = {gate: stage.shop(f"cold-{gate}", gate) for gate in ("mneme", "mneme-hq")}
    one_file = ["check", "--memory", MEMORY, "--input", "shop/old.py", "--query", "cache", "--json"]
    ours, theirs = median_seconds(
        [[stage.programs[gate] / "mneme", *one_file] for gate in roots], roots["mneme-hq"], 21
    )
    yield _row("One file from a cold start", ours, "mneme-hq", theirs)

    many, one_file = stage.shop("many", "mneme", _decisions(998)), [stage.mneme, "check", "--input", "shop/old.py"]
    in_turn = [[median_seconds([one_file], root, 1)[0] for root in (many, roots["mneme"])] for _ in range(21)]
    with_many, with_two = map(statistics.median, zip(*in_turn, strict=True))
    yield _row("The same with 1,000 decisions", with_many, "2 decisions", with_two)
    yield _row("Its first run, which compiles the policy", in_turn[0][0], "2 decisions", in_turn[0][1])

    django, tools = commit(write(stage.django("speed"), LAYER_FILES)), stage.programs["tools"]
    audit = [stage.mneme, "check", "--all", "--json"]
    ours, theirs = median_seconds([audit, [tools / "lint-imports", "--no-cache"]], django, 11)
    yield _row("`check --all`, a layer rule on Django", ours, "`lint-imports --no-cache`", theirs)
    run("rm adrs/*", django)
    write(django, adr(1, "FORBID_DEPENDENCY", "requests"))
    ours, theirs = median_seconds(
        [audit, [tools / "ast-grep", "run", "-l", "python", "-p", "import requests"]], django, 5
    )
    yield _row("`check --all`, an unscoped rule on Django", ours, "ast-grep", theirs)
    run("git add -A && git commit -qm rule && sleep 1 && git status", django)
    ours, theirs = _look_and_status(stage, django)
    yield _row("A look that finds nothing, on Django", ours, "`git status`", theirs)


def _look_and_status(stage: Stage, root: Path) -> tuple[float, float]:
    looks, statuses = [], []
    with Worker(stage, root) as worker:
        worker.ask("turn")
        for _ in range(31):
            start = time.perf_counter()
            worker.ask("after", tool="terminal", agent="agent")
            looks.append(time.perf_counter() - start)
            statuses += median_seconds([["git", "status"]], root, 1)
    return statistics.median(looks), statistics.median(statuses)
