"""The imports that lie on a circle in a TypeScript repository, by mneme and by dependency-cruiser.

    python -m benchmarks.cycles CHECKOUT...

It needs node and npm. It works on a copy, and runs none of a checkout's code or JavaScript configuration.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import platformdirs

from benchmarks.contracts import decision
from benchmarks.resolution import CHECKOUTS, MOST_LISTED, TYPESCRIPT
from benchmarks.stage import Stage, commit, run, write

CRUISER = "dependency-cruiser@17.4.3"
_SUFFIXES = (".ts", ".tsx")

Edge = tuple[str, str]


def measure(stage: Stage) -> Iterator[str]:
    checkouts = [Path(path) for path in os.environ.get(CHECKOUTS, "").split(os.pathsep) if path]
    if not checkouts:
        yield f"Not measured. Set {CHECKOUTS} to the paths of some TypeScript repositories."
    for checkout in checkouts:
        yield from compare(checkout.resolve(), stage.mneme, stage.cache)


def compare(checkout: Path, mneme: Path, cache: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        sources = _copy(checkout, root)
        their_graph, theirs = _by_the_cruiser(root, sources, cache)
        circles = _by_mneme(root, mneme)
    ours = {(circle[0], circle[1]) for circle in circles}
    confirmed = {(circle[0], circle[1]) for circle in circles if their_graph.issuperset(pairwise(circle))} - theirs
    revision = run("git rev-parse --short HEAD", checkout).strip()
    yield (
        f"{checkout.name} at {revision}, {len(sources):,} files: dependency-cruiser finds {len(theirs):,} imports on a "
        f"circle, mneme finds {len(ours):,}, and {len(ours & theirs):,} are the same. "
        f"Another {len(confirmed):,} are on a circle in dependency-cruiser's own graph, although it does not flag them."
    )
    for finder, edges in (("mneme", ours - theirs - confirmed), ("dependency-cruiser", theirs - ours)):
        yield from (f"- Only {finder}: {start} -> {end}" for start, end in sorted(edges)[:MOST_LISTED])


def _copy(checkout: Path, root: Path) -> list[str]:
    """Copy the sources and what resolves their imports, and give the sources' paths."""
    tracked = run("git ls-files -z", checkout).split("\0")
    paths = [path for path in tracked if path.endswith((*_SUFFIXES, ".json", "pnpm-workspace.yaml"))]
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(checkout / path, root / path)
    return [path for path in paths if path.endswith(_SUFFIXES)]


def _by_the_cruiser(root: Path, sources: list[str], cache: Path) -> tuple[set[Edge], set[Edge]]:
    """All the imports, and those that it flags as circular."""
    folder = cache / CRUISER
    program = folder / "node_modules/.bin/depcruise"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        run(["npm", "install", "--prefix", folder, "--ignore-scripts", CRUISER, TYPESCRIPT], folder)
    options: dict[str, object] = {"tsPreCompilationDeps": True}
    if (root / "tsconfig.json").exists():
        options["tsConfig"] = {"fileName": "tsconfig.json"}
    rule = {"name": "circles", "severity": "info", "from": {}, "to": {"circular": True}}
    write(root, {"cruise.json": json.dumps({"forbidden": [rule], "options": options})})
    run([program, "--config", "cruise.json", "--output-type", "json", "--output-to", "cruise.out", *sources], root)
    modules = json.loads((root / "cruise.out").read_text())["modules"]
    imports = [(each["source"], to["resolved"], to["circular"]) for each in modules for to in each["dependencies"]]
    flagged = {(start, end) for start, end, is_circular in imports if is_circular and start != end}
    return {(start, end) for start, end, _ in imports}, flagged


def _by_mneme(root: Path, mneme: Path) -> list[list[str]]:
    commit(write(root, {"adrs/0001-circles.md": decision("FORBID_CYCLES", {"value": "**/*.{ts,tsx}"})}))
    report = json.loads(run([mneme, "check", "--all", "--json"], root, accept=(0, 2)))
    return [violation["chain"] for violation in report["violations"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path, metavar="CHECKOUT")
    mneme = Path(sys.executable).with_name("mneme")
    for checkout in parser.parse_args().checkouts:
        for line in compare(checkout.resolve(), mneme, platformdirs.user_cache_path("mneme") / "benchmarks"):
            print(line, flush=True)


if __name__ == "__main__":
    main()
