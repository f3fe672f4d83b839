"""What mneme adds to a long conversation in Django, and how much of that is lines that it has already sent."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from benchmarks.stage import Stage, commit, run, write
from benchmarks.worker import Worker

_SCRIPT = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
_PACKS = ("safe-git", "secrets", "honest-tests", "no-suppressions")
_CONTEXT = re.compile(r"<mneme-decisions>.*?</mneme-decisions>", re.DOTALL)


class _Replay:
    """It carries out each step that the gate lets through, and keeps what the model is sent, by occasion."""

    def __init__(self, worker: Worker, root: Path) -> None:
        self._worker, self._root, self._calls = worker, root, count()
        self.sent: list[tuple[str, str]] = []

    def turn(self, prompt: str, steps: list[dict[str, Any]]) -> None:
        # Hermes shows the plugin what earlier prompts carried.
        earlier = "\n".join(text for occasion, text in self.sent if occasion == "With prompts")
        reply = self._ask("turn", prompt=prompt, history="\n".join(_CONTEXT.findall(earlier)))
        self.sent.append(("With prompts", reply["text"]))
        for step in steps:
            self._play(step)
        self.sent.append(("Refusals and holds", self._ask("verify")["text"]))
        self._ask("finish")

    def _ask(self, event: str, **fields: Any) -> Any:
        return self._worker.ask(event, agent="main", **fields)

    def _play(self, step: dict[str, Any]) -> None:
        if "read" in step:
            tool, args = "read_file", {"path": step["read"]}
        else:
            tool, args = "terminal", {"command": step["run"]}
        call = {"tool": tool, "call": f"call {next(self._calls)}"}
        reply = self._ask("before", args=args, can_ask=True, **call)
        assert (reply.get("action") == "block") == step.get("refused", False), (step, reply)
        if step.get("refused"):
            self.sent.append(("Refusals and holds", reply["text"]))
            self._ask("refused", **call)
            return
        if "run" in step:
            run(step["run"], self._root)
        reply = self._ask("after", succeeded=True, **call)
        self.sent += [("After calls", reply["text"]), ("With files", reply.get("guidance", ""))]


def measure(stage: Stage) -> Iterator[str]:
    root = write(stage.django("conversation"), _SCRIPT["files"])
    run("git init -q", root)
    run([stage.mneme, "add", *_PACKS], root)
    with Worker(stage, commit(root)) as worker:
        replay = _Replay(worker, root)
        for turn in _SCRIPT["turns"]:
            replay.turn(turn["prompt"], turn.get("steps", []))

    added: Counter[str] = Counter()
    repeated: Counter[str] = Counter()
    seen = set()
    for occasion, text in replay.sent:
        for line in filter(None, map(str.strip, text.splitlines())):
            added[occasion] += len(line)
            repeated[occasion] += len(line) if line in seen else 0
            seen.add(line)
    yield f"| In {len(_SCRIPT['turns'])} prompts | Characters added | Of those, in repeated lines |\n|---|---|---|"
    for occasion in added:
        yield f"| {occasion} | {added[occasion]:,} | {repeated[occasion]:,} |"
    yield f"| All | {added.total():,} | {repeated.total():,} ({repeated.total() / added.total():.1%}) |"
