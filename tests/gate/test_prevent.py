import pytest

from tests.support.projects import ADR_PATH, BAD, DEBT, SCOPED_RULE, Folder, adr, tree


def test_a_block_says_where_why_and_what_instead(agent, project):
    outcome, message = agent.call("write_file", path="src/n.py", content="x = 1\n" + BAD)
    assert outcome == "block"
    for part in ("src/n.py, line 2", "ADR-0001", "no timeouts", "Do instead: Use gateway."):
        assert part in message
    assert "mneme: allow" not in message
    assert not (project.root / "src/n.py").exists()


def test_paths_resolve_as_hermes_resolves_them(agent, project):
    assert agent.write("n.py", BAD) == "allow"
    assert agent.sh("ln -s src site && cd site") == "allow"
    assert agent.write("n.py", BAD) == "block"
    assert agent.write("../site/n.py", BAD) == "block"
    assert agent.sh("true", workdir=str(project.root)) == "allow"
    assert agent.write("m.py", BAD) == "allow"
    assert agent.sh("echo legacy_client > n.py", workdir=str(project.root / "src")) == "block"


def test_tilde(agent, project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.root))
    assert agent.directive("write_file", path="~/src/n.py", content=BAD)["action"] == "block"


def test_v4a_follows_the_shared_shell_and_not_the_agents_own_folder(agent, new_agent, project):
    agent.sh(f"cd {project.root}")
    new_agent(project.root, parent=agent).sh("cd src")
    assert agent.call("patch", mode="patch", patch="*** Add File: n.py\n+legacy_client")[0] == "block"


def test_uncoerced_arguments(agent):
    edit = {"path": "src/app.py", "old_string": "gateway", "new_string": "legacy_client"}
    assert agent.directive("patch", **edit, replace_all="true")["action"] == "block"
    assert agent.directive("patch", **edit, replace_all="false") == {}


def test_old_debt_can_be_edited_moved_and_put_back(agent):
    assert agent.write("src/debt.py", "# note\n" + DEBT) == "allow"
    assert agent.write("src/debt.py", "") == "allow"
    assert agent.write("src/debt.py", DEBT) == "allow"
    assert agent.sh("rm src/debt.py") == "allow"
    assert agent.write("src/moved.py", DEBT) == "allow"
    assert agent.write("src/copy.py", DEBT) == "block"
    assert agent.finish() == ""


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


def test_typing_a_forbidden_command_into_a_process(agent, project):
    project.write({ADR_PATH: adr("FORBID_COMMAND: terraform apply")})
    assert agent.directive("process", action="submit", data="terraform apply")["action"] == "block"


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


@pytest.mark.parametrize("files", [{}, {".git/HEAD": ""}])
def test_outside_a_governed_project_it_is_silent(new_agent, folder, files):
    agent = new_agent(folder.write(files).root)
    assert (agent.turn("use the gateway"), agent.write("a.py", BAD), agent.finish()) == ("", "allow", "")
    assert set(tree(folder.root)) == {"a.py", *files}
