"""Windows's line endings, long paths, open files, code pages and search for programs."""

import os
import shutil
import subprocess
import sys
import threading

import pytest

from mneme import FileChange, Gate
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program
from mneme.workspace.saving import replace_atomically
from tests.hosts.sessions import Claude
from tests.support.projects import BAD, DEBT, adr, places


def git(folder, *arguments):
    subprocess.run([shutil.which("git"), *arguments], cwd=folder.root, input=b"", capture_output=True, check=True)


@pytest.fixture
def converted(project):
    """A checkout that Windows's git has made with `core.autocrlf`."""
    project.commit({"adrs/0002-frozen.md": adr("FREEZE_PATH: src/app.py", title="2. Frozen")})
    git(project, "config", "core.autocrlf", "true")
    git(project, "rm", "-rq", ".")
    git(project, "reset", "-q", "--hard")
    assert "\r\n" in project.read("src/debt.py")
    return project


def test_converted_line_endings_are_no_change(converted, mneme):
    converted.write({"src/app.py": converted.read("src/app.py"), "src/debt.py": (DEBT + BAD).replace("\n", "\r\n")})
    assert mneme("check", "--json").places == ["src/debt.py:6"]
    git(converted, "add", "-A")
    assert mneme("check", "--staged", "--json").places == ["src/debt.py:6"]


def test_an_agent_edits_and_commits_in_a_converted_checkout(converted, home):
    session = Claude(converted.root)
    session.prompt()
    edit = {
        "file_path": str(converted.root / "src/debt.py"),
        "old_string": "\n\ndef old",
        "new_string": "\n\ndef older",
    }
    call = session.call("Edit", edit)
    assert session.before(call).action == "allow"
    converted.write({"src/debt.py": converted.read("src/debt.py").replace("def old", "def older")})
    session.after(call)
    assert session.before(session.running("git add -A && git commit -m x")).action == "allow"
    assert session.stop() == ("allow", "", "")


def test_a_file_with_a_long_path_is_read(project, mneme):
    """It is named, since only Git for Windows, and not the git that is built here, can list it."""
    name = "/".join(["src", *["a-folder-with-quite-a-long-name"] * 9, "deep.py"])
    os.makedirs(native.for_the_system(os.path.dirname(f"{project.root}/{name}")))
    with open(native.for_the_system(f"{project.root}/{name}"), "w", encoding="utf-8") as file:
        file.write(BAD)
    assert mneme("check", name, "--json").places == [f"{name}:1"]


def test_the_library_and_the_command_take_windowss_paths(project, mneme):
    report = Gate.open(str(project.root)).check_changes([FileChange(r"SRC\new.py", None, BAD)])
    assert places(report.to_dict()) == ["src/new.py:1"]
    assert mneme("check", r".\SRC\debt.py", "--json").places == ["src/debt.py:1", "src/debt.py:5"]


def test_a_file_is_replaced_once_its_reader_has_let_go(folder):
    with open(folder.write({"a": "old"}).root / "a", encoding="utf-8") as reader:
        threading.Timer(0.1, reader.close).start()
        replace_atomically(str(folder.root / "a"), "new")
    assert (folder.read("a"), os.listdir(folder.root)) == ("new", ["a"])


def test_a_pipe_gets_utf_8_whatever_the_code_page(project):
    project.write({"adrs/0002-gateway.md": adr("FORBID_LITERAL: x", title="2. \u7f51\u5173")})
    done = subprocess.run([sys.executable, "-m", "mneme", "list"], input=b"", capture_output=True)
    assert "\u7f51\u5173" in done.stdout.decode("utf-8")


def test_a_program_in_the_project_is_not_taken_for_the_systems(project):
    project.write({"git.exe": "", "git.cmd": ""})
    assert not find_program("git").startswith(native.spelt(project.root))
    assert native.isabs(find_program("git"))
