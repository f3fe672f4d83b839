"""The environments and the projects that the benchmarks run in."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from integrations.demo.offline import write_home

REPOSITORY = Path(__file__).parents[1]
MEMORY = ".mneme/project_memory.json"
HERMES = "hermes-agent==0.19.0"
RELEASE = "4472ba3"  # The last one.
# Compiled files are kept, as they are for users, and the machine's own settings are left out.
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("MNEME_", "HERMES_", "PYTHON", "TERMINAL_"))}
ENVIRONMENT |= {f"GIT_{who}_{what}": "benchmark" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}

_SHOP = {
    ".gitignore": ".hermes/\n__pycache__/\n",
    "docs/notes.md": "# Notes\n",
    "shop/cart.py": "import json\n\n\ndef save(cart):\n    text = json.dumps(cart)\n    return text\n\n\n"
    "def total():\n    return 0\n",
    "shop/old.py": "import pickle\n\n\ndef load(data):\n    return pickle.loads(data)\n",
    "shop/store.py": "def find(db):\n    return db.execute_sql('select 1')\n",
    "shop/windows.py": "a = 1\r\nb = 2\r\n",
    "shop/api/views.py": "def index(store):\n    return store.find()\n",
    "tools/convert.py": "import pickle\n",
    "tools/generate.py": "open('shop/made.py', 'w').write('import ' + 'elkcip'[::-1])\n",
}


def adr(number: int, kind: str, value: str, scope: str = "") -> dict[str, str]:
    """In a form that both gates read."""
    front = f"id: ADR-{number:03}\ntitle: No {value}\nscope: s{number}\n"
    front += "status: accepted\npriority: normal\ndate: 2026-01-01"
    rule = f"- {kind}:\n    value: {value}\n" + (f"    include_paths: ['{scope}']\n" if scope else "")
    return {f"adrs/ADR-{number:03}-rule.md": f"---\n{front}\n---\nWe do without {value}.\n\n## Constraints\n{rule}"}


def run(command: list[Any] | str, cwd: Path, accept: tuple[int, ...] = (0,), **options: Any) -> str:
    options = {"env": ENVIRONMENT, "shell": isinstance(command, str), **options}
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    if done.returncode not in accept:
        sys.exit(f"{command} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def median_seconds(commands: list[list[Any]], cwd: Path, rounds: int) -> list[float]:
    """The commands take turns, so that a busy moment costs each alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for taken, command in zip(times, commands, strict=True):
            start = time.perf_counter()
            run(command, cwd, accept=(0, 1, 2))
            taken.append(time.perf_counter() - start)
    return list(map(statistics.median, times))


def write(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def commit(root: Path) -> Path:
    run("git init -q && git config gc.autoDetach false", root)  # Or git would pack while something is being timed.
    run("git add -A && git commit -qm start && git tag start", root)
    return root


class Stage:
    def __init__(self, cache: Path, scratch: Path) -> None:
        self.cache, self.scratch = cache, scratch
        self.programs = {
            "mneme": self._environment("mneme", HERMES, str(REPOSITORY)),
            "mneme-hq": self._environment("mneme-hq", HERMES, "mneme-hq==0.10.0"),
            "tools": self._environment("tools", "import-linter", "ast-grep-cli"),
        }
        run([self.programs["mneme"] / "pip", "install", REPOSITORY], cache)  # A folder is always installed anew.
        # Each run starts with empty caches, and without the rules of whoever runs it.
        for sort in ("CACHE", "CONFIG", "STATE"):
            ENVIRONMENT[f"XDG_{sort}_HOME"] = str(scratch / f"user-{sort.lower()}")
        self.mneme = self.programs["mneme"] / "mneme"

    def _environment(self, name: str, *requirements: str) -> Path:
        folder = self.cache / name
        if not (folder / "ready").exists():
            run([sys.executable, "-m", "venv", folder], REPOSITORY)
            run([folder / "bin/pip", "install", *requirements], self.cache)
            (folder / "ready").touch()
        return folder / "bin"

    def install_release(self) -> bool:
        """Make the last release a gate too. False if this clone lacks it, as a shallow one does."""
        source = self.cache / f"{RELEASE}-source"
        if not source.exists():
            if not run(["git", "rev-parse", "--quiet", "--verify", f"{RELEASE}^{{commit}}"], REPOSITORY, accept=(0, 1)):
                return False
            run(["git", "archive", f"--prefix={source.name}/", "-o", self.scratch / "release.tar", RELEASE], REPOSITORY)
            run(["tar", "-xf", self.scratch / "release.tar"], self.cache)
        self.programs[RELEASE] = self._environment(RELEASE, HERMES, str(source))
        return True

    def django(self, name: str, version: str = "5.2") -> Path:
        if not (archives := list(self.cache.glob(f"[Dd]jango-{version}.tar.gz"))):
            pip = self.programs["tools"] / "pip"
            run([pip, "download", "--no-deps", "--no-binary=Django", f"Django=={version}"], self.cache)
            archives = list(self.cache.glob(f"[Dd]jango-{version}.tar.gz"))
        (root := self.scratch / name).mkdir()
        run(["tar", "-xf", archives[0], "--strip-components=1"], root)
        return root

    def shop(self, name: str, gate: str | None, more: dict[str, str] | None = None) -> Path:
        rules = adr(1, "FORBID_LITERAL", "pickle", "shop/**") | adr(2, "FORBID_LITERAL", "execute_sql", "shop/api/**")
        root = write(self.scratch / name / "project", _SHOP | rules | (more or {}))
        write_home(root.parent / "hermes", approvals={"mode": "off"})
        plugin = root / ".hermes/plugins/mneme"
        if gate in ("mneme", RELEASE):
            source = REPOSITORY if gate == "mneme" else self.cache / f"{RELEASE}-source"
            shutil.copytree(source / "integrations/hermes-plugin", plugin)
        elif gate:
            write(
                plugin,
                {
                    "plugin.yaml": "name: mneme\n",
                    "__init__.py": "from mneme.integrations.hermes.plugin import register\n",
                },
            )
            run([self.programs[gate] / "mneme", "init"], root)
            run([self.programs[gate] / "mneme", "adr", "import", "adrs", "--memory", MEMORY, "--apply"], root)
        return commit(root)

    def dispatch(self, gate: str | None, root: Path, job: Any) -> Any:
        environment = ENVIRONMENT | {"HOME": str(root.parent), "HERMES_HOME": str(root.parent / "hermes")}
        environment |= {"HERMES_ENABLE_PROJECT_PLUGINS": "true", "TERMINAL_CWD": str(root)}
        environment["MNEME_TIMEOUT"] = "60"  # On a busy machine, a time-out would be counted as a miss.
        command = [self.programs[gate or "mneme"] / "python", "-P", Path(__file__).with_name("dispatch.py")]
        return json.loads(run(command, root, input=json.dumps(job), env=environment).splitlines()[-1])
