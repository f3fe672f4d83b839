"""A Python project's own import-linter contracts as mneme rules, on random added imports.

    python -m benchmarks.contracts CHECKOUT

It was written for kedro-org/kedro. It works on a copy of the package, and runs none of its code.
"""

import argparse
import json
import os
import random
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from benchmarks.stage import Stage, commit, run, write

CHECKOUT = "BENCHMARK_KEDRO_CHECKOUT"
TRIALS = 200


def measure(stage: Stage) -> Iterator[str]:
    if CHECKOUT not in os.environ:
        yield f"Not measured. Set {CHECKOUT} to the path of a clone of kedro-org/kedro."
        return
    lint_imports = stage.programs["tools"] / "lint-imports"
    yield from compare(Path(os.environ[CHECKOUT]), stage.scratch / "contracts", stage.mneme, lint_imports)


def compare(checkout: Path, root: Path, mneme: Path, lint_imports: Path) -> Iterator[str]:
    settings = tomllib.loads((checkout / "pyproject.toml").read_text())["tool"]["importlinter"]
    package = settings["root_package"]
    shutil.copytree(checkout / package, root / package)
    modules = _modules(root, package)
    contracts = [contract | {"name": f"ADR-{n:04}"} for n, contract in enumerate(settings["contracts"], 1)]
    configuration = {"tool": {"importlinter": {"root_package": package, "contracts": contracts}}}
    write(root, {"pyproject.toml": tomlkit.dumps(configuration)})
    write(root, {f"adrs/{each['name']}-contract.md": decision(*_rule(each, modules)) for each in contracts})
    commit(root)

    def verdicts(*subject: str) -> tuple[set[str], set[str]]:
        report = json.loads(run([mneme, "check", *subject, "--json"], root, accept=(0, 2)))
        printed = run([lint_imports, "--no-cache"], root, accept=(0, 1))
        assert "Contracts:" in printed, printed
        ours = {violation["decision_id"] for violation in report["violations"]}
        return ours, set(re.findall(r"(ADR-\d+) BROKEN", printed))

    assert verdicts("--all") == (set(), set())
    chooser = random.Random(0)
    broken, differences = 0, []
    for _ in range(TRIALS):
        importer, imported = chooser.sample(sorted(modules), 2)
        statement = _statement(chooser, imported)
        text = (root / modules[importer]).read_text()
        write(root, {modules[importer]: f"{text}\n{statement}\n"})
        ours, theirs = verdicts("--base", "HEAD")
        write(root, {modules[importer]: text})
        if theirs:
            broken += 1
        if ours != theirs:
            differences.append(f"- {statement!r} in {importer}: mneme {sorted(ours)}, import-linter {sorted(theirs)}")
    revision = run("git rev-parse --short HEAD", checkout).strip()
    yield (
        f"{package} at {revision}, {len(contracts)} contracts: of {TRIALS} random added imports, "
        f"{TRIALS - len(differences)} break the same contracts for mneme as for import-linter. "
        f"{broken} of them break at least one."
    )
    yield from differences


def decision(kind: str, fields: dict[str, Any]) -> str:
    lines = "".join(f"    {name}: {json.dumps(value)}\n" for name, value in fields.items())
    return f"# A rule\n\n## Status\n\nAccepted\n\n## Constraints\n\n```mneme\n- {kind}:\n{lines}```\n"


def _modules(root: Path, package: str) -> dict[str, str]:
    """Each module's file, for the modules that can be imported by name."""
    modules = {}
    for file in (root / package).rglob("*.py"):
        path = file.relative_to(root)
        is_in_packages = all((root / folder / "__init__.py").exists() for folder in path.parents[:-1])
        if is_in_packages and all(part.isidentifier() for part in path.with_suffix("").parts):
            modules[".".join(path.with_suffix("").parts).removesuffix(".__init__")] = str(path)
    return modules


def _rule(contract: dict[str, Any], modules: dict[str, str]) -> tuple[str, dict[str, Any]]:
    # To import-linter an ignored import is between two modules, and not what is below them. A file's path says that.
    edges = [edge.split(" -> ") for edge in contract.get("ignore_imports", ())]
    fields = {"indirect": True, "ignore_imports": [f"{modules[start]} -> {modules[end]}" for start, end in edges]}
    if contract["type"] == "layers":
        container = f"{contract['containers']}." if "containers" in contract else ""
        return "REQUIRE_LAYERS", {"value": [container + layer for layer in contract["layers"]], **fields}
    if contract["type"] == "independence":
        return "REQUIRE_INDEPENDENCE", {"value": contract["modules"], **fields}
    assert contract["type"] == "forbidden", contract["type"]
    scope = [modules[name].replace("__init__.py", "**") for name in contract["source_modules"]]
    return "FORBID_DEPENDENCY", {"value": contract["forbidden_modules"], "include_paths": scope, **fields}


def _statement(chooser: random.Random, module: str) -> str:
    parent, _, name = module.rpartition(".")
    forms = [f"import {module}", f"from {module} import something", f"def later():\n    import {module} as it"]
    return chooser.choice([*forms, f"from {parent} import {name}"] if parent else forms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, metavar="CHECKOUT")
    parser.add_argument("--lint-imports", type=Path, default=Path("lint-imports"), metavar="PROGRAM")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mneme = Path(sys.executable).with_name("mneme")
        for line in compare(args.checkout, Path(scratch), mneme, args.lint_imports):
            print(line, flush=True)


if __name__ == "__main__":
    main()
