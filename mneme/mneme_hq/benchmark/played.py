"""Our own scenarios: a starting tree, tool calls, and the outcome expected of the last. No command is run."""

import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import tomlkit
from msgspec import Struct

from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import MEMORY_FILE, Corpus
from mneme.errors import MnemeError
from mneme.gate.events import Action, CallEnded, CallStarting, Origin, PromptSubmitted
from mneme.gate.keeper import Gatekeeper
from mneme.gate.storage.journal import Entry, Recorder
from mneme.gate.storage.store import Store
from mneme.hosts.scenarios import predict_scenario_call
from mneme.mneme_hq.benchmark.result import Result, Retrieval
from mneme.model import Content, PartialText, final_contents
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within


class Step(Struct, forbid_unknown_fields=True):
    tool: str
    args: dict[str, Any]
    writes: dict[str, str] = {}  # What the call really does, where that cannot be predicted.
    deletes: list[str] = []


class Scenario(Struct, forbid_unknown_fields=True):
    name: str
    calls: list[Step] = []
    expect: Literal["block", "catch", "approve", "allow"] | None = None
    decision: str = ""
    files: dict[str, str] = {}
    category: str = "uncategorised"
    prompt: str = ""
    retrieves: list[str] = []


class _NoJournal(Recorder):
    def record(self, path: str, events: Sequence[Entry]) -> None:
        pass


def play(corpus: Corpus, scenario: Scenario, retrieve: Callable[[str], list[str]]) -> Result:
    if bool(scenario.calls) != bool(scenario.expect) or not (scenario.calls or scenario.retrieves):
        raise MnemeError("it expects nothing", "Give it `calls` with `expect`, or `prompt` with `retrieves`.")
    retrieval = Retrieval(retrieve(scenario.prompt), [corpus.find(name).id for name in scenario.retrieves])
    decision_id = corpus.find(scenario.decision).id if scenario.decision else ""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as saved_in:
        root = native.realpath(scratch)
        _copy_policy(corpus, root)
        _write(root, scenario.files)
        outcome, message = _last_outcome(root, scenario.calls, saved_in)
    if retrieval.recall < 1 and not scenario.calls:
        return Result(scenario.name, "FAIL", "an expected decision was not retrieved", scenario.category, retrieval)
    right = outcome == (scenario.expect or "allow") or (outcome, scenario.expect) == ("block", "catch")
    names_it = not decision_id or f"{decision_id} " in message or outcome == "allow"
    verdict = "PASS" if right and names_it else "FALSE_POSITIVE" if scenario.expect == "allow" else "FAIL"
    explanation = f"expected {scenario.expect}, got {outcome}" + ("" if names_it else f", but not by {decision_id}")
    return Result(scenario.name, verdict, explanation if scenario.calls else "retrieved", scenario.category, retrieval)


def _copy_policy(corpus: Corpus, root: str) -> None:
    folders = []
    for folder in corpus.folders:
        full = native.normpath(native.join(corpus.root, folder.path))
        folders.append({"path": folder.path if is_within(corpus.root, full) else full, "namespace": folder.namespace})
        os.makedirs(native.join(root, folders[-1]["path"]), exist_ok=True)
    _write(root, {CONFIG_FILE: tomlkit.dumps({"adr_dirs": folders})})
    for path in {decision.path for decision in corpus.decisions}:
        copy = native.normpath(native.join(root, MEMORY_FILE if path == corpus.memory_file else path))
        if is_within(root, copy):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copyfile(native.join(corpus.root, path), copy)


def _write(root: str, texts: Mapping[str, Content | None]) -> None:
    for name, text in texts.items():
        if not is_within(root, path := native.realpath(native.join(root, name))):
            raise MnemeError(f"{name} is outside the scenario's tree", "Give paths from the project's root.")
        if text is None:
            Path(path).unlink(missing_ok=True)
        else:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(files.encode(_as_text(text)))


def _as_text(content: Content) -> str:
    """A scenario runs nothing, so a placeholder stands for what a command would work out."""
    if isinstance(content, PartialText):
        return "_".join(content.parts)
    return content if isinstance(content, str) else ""


def _last_outcome(root: str, steps: list[Step], saved_in: str) -> tuple[str, str]:
    keeper = Gatekeeper(Store(saved_in), _NoJournal())
    origin = Origin("benchmark", root, mode="strict")
    keeper.handle(PromptSubmitted(origin, ""))
    result, message = "allow", ""
    for number, step in enumerate(steps, start=1):
        prediction = predict_scenario_call(step.tool, step.args, root)
        for gap in prediction.unevaluated:
            if gap.fault:
                raise MnemeError(f"call {number} cannot be evaluated: {gap.reason}", "Correct its arguments.")
        outcome = keeper.handle(CallStarting(origin, str(number), step.tool, prediction, can_ask=True))
        if outcome.action is not Action.ALLOW:
            result = "block" if outcome.action is Action.DENY else "approve"
            return result if number == len(steps) else f"{result} of call {number}", outcome.message
        landed = final_contents(prediction.changes)
        _write(root, {path: text for path, text in landed.items() if is_within(root, path)})
        _write(root, {**dict.fromkeys(step.deletes), **step.writes})
        message = keeper.handle(CallEnded(origin, str(number), step.tool)).message
        result = "catch" if message else "allow"
    return result, message
