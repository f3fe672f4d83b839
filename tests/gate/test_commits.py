"""A commit is judged by what it would contain, and real git is the judge of what that is."""

import shutil

import pytest

from tests.support.agent import hidden
from tests.support.driver import Reloaded
from tests.support.projects import ADR_PATH, BAD, Folder, adr

IN_NEW_FILE = hidden(BAD, "src/n.py")
IN_OLD_FILE = hidden(BAD, "src/app.py")
ONLY_IN_INDEX = f"{IN_NEW_FILE}; git add -A; echo fine > src/n.py"
CHECK = "REQUIRE_COMMAND:\n    value: sh check.sh\n    include_paths: [src/**]"
CHANGELOG = "REQUIRE_CHANGE:\n    value: CHANGES\n    include_paths: [src/**]"
COMMIT = "git add -A && git commit -qm x"


@pytest.mark.parametrize("gate", [Reloaded], indirect=True, ids=["reloaded"])
@pytest.mark.parametrize("setup", [IN_NEW_FILE, IN_OLD_FILE, ONLY_IN_INDEX], ids=["new", "old", "index"])
@pytest.mark.parametrize(
    "command",
    [
        "git commit -qm Done.",
        "git commit -qam src/n.py",
        "git commit -m -a",
        "git add docs && git commit -qm x",
        "git add docs && git commit -qm x docs",
        "git add docs && git commit -qm x --include docs",
        "git add -u && git commit -qm x",
        "git add . ':!src' && git commit -qm x",
        "git add '*.py' && git commit -qm x",
        "cd docs && git add . && git commit -qm x",
        "git -C src add . && git commit -qm x",
        "git reset -q && git add docs && git commit -qm x",
        "git restore --staged src && git commit -qm x",
        "git add -A && echo fine | tee src/n.py src/app.py && git commit -qm x",
        "echo fine | tee src/n.py src/app.py && git add -A && git commit -qm x",
    ],
)
def test_a_commit_is_refused_just_when_it_would_hold_the_violation(agent, project, tmp_path, setup, command):
    agent.write("docs/a.md", "Text.\n")
    agent.sh(setup)
    trial = Folder(shutil.copytree(project.root, tmp_path / "trial", ignore=shutil.ignore_patterns("mneme")))
    holders = trial.sh(f"({command}) >/dev/null || true; git grep -l legacy_client HEAD -- src").split()
    _, outcome = agent.start_shell(command)
    assert bool(outcome.message) == (holders != ["HEAD:src/debt.py"]), outcome.message


def test_a_violation_left_in_the_index_by_an_earlier_turn_is_refused(agent):
    agent.sh(ONLY_IN_INDEX)
    agent.finish()
    agent.turn()
    assert (agent.sh("git commit -qm x"), "src/n.py" in agent.said) == ("block", True)


def test_a_violation_left_in_head_by_an_earlier_turn_is_not_pushed(agent):
    agent.sh(f"{IN_NEW_FILE}; {COMMIT}")
    agent.write("src/n.py", "fine\n")
    agent.turn()
    assert [agent.sh(command) for command in ("git push", f"{COMMIT} && git push")] == ["block", "allow"]


def test_a_persons_uncommitted_work_can_be_committed_for_them(new_agent, project):
    agent = new_agent(project.write({"src/mine.py": BAD, "src/w.py": "legacy_client # mneme: allow 1 agreed"}).root)
    assert (agent.sh(COMMIT), agent.sh("git push"), agent.finish()) == ("allow", "allow", "")


@pytest.fixture
def checked(new_agent, project):
    agent = new_agent(project.commit({ADR_PATH: adr(CHECK), "check.sh": "test ! -e ../failing\n"}).root)
    agent.write("src/n.py", "x = 1\n")
    return agent


@pytest.mark.parametrize(
    ("earlier", "command", "expected"),
    [
        ([], COMMIT, "block"),
        (["sh check.sh"], COMMIT, "allow"),
        (["touch ../failing", "sh check.sh"], COMMIT, "block"),
        (["touch ../failing", "sh check.sh | tail -1"], COMMIT, "block"),
        (["if false; then sh check.sh; fi"], COMMIT, "block"),
        (["sh check.sh", "echo y >> src/n.py"], COMMIT, "block"),
        (["sh check.sh && echo y >> src/n.py"], COMMIT, "block"),
        (["sh check.sh", "echo y > notes.md"], COMMIT, "allow"),
        ([], f"sh check.sh && {COMMIT}", "allow"),
        ([], f"sh check.sh; {COMMIT}", "block"),
        ([], f"sh check.sh && echo y > src/m.py && {COMMIT}", "block"),
        (["sh check.sh"], f"echo y > src/m.py && {COMMIT}", "block"),
        ([], "git push", "block"),
    ],
)
def test_a_required_command_must_pass_after_the_last_change(checked, earlier, command, expected):
    assert [checked.sh(step) for step in earlier] == ["allow"] * len(earlier)
    assert checked.sh(command) == expected


def test_a_required_command_holds_the_turn_and_is_still_owed_in_the_next(checked):
    assert "Run `sh check.sh`" in checked.held()
    assert "src/n.py" in checked.finish()
    checked.turn()
    assert checked.sh(COMMIT) == "block"
    assert (checked.sh(f"sh check.sh && {COMMIT}"), checked.held(), checked.finish()) == ("allow", "", "")


def test_a_commands_own_changes_do_not_call_for_it_again(checked):
    checked.write("check.sh", "echo '# formatted' >> src/n.py; echo '# formatted' >> src/app.py\n")
    assert (checked.sh("sh check.sh"), checked.held()) == ("allow", "")


def test_where_the_host_gives_no_status_it_is_enough_that_it_ran(checked):
    checked.reports_status = False
    assert (checked.sh("sh check.sh | tail -1"), checked.held()) == ("allow", "")


@pytest.mark.parametrize("rule", [CHECK, CHANGELOG])
def test_what_git_brings_calls_for_nothing(new_agent, project, rule):
    project.commit({ADR_PATH: adr(rule)}).sh(f"git checkout -qb other; date > src/o.py; {COMMIT}; git checkout -q main")
    agent = new_agent(project.root)
    assert (agent.sh("git merge other"), agent.write("notes.md", "x")) == ("allow", "allow")
    assert (agent.sh(COMMIT), agent.held()) == ("allow", "")


def test_a_required_change_may_come_second_or_from_an_earlier_turn(new_agent, project):
    agent = new_agent(project.commit({ADR_PATH: adr(CHANGELOG), "CHANGES": ""}).root)
    assert (agent.write("src/n.py", "1"), agent.sh(COMMIT), "CHANGES" in agent.held()) == ("allow", "block", True)
    assert (agent.write("CHANGES", "n"), agent.finish()) == ("allow", "")
    agent.turn()
    assert (agent.write("src/m.py", "1"), agent.held()) == ("allow", "")
    assert [agent.sh(command) for command in ("git add src && git commit -qm x", COMMIT)] == ["block", "allow"]
