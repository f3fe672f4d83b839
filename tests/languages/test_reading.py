"""What holds for every language, whatever the text."""

import subprocess
import sys

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from mneme.errors import NoReader
from mneme.languages.calls import calls_of, reached_through_imports
from mneme.languages.imports import imports_of, resolve
from mneme.languages.reader import FileImports
from mneme.languages.source import Source
from mneme.languages.table import has_reader
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.tree import EmptyTree
from tests.languages.test_cases import CASES

SAMPLES = [
    (path, text, case.values[0].get("files", {}))
    for case in CASES
    for path, text in case.values[0]["writes"].items()
    if has_reader(path)
]
DEBRIS = st.sampled_from(["", "\n", "\0", "é", "\ud800", "..", "::", "/", "\\", "*", "(", "{", "}", "'", '"', "<", ";"])


@settings(max_examples=200, deadline=None)
@given(st.sampled_from(SAMPLES), st.data())
def test_damaged_code_gives_imports_that_can_be_stored_and_that_resolve_inside_the_project(sample, data):
    path, text, files = sample
    for _ in range(data.draw(st.integers(0, 3))):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(DEBRIS) + text[start + data.draw(st.integers(0, 12)) :]
    tree = EmptyTree("/").with_pending({**files, path: text})
    source = Source(path, text, tree)
    try:
        imports = imports_of(source)
    except NoReader:
        assert path.endswith(".ipynb")
        return
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(imports), type=FileImports) == imports
    assert imports_of(Source(f"elsewhere/{path}", text)) == imports
    for found in [*imports.found, *(mention for _, mention in reached_through_imports(source))]:
        assert 0 <= found.start <= found.end <= len(source.data)
        assert all(tree.is_file(file) for target in resolve(tree, path, found) for file in target.files)
    assert calls_of(source, ("a", "name", "that", "is", "absent")) == []


@given(st.text("aé€😀\n", max_size=30), st.randoms())
def test_columns_count_characters_in_any_order(text, random):
    source = Source("a.txt", text)
    places = list(range(len(text) + 1))
    random.shuffle(places)
    for place in places:
        assert source.column_of(len(text[:place].encode())) == place - text.rfind("\n", 0, place)


def test_an_import_through_a_link_resolves_to_the_real_file(tmp_path):
    (tmp_path / "infra").mkdir()
    (tmp_path / "infra/db.ts").touch()
    (tmp_path / "shortcut").symlink_to("infra")
    (tmp_path / "alone.ts").symlink_to("infra/db.ts")
    tree = DiskTree(str(tmp_path))
    imports = imports_of(Source("a.ts", "import './shortcut/db'\nimport './alone'\n")).found
    assert [target.path for found in imports for target in resolve(tree, "a.ts", found)] == ["infra/db.ts"] * 2


def test_reading_python_loads_no_other_grammar():
    program = (
        "import sys; from mneme.languages import imports, source\n"
        "imports.imports_of(source.Source('a.py', 'import a'))\n"
        "print(*(name for name in sys.modules if name.startswith('tree_sitter_') and '.' not in name))"
    )
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "tree_sitter_python\n"
    )
