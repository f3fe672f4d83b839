"""Finding and running a folder's scenarios."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from mneme.decisions.corpus import Corpus
from mneme.decisions.syntax import plain_yaml
from mneme.errors import MnemeError
from mneme.mneme_hq.benchmark import canned, played
from mneme.mneme_hq.benchmark.result import TOP, Result
from mneme.retrieval.retriever import DecisionRetriever

_BAD_INPUT = (MnemeError, msgspec.MsgspecError, OSError, ValueError)


def run_suite(corpus: Corpus, folder: Path) -> list[Result]:
    retriever = DecisionRetriever(corpus.in_force)  # By words alone, so that every machine scores alike.

    def retrieve(prompt: str) -> list[str]:
        return [entry.decision.id for entry in retriever.retrieve(prompt, limit=TOP)]

    def play(entry: Any) -> Result:
        return played.play(corpus, msgspec.convert(entry, played.Scenario), retrieve)

    results: list[Result] = []
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if (path / "scenario.json").exists() or (path / "query.txt").exists():
            results.append(_attempt(path.name, partial(canned.run_folder, corpus, path, retrieve)))
        elif path.suffix.lower() in (".yaml", ".yml"):
            results += _run_file(path, play)
    return results or [Result(folder.name, "MALFORMED", "the suite holds no scenario. Add a YAML file of them.")]


def _run_file(path: Path, play: Callable[[Any], Result]) -> Iterator[Result]:
    try:
        entries = plain_yaml.load(path.read_text(encoding="utf-8-sig"))
    except _BAD_INPUT as error:
        yield Result(f"{path.name}:{getattr(error, 'line', 1)}", "MALFORMED", str(error))
        return
    for entry in entries if isinstance(entries, list) and entries else [entries]:
        line = min(getattr(entry, "lines", {}).values(), default=1)
        yield _attempt(f"{path.name}:{line}", partial(play, entry))


def _attempt(place: str, run: Callable[[], Result]) -> Result:
    try:
        return run()
    except _BAD_INPUT as error:
        return Result(place, "MALFORMED", str(error))
