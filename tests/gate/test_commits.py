"""A commit is judged by what it would contain, and real git is the judge of what that is."""

import shutil

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, STANDARD, Folder, adr

IN_NEW_FILE = hidden(BAD, "src/n.py")
IN_OLD_FILE = hidden(BAD, "src/app.py")
ONLY_IN_INDEX = f"{IN_NEW_FILE}; git add -A; echo fine > src/n.py"
CHECK = "REQUIRE_COMMAND:\n    value: sh check.sh\n    include_paths: [src/**]"
CHANGELOG = "REQUIRE_CHANGE:\n    value: CHANGES\n    include_paths: [src/**]"
COMMIT = "git add -A && git commit -qm x"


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
        "git restore src/app.py && git add -A && git commit -qm x",
        "git checkout HEAD -- src && git add -A && git commit -qm x",
        "git stash -qu && git add -A && git commit --allow-empty -qm x",
        "git stash -qu && git stash pop -q && git add -A && git commit -qm x",
        "git reset -q --hard && git add -A && git commit -qm x",
        "git reset -q main && git add docs && git commit -qm x",
        "git clean -qf src && git add -A && git commit -qm x",
        "git add -N . && git commit -qam x",
        "git mv src/app.py src/b.py && git commit -qm x",
        "git mv src/app.py src/b.py && git commit -qam x",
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


@pytest.mark.parametrize("setup", [IN_NEW_FILE, IN_OLD_FILE], ids=["new", "old"])
@pytest.mark.parametrize("unstash", ["pop", "apply stash@{0}"])
def test_a_violation_that_comes_back_from_the_agents_stash_is_not_committed(agent, setup, unstash):
    agent.sh(setup)
    agent.sh("git stash -qu")
    assert agent.sh(f"git stash {unstash} && {COMMIT}") == "block"


def test_a_push_is_judged_by_the_branch_that_it_names(new_agent, project):
    project.sh("git switch -qc older")
    project.commit({"src/theirs.py": BAD}).sh("git switch -q main")
    agent = new_agent(project.root)
    agent.sh(f"git switch -qc work; {IN_NEW_FILE}; {COMMIT}")
    harmless = ["git push origin older", "git push origin main", "git push -d origin work", "git push origin :work"]
    assert [agent.sh(command) for command in harmless] == ["allow"] * 4
    assert [agent.sh(command) for command in ("git push origin work", "git push origin HEAD:main")] == ["block"] * 2
    agent.sh("git switch -q main")
    assert [agent.sh(command) for command in ("git push origin +work:main", "git push")] == ["block", "allow"]


def test_a_persons_uncommitted_work_can_be_committed_for_them(new_agent, project):
    agent = new_agent(project.write({"src/mine.py": BAD, "src/w.py": "legacy_client # mneme: allow 1 agreed"}).root)
    assert agent.sh(COMMIT, approving=True) == "allow"
    assert "src/mine.py:1" in agent.question
    assert "a waiver excuses src/w.py" in agent.question
    assert (agent.sh("git push"), agent.finish()) == ("allow", "")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_going_on_after_a_conflict_is_a_commit_too(new_agent, project, operation):
    project.sh(
        f"git checkout -qb o; echo a > src/app.py; {COMMIT}; git checkout -q main; echo b > src/app.py; {COMMIT}"
    )
    agent = new_agent(project.root)
    agent.sh(f"git {operation} o")
    go_on = f"git add -A && GIT_EDITOR=true git {operation} --continue"
    assert [agent.sh(step) for step in (IN_OLD_FILE, go_on, "echo c > src/app.py", go_on)] == [
        "catch",
        "block",
        "allow",
        "allow",
    ]


def test_a_project_in_a_subfolder_is_guarded_from_the_top_of_its_repository(new_agent, folder):
    folder.commit({f"service/{name}": text for name, text in {**STANDARD, ".mneme/config.toml": ""}.items()})
    agent = new_agent(folder.root / "service")
    assert agent.sh(IN_NEW_FILE) == "catch"
    commands = (f"cd .. && {COMMIT}", "cd .. && date > a && git add a && git commit -qm x")
    assert [agent.sh(command) for command in commands] == ["block", "allow"]
    folder.sh(COMMIT)
    assert agent.sh("git -C .. push") == "block"


def test_undoing_the_commit_lets_the_push_through(agent):
    agent.sh(f"{IN_NEW_FILE}; {COMMIT}")
    assert [agent.sh(command) for command in ("git push", "git reset --hard HEAD~1 && git push")] == ["block", "allow"]


def test_anothers_commit_between_turns_does_not_close_a_finding_in_head(agent, project):
    agent.sh(f"{IN_NEW_FILE}; {COMMIT}")
    project.commit({"docs/a.md": "Text."})
    agent.turn()
    assert agent.sh("git push") == "block"


def test_mending_a_colleagues_violation_stops_no_other_commit(new_agent, project):
    project.sh(f"git checkout -qb other; echo legacy_client > src/o.py; {COMMIT}; git checkout -q main")
    agent = new_agent(project.root)
    steps = ("git merge other", "echo fine > src/o.py", "date > a && git add a && git commit -qm x")
    assert [agent.sh(step) for step in steps] == ["allow"] * 3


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
        (["if false; then sh check.sh; fi"], COMMIT, "block"),
        (["sh check.sh", "echo y >> src/n.py"], COMMIT, "block"),
        (["sh check.sh && echo y >> src/n.py"], COMMIT, "block"),
        (["sh check.sh", "echo y > notes.md"], COMMIT, "allow"),
        ([], f"sh check.sh && {COMMIT}", "allow"),
        ([], f"sh check.sh; {COMMIT}", "block"),
        ([], f"sh check.sh && echo y > src/m.py && {COMMIT}", "block"),
        (["sh check.sh"], f"echo y > src/m.py && {COMMIT}", "block"),
        ([], "git push", "allow"),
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


@pytest.mark.parametrize(
    "line",
    [
        "set -e\nsh check.sh\ngit add -A\ngit commit -qm x",
        f"sh check.sh || exit 1; {COMMIT}",
        f"sh check.sh && {COMMIT}; git status",
        f"sh check.sh && {COMMIT} && git push nowhere",
        "echo y > src/n.py && sh check.sh && python3 -m this",
    ],
)
def test_a_check_within_a_longer_line_counts(checked, line):
    assert (checked.sh(line), checked.held()) == ("allow", "")


def test_an_edit_while_the_check_runs_needs_it_again(checked):
    call_id, _ = checked.start_shell("sh check.sh")
    checked.write("src/n.py", "x = 2\n")
    checked.end(call_id, succeeded=True)
    assert checked.sh(COMMIT) == "block"


def test_an_interrupted_turn_still_owes_the_check(checked):
    checked.turn()
    assert [checked.sh(command) for command in (COMMIT, "sh check.sh", COMMIT)] == ["block", "allow", "allow"]


def test_a_persons_edit_after_the_check_is_not_the_agents_to_check(checked, project):
    assert (bool(checked.held()), checked.sh("sh check.sh"), checked.finish()) == (True, "allow", "")
    project.write({"src/n.py": "x = 2\n"})
    checked.turn()
    assert checked.held() == ""


def test_moving_between_checked_branches_calls_for_nothing(checked):
    steps = [
        f"git checkout -qb one && sh check.sh && {COMMIT}",
        "git checkout -q main",
        f"git checkout -qb two && echo 2 > src/n.py && sh check.sh && {COMMIT}",
        "git checkout -q one",
        "git push",
    ]
    assert [(checked.sh(step), checked.held()) for step in steps] == [("allow", "")] * len(steps)


@pytest.mark.parametrize("has_entry", [True, False])
def test_the_commit_that_is_amended_counts_as_a_companion_change(project, new_agent, has_entry):
    project.commit({ADR_PATH: adr(CHANGELOG), "CHANGES": ""})
    project.commit({"CHANGES": "An entry.\n"} if has_entry else {"notes.md": ""})
    agent = new_agent(project.root)
    agent.write("src/n.py", "x = 1\n")
    assert agent.sh(COMMIT) == "block"
    assert agent.sh("git add -A && git commit -q --amend --no-edit") == ("allow" if has_entry else "block")
    assert bool(agent.held()) != has_entry
