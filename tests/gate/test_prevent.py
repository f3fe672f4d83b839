"""What is blocked before it runs."""

from mneme.gate.events import PromptSubmitted
from tests.support.projects import ADR_PATH, BAD, DEBT, SCOPED_RULE, Folder, adr


def test_old_debt_can_be_edited_moved_and_put_back(agent):
    assert agent.write("src/debt.py", "# note\n" + DEBT) == "allow"
    assert agent.write("src/debt.py", "") == "allow"
    assert agent.write("src/debt.py", DEBT) == "allow"
    assert agent.sh("rm src/debt.py") == "allow"
    assert agent.write("src/moved.py", DEBT) == "allow"
    assert agent.write("src/copy.py", BAD) == "block"
    assert agent.finish() == ""


def test_a_file_that_moves_with_other_line_endings_leaves_no_debt_to_spend(agent):
    assert agent.sh("rm src/debt.py") == "allow"
    assert agent.write("src/moved.py", DEBT.replace("\n", "\r\n")) == "allow"
    assert agent.write("src/copy.py", BAD) == "block"


def test_an_edit_to_a_decision_counts_from_the_next_call(agent, project):
    project.write({ADR_PATH: adr("FORBID_LITERAL: other")})
    assert (agent.write("src/a.py", BAD), agent.write("src/b.py", "other")) == ("allow", "block")


def test_the_file_being_changed_decides_the_project(agent, project, tmp_path):
    other = Folder(tmp_path / "other").commit({ADR_PATH: adr("FORBID_LITERAL: other")})
    project.write({"src/inner/.mneme/config.toml": "", f"src/inner/{ADR_PATH}": adr("FORBID_LITERAL: inner")})
    agent.turn()
    assert [agent.write(str(other.root / "src/a"), text) for text in (BAD, "other")] == ["allow", "block"]
    assert [agent.write("src/inner/a", text) for text in (BAD, "inner")] == ["allow", "block"]


def test_ignored_files_are_left_alone(agent):
    assert agent.write("src/build/n.py", BAD) == "allow"


def test_a_frozen_folder_takes_new_files_until_they_are_committed(agent, project):
    project.commit({ADR_PATH: adr("FREEZE_PATH: src/**")})
    agent.turn()
    assert [agent.write("src/n.py", text) for text in ("1", "2")] == ["allow", "allow"]
    assert [agent.sh(command) for command in ("rm -r src", "git mv src/app.py a.py")] == ["block"] * 2


def test_warn_mode_runs_the_call_and_tells_both(new_agent, project):
    project.commit({".mneme/config.toml": 'mode = "warn"', ADR_PATH: adr(SCOPED_RULE, "FORBID_COMMAND: whoami")})
    agent = new_agent(project.root)
    assert (agent.write("src/n.py", BAD), agent.sh("whoami"), agent.sh("git commit -qam x")) == (
        "catch",
        "catch",
        "allow",
    )
    assert agent.held() == ""
    answer = agent.finish()
    assert "src/n.py:1" in answer
    assert "<command>" in answer


def test_a_move_may_write_the_new_place_first(agent):
    assert agent.write("src/fetching.py", DEBT) == "catch"
    assert agent.sh("git add -A && git commit -qm copy") == "block"
    assert agent.write("src/debt.py", "x = 1\n") == "allow"
    assert (agent.sh("git add -A && git commit -qm split"), agent.finish()) == ("allow", "")


def test_a_merge_begun_before_the_turn_brings_old_debt(new_agent, project):
    project.sh("git checkout -qb other; echo legacy_client > src/app.py; git commit -qam o; git checkout -q main")
    project.sh("echo mine > src/app.py; git commit -qam m; git merge other || true")
    agent = new_agent(project.root)
    assert agent.write("src/app.py", "mine\n") == "allow"
    assert agent.write("src/app.py", "mine\nlegacy_client\nlegacy_client.more()\n") == "block"
    assert agent.write("src/app.py", "mine\nlegacy_client\n") == "allow"
    assert (agent.sh("git commit -qam merged"), agent.exit_status, agent.finish()) == ("allow", 0, "")


def test_a_files_rules_are_given_once_to_each_agent(agent, new_agent, project):
    assert "legacy_client" in agent.read("src/app.py")
    assert (agent.read("src/app.py"), agent.read("src/debt.py"), agent.read(".gitignore")) == ("", "", "")
    child = new_agent(project.root, parent=agent)
    child.sh("cat src/app.py")
    assert "Use gateway." in child.guidance


def test_a_decision_comes_with_one_prompt_only(agent):
    assert ["[ADR-0001]" in agent.turn("use the HTTP gateway") for _ in range(2)] == [True, False]


def test_the_user_is_told_once_of_a_language_with_no_reader(new_agent, project):
    project.commit({ADR_PATH: adr("FORBID_DEPENDENCY: httpoison")})
    agent = new_agent(project.root)
    assert [agent.write(f"lib/{name}.ex", "import HTTPoison\n") for name in "ab"] == ["allow"] * 2
    assert agent.finish().count("went unchecked") == 1
    for _ in range(2):
        agent.turn()
    agent.write("lib/c.ex", "x\n")
    assert agent.finish() == ""


def test_a_rule_that_came_with_a_file_is_not_repeated_where_the_host_shows_only_earlier_prompts(agent):
    assert "legacy_client" in agent.read("src/app.py")
    told = agent.send(PromptSubmitted(agent.origin, "Use the HTTP gateway", history="")).message
    assert "HTTP goes through the gateway" in told
    assert "Rule:" not in told
