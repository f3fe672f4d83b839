"""What a prediction says about each command of a line: whether it runs, and what its success would prove."""

import pytest

from mneme.predict.shell import predict_command


def commands(project, line):
    return predict_command(line, str(project.root), "/").commands


def named(project, line, name):
    return next(command for command in reversed(commands(project, line)) if command.words[0] == name)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("a; b && c || d", "a b c d"),
        ("if false; then a; else b; fi", "false b"),
        ("true || a; false && b; c", "true false c"),
        ("f() { a; }; b", "b"),
        ("exit; a", "exit"),
        ("for x in $(a); do b; done", "a b"),
        ("f() { a && return 0; return 1; }; f && b", "a return return b"),
        ("(a && exit 0; exit 1) && b", "a exit exit b"),
        ("a && b && exit; c", "a b exit c"),
        ("for x in 1; do a && break; exit; done; b", "a break exit b"),
        ("ls | xargs a", "ls xargs a"),
        ("find . -exec a {} + -exec b {} ';'", "find a b"),
        ("python3 -c \"import subprocess; subprocess.run(['a', '-x'])\"", "python3 a"),
    ],
)
def test_commands_come_in_order_and_only_if_they_may_run(project, line, names):
    assert [command.words[0] for command in commands(project, line)] == names.split()


@pytest.mark.parametrize(
    ("line", "is_certain", "decides_status"),
    [
        ("check", True, True),
        ("cd src && check", True, True),
        ("a; check", True, True),
        ("check && a", True, True),
        ("a && check", False, True),
        ("a || check", False, False),
        ("check; a", True, False),
        ("check || true", True, False),
        ("check || exit 1; a", True, True),
        ("check || exit 0; a", True, False),
        ("check && echo ok || echo failed", True, False),
        ("! check", True, False),
        ("check | tail", True, False),
        ("set -o pipefail; check 2>&1 | tail", True, True),
        ("check &", False, False),
        ("set -e; check; a", True, True),
        ("set -e; a; check", False, True),
        ("set -e; check && a; b", True, False),
        ("set -e; x=$(check; a)", True, False),
        ("(set -e; a; b); check", True, True),
        ("if a; then check; fi", False, False),
        ("if ! check; then exit 1; fi", True, True),
        ("a && exit 0; check", False, False),
        ("f() { a && return; b; }; f; check", True, True),
        ("out=$(check)", True, True),
        ("echo $(check)", True, False),
        ("timeout 60 uv run check > log", True, True),
        ("bash -c 'check; true'", True, False),
        ("trap 'exit 0' EXIT; check", True, False),
        ("ls | xargs check", False, False),
    ],
)
def test_whether_a_command_runs_and_decides_the_status(project, line, is_certain, decides_status):
    check = named(project, line, "check")
    assert (check.is_certain, check.decides_status) == (is_certain, decides_status)


@pytest.mark.parametrize(
    ("line", "is_guarded"),
    [
        ("check && git commit", True),
        ("check && a && git add -A && git -C . commit", True),
        ("check || exit 1; git commit", True),
        ("set -e; check; git commit", True),
        ("if check; then git commit; fi", True),
        ("(cd src && check) && git commit", True),
        ("check; git commit", False),
        ("check || git commit", False),
        ("check || a && git commit", False),
        ("check | tail && git commit", False),
        ("check && a; git commit", False),
        ("(set -e; check; a); git commit", False),
        ("check & git commit", False),
    ],
)
def test_what_guards_a_commit(project, line, is_guarded):
    assert (named(project, line, "check").position in named(project, line, "git").guarded_by) == is_guarded


@pytest.mark.parametrize(
    ("line", "files", "unknown"),
    [
        ("echo x > before; check > log", [], False),
        ("check && git add -A && git commit -m x && git push", [], False),
        ("a && check > log && pytest", [], False),
        ("check; echo x > after; rm src/app.py", ["after", "src/app.py"], False),
        ("check && black .", [], True),
    ],
)
def test_what_is_written_after_a_command(project, line, files, unknown):
    check = named(project, line, "check")
    assert check.written_after == {f"{project.root}/{name}" for name in files}
    assert check.unknown_writes_after == unknown


def test_a_file_that_the_line_adds_to_git_can_be_moved(project):
    project.write({"new.py": ""})
    assert named(project, "git add new.py && git mv new.py other.py && deploy", "deploy")
