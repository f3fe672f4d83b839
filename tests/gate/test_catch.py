"""What is found after a call, and whose doing it is."""

import pytest

from tests.support.agent import hidden
from tests.support.projects import APP, BAD, DEBT, STANDARD, adr, tree

SNEAK = hidden(BAD, "src/n.py")


def test_a_finding_stays_open_until_it_is_mended(agent):
    assert agent.sh(SNEAK) == "catch"
    assert agent.sh("date > stamp") == "allow"
    assert "src/n.py, line 1" in agent.held()
    assert agent.sh("git add . && git commit -m x") == "block"
    assert "src/n.py:1 breaks ADR-0001" in agent.finish()
    assert "src/n.py:1" in agent.turn("thanks")
    assert agent.sh("git add src; git commit -m x") == "approve"
    assert agent.sh("echo fine > src/n.py && git add -A && git commit -qm x") == "allow"
    assert (agent.held(), agent.finish(), agent.turn("thanks")) == ("", "", "")
    assert agent.sh(SNEAK) == "catch"


@pytest.mark.parametrize(
    "setup", ["true", "git init -q", "git init -q; git add -A; git commit -qm x; git worktree add -q ../tree"]
)
def test_without_git_without_a_commit_and_in_a_worktree(new_agent, folder, setup):
    folder.write({**STANDARD, ".mneme/config.toml": ""}).sh(setup)
    agent = new_agent(folder.root.parent / "tree" if "worktree" in setup else folder.root)
    assert agent.sh("perl -pi -e 's/url/link/' src/debt.py") == "allow"
    assert agent.sh(SNEAK + "; git add src/n.py; git commit -qm y") == "catch"


def test_a_write_between_two_calls_is_a_persons(agent, project):
    project.write({"src/late.py": BAD})
    assert (agent.sh("ls"), agent.sh("make")) == ("allow", "allow")
    project.write({"src/later.py": BAD})
    assert (agent.held(), agent.finish()) == ("", "")


def test_a_subagents_write_is_open_for_its_parent(agent, new_agent, project):
    child = new_agent(project.root, parent=agent)
    assert child.sh(SNEAK) == "catch"
    child.finish()
    assert "src/n.py:1" in agent.finish()


def test_conversations_are_apart_and_released(agent, new_agent, project):
    agent.sh(SNEAK)
    assert new_agent(project.root).finish() == ""
    agent.leave()
    assert agent.turn("thanks") == ""


def test_a_persons_edits_between_turns_are_not_blamed(agent, project):
    agent.sh(SNEAK)
    agent.finish()
    project.write({"src/mine.py": BAD, "src/n.py": "legacy_client.mine()\n" + BAD})
    agent.turn()
    agent.write("notes.md", "x")
    assert agent.finish().splitlines()[1:-1] == ['- src/n.py:2 breaks ADR-0001 "HTTP goes through the gateway"']
    project.write({"src/n.py": ""})
    assert agent.turn("thanks") == ""


OTHER = "git checkout -qb other; echo legacy_client > src/o.py; echo legacy_client >> src/app.py; git add -A; git commit -qm o; git checkout -q main"
DIVERGED = OTHER + "; sed -i '1i # top' src/app.py; git commit -qam m"
UPSTREAM = "git clone -q . ../up; git remote add origin ../up; cd ../up; echo legacy_client > src/o.py; git add -A; git commit -qm o"


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        (OTHER, "git checkout other"),
        (OTHER, "git checkout other -- src/o.py"),
        (OTHER, "git restore --source=other src/app.py"),
        (OTHER, "git checkout other && git mv src/o.py src/p.py"),
        (OTHER, "git merge other"),
        (DIVERGED, "git merge --no-edit other"),
        (DIVERGED, "git merge --squash other"),
        (DIVERGED, "git rebase other"),
        (DIVERGED, "git cherry-pick main..other"),
        (OTHER, "git merge --squash -"),
        (OTHER, "git checkout $(git rev-parse other) -- src/o.py"),
        (OTHER + "; sed -i '1i legacy_client' src/app.py; git commit -qam m", "git merge --no-edit other"),
        (OTHER + "; sed -i '1i legacy_client' src/app.py", "git merge --autostash other"),
        (OTHER + "; git mv src/app.py src/main.py; git commit -qm m", "git merge --no-edit other"),
        ("mkdir src/build; echo legacy_client > src/build/a; sleep 0.05", "git add -f src/build"),
        (DIVERGED, "git cherry-pick other"),
        (UPSTREAM, "git pull origin main"),
        (UPSTREAM + "; cd -; git commit -q --allow-empty -m m", "git pull --no-rebase --no-edit origin main"),
        ("echo legacy_client >> src/app.py; echo legacy_client > src/u.py; git stash -qu", "git stash pop"),
        ("echo legacy_client >> src/app.py", "git stash && git stash pop"),
        ("echo > src/debt.py; git commit -qam mend", "git revert --no-edit HEAD"),
        ("mkdir src/build; echo legacy_client > src/build/a", "sed -i /build/d .gitignore"),
        ("git checkout -qb other; git rm -q adrs/*; git commit -qm o; git checkout -q main", "git checkout other"),
    ],
)
def test_what_git_brings_is_not_blamed(new_agent, project, setup, command):
    project.sh(setup)
    agent = new_agent(project.root)
    assert (agent.sh(command), agent.exit_status, agent.finish()) == ("allow", 0, "")


@pytest.mark.parametrize(
    "command",
    [
        f"git checkout -q other && {hidden(BAD, 'src/o.py', append=True)}",
        f"git checkout -qb mine && {SNEAK} && git add -A && git commit -qm x && git checkout -q main && git merge mine",
        f"{SNEAK} && git stash -u && git stash pop",
        f"{SNEAK} && git add -A && git commit -q --amend -m x",
        f"{SNEAK} && git add -A && git commit -qm x && git update-ref refs/remotes/origin/main HEAD",
    ],
)
def test_git_does_not_launder_the_agents_own_write(new_agent, project, command):
    project.sh(f"{OTHER}; {SNEAK}; touch older; git stash -qu")
    assert new_agent(project.root).sh(command) == "catch"


def test_naming_a_commit_excuses_nothing_later_and_closes_nothing(new_agent, project):
    project.sh(OTHER + "; echo legacy_client >> src/app.py; git stash -q")
    agent = new_agent(project.root)
    assert [agent.sh(command) for command in ("git checkout other", "git checkout main", "git stash list")] == [
        "allow"
    ] * 3
    assert agent.sh(hidden("legacy_client", "src/app.py", append=True)) == "catch"
    agent.sh("git show other; git stash; git stash pop")
    assert "src/app.py" in agent.finish()


def test_debt_follows_its_file_through_later_calls(new_agent, project):
    project.sh(OTHER)
    agent = new_agent(project.root)
    steps = [
        "git checkout other",
        "git mv src/o.py src/p.py",
        "git mv src/debt.py src/e.py",
        "echo legacy_client > src/e.py",
    ]
    assert ([agent.sh(step) for step in steps], agent.finish()) == (["allow"] * 4, "")


def test_a_persons_change_of_branch_closes_what_it_discards(new_agent, project):
    project.sh(OTHER)
    agent = new_agent(project.root)
    agent.sh(hidden("legacy_client", "src/app.py", append=True))
    agent.finish()
    project.sh("git checkout -qf other")
    assert agent.turn("thanks") == ""


def test_what_is_mended_only_in_the_working_tree_is_not_published(agent):
    agent.sh(SNEAK + "; git add -A; git commit -qm x")
    agent.write("src/n.py", "")
    assert [agent.sh(command) for command in ("git push", "git commit -am y", "git push")] == [
        "block",
        "allow",
        "allow",
    ]


@pytest.mark.parametrize("command", ["mkdir src/.mneme", "git init -q src"])
def test_a_bare_marker_does_not_make_a_folder_exempt(agent, command):
    agent.sh(command)
    assert (agent.write("src/n.py", BAD), agent.sh(SNEAK)) == ("block", "catch")


def test_the_gate_changes_no_file_and_runs_none_of_the_projects_programs(new_agent, project):
    project.write({".gitattributes": "* filter=x\n", "src/app.py": APP.upper(), "src/debt.py": DEBT})
    project.sh("git config filter.x.clean 'touch ran; cat'; git config core.fsmonitor 'touch ran'")
    before = tree(project.root)
    agent = new_agent(project.root)
    agent.start_shell("git commit -am x")
    agent.finish()
    assert {name: data for name, data in tree(project.root).items() if not name.startswith(".git/mneme/")} == before


def test_going_back_to_a_branch_without_a_decision_is_no_weakening(new_agent, project):
    project.sh("git checkout -qb other")
    project.commit({"adrs/0002-x.md": adr("FORBID_LITERAL: x", title="Other")}).sh("git checkout -q main")
    agent = new_agent(project.root)
    assert [agent.sh(f"git checkout -q {branch}") for branch in ("other", "main")] == ["allow"] * 2
    assert agent.finish() == ""


def test_stashing_a_mend_of_old_debt_is_not_blamed(agent):
    agent.write("src/debt.py", "x = 1\n")
    agent.turn()
    assert (agent.sh("git stash"), agent.held()) == ("allow", "")


def test_the_agents_own_finding_is_its_own_again_when_a_later_turn_pops_it(agent):
    assert [agent.sh(command) for command in (hidden(BAD, "src/app.py"), "git stash")] == ["catch", "allow"]
    agent.turn()
    assert agent.sh("git stash pop") == "catch"


def test_only_a_copy_of_old_debt_is_told_that_finishing_the_move_settles_it(agent):
    assert (agent.sh("cp src/debt.py src/new.py"), "half of a move" in agent.said) == ("catch", True)
    assert (agent.sh("echo tneilc_ycagel | rev > src/o.py"), "half of a move" in agent.said) == ("catch", False)
