"""mneme's resolution of a TypeScript repository's imports, against the TypeScript compiler's.

    python -m benchmarks.resolution CHECKOUT...

It needs node and npm. It runs none of a checkout's code or JavaScript configuration, and changes nothing there.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from benchmarks.stage import Stage, run
from mneme.languages.imports import imports_of, resolve
from mneme.languages.reader import Origin, Target
from mneme.languages.source import Source
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.tree import Tree

TYPESCRIPT = "typescript@5.9.3"
CHECKOUTS = "BENCHMARK_TYPESCRIPT_CHECKOUTS"  # Their paths, joined as in PATH.
MOST_LISTED = 10


def measure(stage: Stage) -> Iterator[str]:
    checkouts = [Path(path) for path in os.environ.get(CHECKOUTS, "").split(os.pathsep) if path]
    if not checkouts:
        yield f"Not measured. Set {CHECKOUTS} to the paths of some TypeScript repositories."
    for checkout in checkouts:
        yield from compare(checkout.resolve(), stage.cache)


def compare(checkout: Path, cache: Path) -> Iterator[str]:
    tree = DiskTree(str(checkout))
    counts: Counter[str] = Counter()
    differences = []
    for path, theirs in _by_the_compiler(checkout, cache).items():
        ours = _by_mneme(tree, path)
        for specifier, expected in theirs.items():
            target = ours.get(specifier)
            if expected is None:
                counts[target.origin.name if target else "unread"] += 1
            elif target and target.path == expected:
                counts["same"] += 1
            else:
                found = (target.path or target.origin.name) if target else "not read"
                differences.append(f"- {path}: `{specifier}` is {expected} to the compiler, and {found} to mneme")
    internal = counts["same"] + len(differences)
    commit = run("git rev-parse --short HEAD", checkout).strip()
    yield (
        f"{checkout.name} at {commit}: {counts['same']:,} of the {internal:,} imports that the compiler resolves to a "
        f"file of the repository get the same file ({counts['same'] / max(internal, 1):.2%}). Of the others, mneme "
        f"resolves {counts[Origin.PROJECT.name]:,} inside the repository (assets, and packages that are not built), "
        f"calls {counts[Origin.UNRESOLVED.name]:,} unresolved, and does not read {counts['unread']:,}."
    )
    yield from differences[:MOST_LISTED]


def _by_the_compiler(checkout: Path, cache: Path) -> dict[str, dict[str, str | None]]:
    folder = cache / TYPESCRIPT
    if not (folder / "node_modules/typescript").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run(["npm", "install", "--prefix", folder, "--ignore-scripts", TYPESCRIPT], folder)
    command = ["node", Path(__file__).with_suffix(".cjs"), folder / "node_modules/typescript", checkout]
    resolved: dict[str, dict[str, str | None]] = json.loads(
        run(command, folder, input=run("git ls-files -z", checkout))
    )
    return resolved


def _by_mneme(tree: Tree, path: str) -> dict[str, Target]:
    imports = imports_of(Source(path, tree.text(path) or "", tree)).found
    return {found.module: target for found in imports for target in resolve(tree, path, found)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path, metavar="CHECKOUT")
    for checkout in parser.parse_args().checkouts:
        for line in compare(checkout.resolve(), platformdirs.user_cache_path("mneme") / "benchmarks"):
            print(line, flush=True)


if __name__ == "__main__":
    main()
