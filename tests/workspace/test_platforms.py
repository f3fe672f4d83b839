import pytest

from mneme import FileChange, Gate
from mneme.errors import MnemeError
from mneme.workspace import globs
from mneme.workspace.platforms import letter_case
from mneme.workspace.root import relative_to
from tests.support.projects import BAD, places


@pytest.mark.parametrize("path", [r"C:\work\shop\src\a.py", "C:/work/shop/src/a.py", r"\\server\shop\src\a.py"])
def test_a_windows_path_is_never_taken_for_one_in_the_project(path):
    assert relative_to("/mnt/c/work/shop", path) is None


@pytest.mark.parametrize("glob", [r"src\**", r"C:\shop\src\*.py"])
def test_a_windows_glob_is_refused(glob):
    with pytest.raises(MnemeError, match="/ separates folders"):
        globs.validate(glob)


def test_a_backslash_is_part_of_a_name():
    assert globs.matches("*.py", r"src\a.py")
    assert not globs.matches("src/**", r"src\a.py")


def test_case_counts_on_a_disk_where_it_does(project):
    root = str(project.root)
    if not (project.root / "SRC").exists():
        assert relative_to(root, f"{root}/SRC/App.py") == "SRC/App.py"
    assert not globs.matches("src/**", "SRC/app.py")


@pytest.fixture
def caseless(project):
    """A link that makes `.GIT` the same folder as `.git`, as a disk that ignores case does."""
    if not (project.root / ".GIT").exists():
        (project.root / ".GIT").symlink_to(".git")
    letter_case.ignores_case.cache_clear()
    return project.write({"src/caf\u00e9/a.py": ""})


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("SRC/App.PY", "src/app.py"),
        ("Src/New/File.py", "src/New/File.py"),
        ("src/CAFE\u0301/a.py", "src/caf\u00e9/a.py"),
    ],
)
def test_on_a_disk_that_ignores_case_a_path_is_spelt_as_it_is_listed(caseless, written, expected):
    root = str(caseless.root)
    assert relative_to(root, f"{root.upper()}/{written}") == expected
    assert relative_to(root, f"{root}2/{written}") is None


def test_another_case_does_not_lead_out_of_a_scope(caseless):
    report = Gate.open().check_changes([FileChange("SRC/new.py", None, BAD)])
    assert places(report.to_dict()) == ["src/new.py:1"]
