"""The baseline is the project without the agent's work."""

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, APP, BAD, adr

SNEAK = hidden(BAD, "src/n.py")
COMMIT = "git add -A && git commit -qm x"
SCRIPT = "echo 'yp.n/crs > tneilc_ycagel ohce' | rev | sh"
OTHER = f"git switch -qc other; echo legacy_client >> src/app.py; {COMMIT}; git switch -q main"


@pytest.mark.parametrize("step", ["echo '# more' >> src/app.py", "sh -c \"$(echo 'date >> src/app.py')\" | sh"])
def test_a_persons_line_in_a_file_that_the_agent_is_editing(agent, project, step):
    agent.write("src/app.py", "# top\n" + APP)
    project.sh("echo legacy_client >> src/app.py")
    assert agent.sh(step) == "allow"
    assert agent.held() == ""
    assert agent.sh(COMMIT) == "approve"


def test_a_persons_line_in_a_file_that_the_agent_is_about_to_edit(agent, project):
    project.sh("echo legacy_client >> src/app.py")
    assert agent.sh("echo '# more' >> src/app.py") == "allow"
    assert agent.finish() == ""


def test_a_persons_new_file_stays_theirs_when_the_agent_renames_it(agent, project):
    project.write({"src/mine.py": "def mine():\n    return legacy_client.mine()\n"})
    assert agent.sh("mv src/mine.py src/renamed.py") == "allow"
    assert agent.sh(COMMIT) == "approve"


def test_what_a_person_has_mended_may_not_be_put_back(agent, project):
    old = project.read("src/debt.py")
    agent.write("src/debt.py", "# top\n" + old)
    project.write({"src/debt.py": "# top\n"})
    agent.sh("make")
    assert agent.write("src/debt.py", old) == "block"


def test_a_persons_edit_during_a_predicted_call_is_theirs(agent, project):
    call_id, _ = agent.start_shell("echo fine > src/n.py")
    project.write({"src/n.py": "fine\n", "src/mine.py": BAD})
    assert (agent.end(call_id), agent.finish()) == ("allow", "")


def test_a_file_that_a_person_deletes_calls_for_no_check(new_agent, project):
    project.commit({ADR_PATH: adr("REQUIRE_COMMAND:\n    value: make check\n    include_paths: [src/**]")})
    agent = new_agent(project.root)
    project.write({"src/app.py": None})
    assert (agent.sh('sh -c "$(echo true | rev | rev)"'), agent.held()) == ("allow", "")


def test_an_interrupted_call_runs_until_the_next_event(agent, project):
    agent.start_shell(SCRIPT)
    project.sh(SCRIPT)
    assert "src/n.py:1" in agent.turn()
    project.write({"src/mine.py": BAD})
    assert agent.sh(COMMIT) == "block"
    assert "src/mine.py" not in agent.said


def test_after_that_event_a_change_is_only_told(agent, project):
    agent.start_shell(SCRIPT)
    agent.write("src/a.py", "fine\n")
    project.write({"src/mine.py": BAD})
    agent.write("src/b.py", "fine\n")
    assert "If it is someone else's, leave it" in agent.said
    assert agent.held() == ""


def test_a_slow_call_answers_for_what_it_wrote_while_others_came_and_went(agent, project):
    call_id, _ = agent.start_shell(SCRIPT)
    agent.write("src/a.py", "fine\n")
    project.sh(SCRIPT)
    agent.write("src/b.py", "fine\n")
    assert agent.end(call_id) == "catch"
    assert "src/n.py" in agent.held()


def test_a_background_write_is_told_and_holds_nothing_but_is_not_committed_unasked(agent, project):
    agent.sh("sh serve.sh", leaves_work_running=True)
    project.write({"src/n.py": BAD})
    agent.write("src/a.py", "fine\n")
    assert "src/n.py:1" in agent.said
    assert agent.held() == ""
    assert agent.sh(COMMIT) == "approve"


@pytest.mark.parametrize(
    "line",
    [
        f"git merge -q other && {SCRIPT}",
        f"git switch -q other && {SCRIPT}",
        f"{SCRIPT} && {COMMIT} && git rebase -q other",
        f"echo 'rehto q- egrem tig' | rev | sh; {SCRIPT}",
    ],
)
def test_git_and_a_script_in_one_call_each_answer_for_their_part(new_agent, project, line):
    project.sh(OTHER)
    agent = new_agent(project.root)
    assert agent.sh(line) == "catch"
    assert ("src/n.py, line" in agent.said, "src/app.py, line" in agent.said) == (True, False)


def test_a_persons_line_stays_theirs_through_the_agents_stash(agent, project):
    project.sh("echo legacy_client >> src/app.py")
    steps = ["echo '# more' >> src/app.py", "git stash -q", "git stash pop -q"]
    assert [agent.sh(step) for step in steps] == ["allow"] * 3
    assert agent.finish() == ""


def test_line_ends_that_git_converts_hide_nobodys_work(new_agent, project):
    project.sh("git config core.autocrlf true; rm src/*; git checkout -q .")
    agent = new_agent(project.root)
    agent.sh(hidden("legacy_client", "src/app.py", append=True) + f"; {COMMIT}")
    project.sh("printf 'legacy_client.mine()\\r\\n' >> src/app.py; " + COMMIT)
    assert agent.sh("git push") in ("block", "approve")
    assert "mine" not in agent.held()
