"""The cache never changes the graph, and spares the work that it is there to spare."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from mneme import limits
from mneme.index import background, cache, graph, memory, pace, parsing, store
from mneme.index.graph import Graph
from mneme.languages.imports import imports_of, resolve
from mneme.languages.source import Source
from mneme.rules.imports.graph.components import components, shortest_path
from mneme.workspace import helpers
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.tree import EmptyTree

PYTHON = ["", "import a.b", "from . import b, c", "from a import c", "import b", "from ..b import x", "import a.b.c"]
SCRIPT = ["", "import './b'", "import '@/b'", "import 'w'", "import '../a/b'", "import './b/index.js'", "import '#b'"]
TEXTS = {
    **dict.fromkeys(["a/__init__.py", "a/b.py", "a/b/__init__.py", "a/b/c.py", "a/c.py", "b.py", "src/a/b.py"], PYTHON),
    **dict.fromkeys(["a/a.ts", "a/b.ts", "a/b.js", "a/b/index.ts", "w/index.ts", "w/main.ts", "w/b.ts"], SCRIPT),
    "a/pyproject.toml": [""],
    "tsconfig.json": ['{"compilerOptions": {"paths": {"@/*": ["./%s/*"]}}}' % name for name in "aw"],  # noqa: UP031
    "package.json": ["{}", '{"workspaces": ["*"]}', '{"imports": {"#b": "./a/b.ts"}}'],
    "w/package.json": ['{"name": "w"}', '{"name": "w", "main": "main.ts"}'],
    "go.mod": ["module m", "module n"],
    "a/x.go": ["package a", 'package a\nimport "m/w"'],
    "w/x.go": ["package w"],
    "w/y.go": ["package w"],
    "A.java": ["package p; import q.B; class A {}"],
    "B.java": ["package q;\nclass B {}", "package r;\nclass B {}"],
}
EDITS = st.sampled_from([(path, text) for path, texts in TEXTS.items() for text in (*texts, None)])
PROJECT = {"a/__init__.py": "", "a/b.py": "import a.c\nimport a.d\n", "a/c.py": "import os\n", "e/f.py": "import a.c\n"}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    memory.forget()


def tree_of(files):
    return EmptyTree("/project").with_pending(dict(files))


def from_the_index(files):
    built = Graph(tree_of(files))
    built.load(files)
    return {path: [found.targets for found in built.node(path).imports] for path in files}


def afresh(files):
    tree = tree_of(files)
    imports = {path: imports_of(Source(path, text, tree)).found for path, text in files.items()}
    return {path: [resolve(tree, path, found) for found in imports[path]] for path in files}


@given(st.lists(st.tuples(st.lists(EDITS, min_size=1, max_size=12), st.booleans()), min_size=2, max_size=5))
def test_the_graph_after_any_changes_is_the_one_built_afresh(changes):
    files = {}
    for edits, is_a_new_process in changes:
        files = {path: text for path, text in (files | dict(edits)).items() if text is not None}
        if is_a_new_process:
            memory.forget()
        assert from_the_index(files) == afresh(files)


@pytest.fixture
def work(monkeypatch):
    """The files that are parsed, and those that are resolved."""
    done = {"parsed": set(), "resolved": set()}
    monkeypatch.setattr(parsing, "imports_of", lambda source: done["parsed"].add(source.path) or imports_of(source))
    monkeypatch.setattr(graph, "resolve", lambda *given: done["resolved"].add(given[1]) or resolve(*given))
    return done


@pytest.mark.parametrize(
    ("edits", "parsed", "resolved"),
    [
        ({}, set(), set()),
        ({"a/c.py": "import sys\n"}, {"a/c.py"}, {"a/c.py"}),
        ({"a/d.py": "x = 1\n"}, {"a/d.py"}, {"a/b.py"}),
        ({"a/copy.py": PROJECT["a/b.py"]}, set(), {"a/copy.py"}),
    ],
)
def test_only_what_a_change_touches_is_done_again(request, edits, parsed, resolved):
    from_the_index(PROJECT)
    memory.forget()
    done = request.getfixturevalue("work")
    from_the_index(PROJECT | edits)
    assert done == {"parsed": parsed, "resolved": resolved}


def run_sql(statement):
    with closing(sqlite3.connect(store.path())) as database, database:
        database.executescript(statement)


def overwrite():
    with open(store.path(), "wb") as file:
        file.write(b"not a database" * 100)


@pytest.mark.parametrize(
    "damage",
    [
        overwrite,
        lambda: os.truncate(store.path(), 5000),
        lambda: run_sql("UPDATE entries SET value = (SELECT min(value) FROM entries)"),
        lambda: run_sql("UPDATE entries SET value = 7"),
        lambda: run_sql("DROP TABLE entries; CREATE TABLE entries (other)"),
    ],
)
def test_a_damaged_cache_is_built_again(request, damage):
    from_the_index(PROJECT)
    damage()
    memory.forget()
    assert from_the_index(PROJECT) == afresh(PROJECT)
    memory.forget()
    done = request.getfixturevalue("work")
    assert from_the_index(PROJECT) == afresh(PROJECT)
    assert done["parsed"] == set()


def test_another_version_finds_nothing(monkeypatch, request):
    from_the_index(PROJECT)
    memory.forget()
    monkeypatch.setattr(cache, "_readers_digest", lambda: b"another")
    done = request.getfixturevalue("work")
    from_the_index(PROJECT)
    assert done["parsed"] == PROJECT.keys()


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert from_the_index(PROJECT) == afresh(PROJECT)


def test_the_cache_keeps_to_its_bound(monkeypatch):
    monkeypatch.setattr(limits, "INDEX_BYTES", 50_000)
    for number in range(20):
        store.write({bytes([number]): os.urandom(10_000)})
        assert os.path.getsize(store.path()) < 70_000


def test_several_processes_can_write_at_once():
    script = (
        "import sys; from mneme import limits; from mneme.index import store; limits.INDEX_LOCK_SECONDS = 60\n"
        "for n in range(30): store.write({f'{sys.argv[1]}{n}'.encode(): sys.argv[1].encode()})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    expected = {f"{name}{number}".encode(): name.encode() for name in "abc" for number in range(30)}
    assert store.read(expected) == expected


def on_disk(folder):
    return DiskTree(str(folder.root))


def imports_in(tree, paths):
    built = Graph(tree)
    built.load(paths)
    return {path: [target.path for found in built.node(path).imports for target in found.targets] for path in paths}


def test_what_a_helper_has_read_is_not_read_again_and_it_runs_nothing_of_the_project(folder, work):
    folder.write({**PROJECT, "json.py": "raise SystemExit", "mneme/__init__.py": "raise SystemExit"})
    settle()
    with helpers.shared_out(graph.Indexer(str(folder.root)), [list(PROJECT)], 1) as job:
        job.wait()
    assert imports_in(on_disk(folder), list(PROJECT))["e/f.py"] == ["a/c.py"]
    assert work == {"parsed": set(), "resolved": set()}


@pytest.mark.parametrize("python", [sys.executable, "no such program"])
def test_a_large_load_is_whole_whatever_the_helpers_do(folder, monkeypatch, python):
    monkeypatch.setattr(limits, "INDEXED_FILES_FOR_A_CORE", 2)
    monkeypatch.setattr(limits, "INDEX_BATCH_FILES", 4)
    monkeypatch.setattr(sys, "executable", python)
    files = {f"m{number}.py": f"import m{(number + 1) % 9}\n" for number in range(9)}
    told = []
    with pace.reporting_to(lambda done, total: told.append((done, total))):
        found = imports_in(on_disk(folder.write(files)), list(files))
    assert found == {f"m{number}.py": [f"m{(number + 1) % 9}.py"] for number in range(9)}
    assert told == [(4, 9), (8, 9)]


def test_a_commit_is_not_read_once_the_disk_is_indexed(folder, monkeypatch):
    root = str(folder.commit(PROJECT).root)
    background.build(on_disk(folder)).join()
    memory.forget()
    read = []
    monkeypatch.setattr(GitTree, "read_many", lambda _tree, paths: read.extend(paths) or {})
    assert imports_in(GitTree.of_head(root, Repository.around(root)), ["e/f.py"]) == {"e/f.py": ["a/c.py"]}
    assert "e/f.py" not in read


def settle():
    """A file that has only just changed is never taken to be as it was."""
    time.sleep(0.05)


def test_what_is_remembered_follows_the_disk(folder):
    def resolved():
        settle()
        return imports_in(on_disk(folder), ["src/a.ts"])["src/a.ts"]

    folder.write({"src/a.ts": "import './b'", "src/b/index.ts": "", "src/c.ts": ""})
    assert resolved() == resolved() == ["src/b/index.ts"]
    folder.write({"src/b.ts": ""})
    assert resolved() == ["src/b.ts"]
    (folder.root / "src/b.ts").unlink()
    (folder.root / "src/b.ts").symlink_to("c.ts")
    assert resolved() == ["src/c.ts"]
    folder.write({"src/a.ts": "import './b/'"})
    assert resolved() == ["src/b/index.ts"]


PIECES = {
    "a.py": [
        *("import a\n", "from b import (\nc,\n)\n", "from d import *\n", "x = used()\n", "@wrap\n", "oops(\n"),
        *("def f():\n    import e\n", "class C:\n    def g(self): ...\n", '"""\n', "if TYPE_CHECKING:\n    import h\n"),
        *("from importlib import import_module as load\n", "def k():\n    load('m')\n", "é = 1\r\n"),
    ],
    "a.ts": [
        *("import a from './a'\n", "export * from './b'\n", "export const c = 1\n", "const d = `\n", "`\n", "/*\n"),
        *("*/\n", "function f() {\n", "}\n", "const e = require('e')\n", "type T = import('t').T\n", "class é {}\n"),
    ],
}


@pytest.mark.parametrize("path", PIECES)
@settings(suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_the_top_of_a_file_gives_the_imports_of_the_whole(path, data):
    source = Source(path, "".join(data.draw(st.lists(st.sampled_from(PIECES[path]), max_size=8))))
    assume(not source.tree.has_error)
    of_the_whole = sorted(source.language.reader.read(source), key=lambda found: found.start)
    assert list(imports_of(source).found) == of_the_whole


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_nodes_share_a_component_if_each_reaches_the_other(edges):
    successors = {node: [end for start, end in sorted(edges) if start == node] for node in range(8)}
    leaders = components(successors)
    for one in successors:
        for other in successors:
            both_ways = shortest_path(successors.get, one, other) and shortest_path(successors.get, other, one)
            assert (leaders[one] == leaders[other]) == bool(both_ways)
