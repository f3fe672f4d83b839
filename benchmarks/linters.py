"""FOLLOW_LINTER's verdicts against the real linters', on the probes of tests/linters/cases.py."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.stage import ENVIRONMENT, Stage, commit, run, write
from tests.linters.cases import CASES, PACKAGE

_FROM_PYPI = ("ruff==0.17.8", "import-linter==2.18", "tach==0.35.3")
_FROM_NPM = (
    *("eslint@9.39.5", "typescript-eslint@8.78.0", "typescript@5.9.3"),
    *("oxlint@1.99.0", "@biomejs/biome@2.6.12", "dependency-cruiser@16.10.4"),
)
_FROM_CONDA_FORGE = ("golangci-lint", "go-nocgo")
# Each fails with a status other than 0, and then its output has this, unless it is the linter that broke.
_COMMANDS = {
    "ruff": ("ruff check --no-cache --ignore F401 .", "TID25"),
    "import-linter": ("lint-imports --no-cache", "BROKEN"),
    "tach": ("tach check", "Cannot use"),
    "eslint": ('eslint --parser "$PARSER" $EXTENSIONS .', "no-restricted-"),
    "oxlint": ("oxlint .", "no-restricted-"),
    "biome": ("biome lint .", "noRestricted"),
    "dependency-cruiser": ("depcruise --config -- .", "dependency violations"),
    "golangci": ("golangci-lint run", r"\((depguard|forbidigo)\)"),
}


def measure(stage: Stage) -> Iterator[str]:
    yield from compare(_installed(stage.cache / "linters"), stage.mneme, stage.scratch)


def _installed(tools: Path) -> Path:
    if not (tools / "ready").exists():
        write(tools, {"package.json": "{}"})
        run([sys.executable, "-m", "venv", "py"], tools)
        run(["py/bin/pip", "install", *_FROM_PYPI], tools)
        run(["npm", "install", "--no-package-lock", *_FROM_NPM], tools)
        run(["micromamba", "create", "--yes", "--prefix", tools / "go", "-c", "conda-forge", *_FROM_CONDA_FORGE], tools)
        (tools / "ready").touch()
    return tools


def compare(tools: Path, mneme: Path, scratch: Path) -> Iterator[str]:
    probes: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    differences = []
    for number, (name, (files, bad, good)) in enumerate(CASES.items()):
        root = commit(write(scratch / f"linter-{number}", PACKAGE | files))
        (draft,) = json.loads(run([mneme, "draft", "--write", "--json"], root))
        linter = draft["rule"].split()[-1]
        run(f"'{mneme}' accept --all && git add -A && git commit -qm follow", root)
        for path, text in bad + good:
            write(root, {path: text + "\n"})
            ours = json.loads(run([mneme, "check", "--json"], root, accept=(0, 2)))["verdict"]
            theirs = _verdict(linter, tools, root)
            probes[linter] += 1
            agreed[linter] += ours == theirs
            if ours != theirs:
                differences.append(f"- {name}, {path} with {text!r}: mneme gives {ours}, and {linter} {theirs}")
            run("git checkout -q . && git clean -qfd", root)
    yield from ("| Linter | Probes | The same verdict |", "|---|---|---|")
    yield from (f"| {linter} | {probes[linter]} | {agreed[linter]} |" for linter in probes)
    yield from ("", *differences)


def _verdict(linter: str, tools: Path, root: Path) -> str:
    folders = [str(tools / folder) for folder in ("py/bin", "node_modules/.bin", "go/bin")]
    environment = ENVIRONMENT | {"PATH": os.pathsep.join([*folders, os.environ["PATH"]]), "PYTHONPATH": "src"}
    environment |= {"PARSER": str(tools / "node_modules/@typescript-eslint/parser/dist/index.js")}
    environment |= {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    if not any(root.glob("eslint.config.*")):
        environment |= {"ESLINT_USE_FLAT_CONFIG": "false", "EXTENSIONS": "--ext .js,.ts"}
    command, mark = _COMMANDS[linter]
    done = subprocess.run(command, shell=True, cwd=root, env=environment, capture_output=True, encoding="utf-8")
    output = done.stdout + done.stderr
    if not done.returncode:
        return "PASS"
    return "FAIL" if re.search(mark, output) else f"an error: {' '.join(output.split())[-300:]}"
