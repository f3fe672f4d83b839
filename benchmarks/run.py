"""Run the benchmarks, and print their results as Markdown. The environments are kept in ~/.cache/mneme."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    agreement,
    contracts,
    conversation,
    cycles,
    governance,
    graph,
    hooks,
    kinds,
    linters,
    loads,
    monorepo,
    packs,
    pushes,
    resolution,
    scaling,
    speed,
    trial,
)
from benchmarks.stage import Stage
from mneme.workspace.root import user_folder

PARTS = {
    "governance": governance.measure,
    "block": speed.block,
    "speed": speed.measure,
    "hooks": hooks.measure,
    "kinds": kinds.measure,
    "pushes": pushes.measure,
    "conversation": conversation.measure,
    "graph": graph.measure,
    "monorepo": monorepo.measure,
    "trial": trial.measure,
    "bulk": loads.bulk,
    "loads": loads.measure,
    "scaling": scaling.measure,
    "agreement": agreement.measure,
    "resolution": resolution.measure,
    "contracts": contracts.measure,
    "cycles": cycles.measure,
    "linters": linters.measure,
    "packs": packs.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    names = parser.parse_args().only or PARTS
    cache = Path(user_folder("XDG_CACHE_HOME"), "benchmarks")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        stage = Stage(cache, Path(scratch).resolve())
        for name in names:
            print(f"\n## {name.capitalize()}\n")
            for line in PARTS[name](stage):
                print(line, flush=True)


if __name__ == "__main__":
    main()
