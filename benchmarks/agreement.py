"""mneme's reading of Django 5.2's imports, against import-linter's and the `ast` module's."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

from benchmarks.stage import Stage, adr, commit, run, write
from mneme.languages.imports import imports_of, resolve
from mneme.languages.source import Source
from mneme.workspace.disk_tree import DiskTree

LAYER_FILES = {
    **adr(1, "FORBID_DEPENDENCY", "django.http", "django/db/**"),
    **adr(2, "FORBID_DEPENDENCY", "django.forms", "django/db/**"),
    ".importlinter": "[importlinter]\nroot_package = django\n[importlinter:contract:1]\nname = layers\n"
    "type = forbidden\n"
    "source_modules = django.db\nforbidden_modules =\n django.http\n django.forms\nallow_indirect_imports = true\n",
}


def measure(stage: Stage) -> Iterator[str]:
    root = commit(write(stage.django("agreement"), LAYER_FILES))
    report = json.loads(run([stage.mneme, "check", "--all", "--json"], root, accept=(2,)))
    ours = {
        (re.sub(r"(/__init__)?\.py", "", v["input_path"]).replace("/", "."), v["line"]) for v in report["violations"]
    }
    listing = run([stage.programs["tools"] / "lint-imports", "--no-cache"], root, accept=(1,))
    theirs = {(module, int(line)) for module, line in re.findall(r"([\w.]+)\s+->\s+[\w.]+\s+\(l\.(\d+)\)", listing)}
    yield f"Layer rule: mneme finds {len(ours)} imports, import-linter {len(theirs)}; {len(ours ^ theirs)} differ."
    tree = DiskTree(str(root))
    files = total = different = 0
    for path in sorted(root.rglob("*.py")):
        try:
            expected = Counter(_by_ast(root, path))
        except SyntaxError:  # Django keeps one for its own tests.
            continue
        source = Source(str(path.relative_to(root)), path.read_text(), tree)
        found = Counter(_by_mneme(source))
        files += 1
        total += expected.total()
        if found != expected:
            different += 1
            yield f"{source.path}: {found - expected} against {expected - found}"
    yield f"Against `ast`: {total:,} imports in {files:,} files; {different} files differ."


def _by_mneme(source: Source) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Dynamic imports, and relative ones that lead out of the project, are left out on both sides."""
    for found in imports_of(source).found:
        (module,) = resolve(source.project, source.path, found._replace(members=()))
        level = len(found.module) - len(found.module.lstrip("."))
        if found.bindings and level <= source.path.count("/"):
            yield ".".join(module.names[0]), found.members


def _by_ast(root: Path, path: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    folders = [folder for folder in path.parents if folder.is_relative_to(root) and folder != root]
    top = next((folder for folder in reversed(folders) if (folder / "__init__.py").exists()), path.parent)
    depth = len(path.parent.relative_to(top.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, ()) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(folders):
            package = ".".join(path.parent.parts[-max(depth, node.level) :])  # Past the top is a namespace package.
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module, tuple(alias.name for alias in node.names if alias.name != "*")
