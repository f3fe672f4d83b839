"""Scratch projects, and running the command in them."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).parents[2]
PLUGIN = REPOSITORY / "integrations/hermes-plugin"
BAD = "import legacy_client\n"
APP = "import gateway\n\n\ndef fetch(url):\n    reply = gateway.get(url)\n    return reply.text\n"
DEBT = "import legacy_client\n\n\ndef old(url):\n    return legacy_client.get(url)\n"
ADR_PATH = "adrs/0001-http.md"
SCOPED_RULE = "FORBID_LITERAL:\n    value: legacy_client\n    include_paths: [src/**]\n    instead: Use gateway."


def adr(*rules, title="1. HTTP goes through the gateway", status="Accepted"):
    bullets = "".join(f"- {rule}\n" for rule in rules)
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nThe old client has no timeouts.\n\n## Constraints\n\n{bullets}"


# Rules about the workflow, and how a read, a search, a tool and a commit are refused under them.
WORKFLOW = adr(
    "FORBID_READ: keys.txt",
    "FORBID_TOOL: mneme/mneme_show",
    "REQUIRE_PATTERN: {value: '^(feat|fix): ', in: commit_subject}",
)
REFUSALS = ("reads keys.txt", "reads keys.txt", "uses the tool mneme/mneme_show", "a commit's subject must match")

STANDARD = {
    ".gitignore": ".hermes/\nbuild/\n__pycache__/\n",
    ADR_PATH: adr(SCOPED_RULE),
    "src/app.py": APP,
    "src/debt.py": DEBT,
}


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def places(self):
        return places(self.json)


def places(report):
    return [f"{v['input_path']}:{v['line']}" if v["line"] else v["input_path"] for v in report["violations"]]


def tree(root):
    found = (path for path in Path(root).rglob("*") if path.is_file() and not path.is_symlink())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in found}


class Folder:
    def __init__(self, root):
        self.root = Path(os.path.realpath(root))
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def sh(self, command):
        done = subprocess.run(["bash", "-ec", command], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self, files=None):
        self.write(files or {}).sh(
            "[ -e .git ] || git init -q -b main; git add -A; git commit -q --allow-empty -m state"
        )
        return self
