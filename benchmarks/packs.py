"""How often the four packs interrupt real work, and what they stop beside cc-safety-net.

    python -m benchmarks.packs [--list] [REPOSITORY...]

The comparison needs node and npm. Commands are only judged. None is run, and nothing of a repository is run.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import yaml

from benchmarks.stage import ENVIRONMENT, REPOSITORY, Stage, commit, run, write
from mneme import Gate
from mneme.model import FileChange, Report
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository

PEER = "cc-safety-net@2.4.5"
REPOSITORIES = "BENCHMARK_PACK_REPOSITORIES"  # Their paths, joined as in PATH.
COMMITS = 500
PACKS = ("safe-git", "secrets", "honest-tests", "no-suppressions")
COMMANDS = Path(__file__).with_name("pack_commands.yaml")

_FILES = ".env .env.local .env.example .npmrc app.py src/cart.py id_rsa id_rsa.pub tls/server.key tls/server.pem"
_ARCHIVES = (".gz", ".zip", ".jar")
_FENCED = re.compile(r"(?ms)^ *```(?:sh|bash|shell|console|zsh)\n(.*?)^ *```")
_ASK_THE_PEER = """
import { readFileSync } from 'node:fs'
import { checkCommand } from 'cc-safety-net/api'
const { commands, cwd } = JSON.parse(readFileSync(0, 'utf8'))
console.log(JSON.stringify(commands.map((command) => checkCommand({ command, cwd }).kind !== 'allow')))
"""


def measure(stage: Stage) -> Iterator[str]:
    paths = [Path(path) for path in os.environ.get(REPOSITORIES, "").split(os.pathsep) if path]
    if not paths:
        yield f"No commits are replayed. Set {REPOSITORIES} to the paths of some git repositories."
    yield from report(paths, stage.cache, stage.scratch)


def report(repositories: list[Path], cache: Path, scratch: Path, lists: bool = False) -> Iterator[str]:
    root = project_with_packs(scratch / "packs")
    gate = Gate.open(root)
    yield f"| Project | Commits | {' | '.join(PACKS[1:])} |\n|---|---|---|---|---|"
    for path in repositories:
        yield from _replay(gate, path, lists)
    labelled = yaml.safe_load(COMMANDS.read_text(encoding="utf-8"))
    groups = {name: text.strip().splitlines() for name, text in labelled.items()}
    groups["From the projects"] = sorted({line for path in repositories for line in _ordinary_commands(path)})
    yield f"\n| Commands | Count | mneme stops | {PEER} stops | Only mneme | Only the peer |\n|---|---|---|---|---|---|"
    for name, commands in groups.items():
        ours = {command for command in commands if _packs_in(gate.check_command(command)) & set(PACKS[:2])}
        theirs = stopped_by_the_peer(commands, root, cache)
        counts = [len(each) for each in (commands, ours, theirs, ours - theirs, theirs - ours)]
        yield f"| {name} | {' | '.join(map(str, counts))} |"
        if lists:
            yield from (f"    {'mneme' if line in ours else 'peer'}: {line!r}" for line in sorted(ours ^ theirs))


def project_with_packs(root: Path) -> Path:
    """It has each sort of file that the commands name."""
    files = dict.fromkeys(_FILES.split(), "a\n") | {".gitignore": ".env\n.env.local\n"}
    for name in PACKS:
        files[f".mneme/shared/{name}/rules.md"] = (REPOSITORY / f"mneme/packs/{name}.md").read_text(encoding="utf-8")
    commit(write(root, files))
    run("git switch -qC main && git branch topic && git switch -qc work", root)
    return root


def _packs_in(report: Report) -> set[str]:
    return {finding.decision.id.partition("/")[0] for finding in report.findings}


def _replay(gate: Gate, path: Path, lists: bool) -> Iterator[str]:
    repository = _opened(path)
    commits = repository.lines("rev-list", "--no-merges", "--min-parents=1", "-n", str(COMMITS), "HEAD")
    asked: Counter[str] = Counter()
    for name in commits:
        report = gate.check_changes(_changes_of(repository, name))
        asked.update(_packs_in(report))
        for finding in report.findings[:2] if lists else ():
            yield f"    {name[:8]} {finding.decision.id} {finding.path}: {finding.snippet or finding.trigger}"[:200]
    rates = [f"{asked[pack]} ({asked[pack] / len(commits):.1%})" for pack in PACKS[1:]]
    yield f"| {path.name} at {commits[0][:7]} | {len(commits)} | {' | '.join(rates)} |"


def _opened(path: Path) -> Repository:
    top = str(path.resolve())
    return Repository(top, top)


def _changes_of(repository: Repository, name: str) -> list[FileChange]:
    paths = [path for path in repository.changed_between(f"{name}^", name) if not path.endswith(_ARCHIVES)]
    before, after = (repository.contents(repository.tree(each, paths), paths) for each in (f"{name}^", name))
    return [FileChange(path, before.get(path), after.get(path)) for path in paths if path in before or path in after]


def _ordinary_commands(path: Path) -> Iterator[str]:
    """The lines of a project's workflows, and of the shell examples in its Markdown."""
    repository = _opened(path)
    tree = GitTree.of_commit(repository.top, repository, repository.commit_id("HEAD"))
    for name in tree.paths():
        scripts = []
        if name.endswith(".md"):
            scripts = _FENCED.findall(tree.text(name) or "")
        elif re.fullmatch(r"\.github/workflows/.*\.ya?ml", name):
            jobs = yaml.safe_load(tree.text(name) or "").get("jobs", {}).values()
            scripts = [step["run"] for job in jobs for step in job.get("steps", ()) if "run" in step]
        for script in scripts:
            lines = (line.strip().removeprefix("$ ") for line in str(script).replace("\\\n", " ").splitlines())
            yield from (line for line in lines if re.match(r"[a-z.][\w./-]* \S", line))


def stopped_by_the_peer(commands: list[str], root: Path, cache: Path) -> set[str]:
    folder = cache / PEER
    if not (folder / "node_modules").exists():
        folder.mkdir(parents=True, exist_ok=True)
        run(["npm", "install", "--prefix", folder, "--ignore-scripts", PEER], folder)
    question = json.dumps({"commands": commands, "cwd": str(root)})
    environment = ENVIRONMENT | {"HOME": str(root.parent / "home")}
    answers = run(["node", "--input-type=module", "-e", _ASK_THE_PEER], folder, input=question, env=environment)
    return {command for command, is_stopped in zip(commands, json.loads(answers), strict=True) if is_stopped}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--list", action="store_true", help="list the findings, and where the two tools differ")
    options = parser.parse_args()
    cache = platformdirs.user_cache_path("mneme") / "benchmarks"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for line in report(options.repositories, cache, Path(scratch).resolve(), options.list):
            print(line, flush=True)


if __name__ == "__main__":
    main()
