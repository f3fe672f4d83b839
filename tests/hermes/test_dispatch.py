import json
import os

import pytest

from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, adr, tree


def test_a_block_says_where_why_and_what_instead(agent, project):
    outcome, message = agent.call("write_file", path="src/n.py", content="x = 1\n" + BAD)
    assert outcome == "block"
    for part in ("src/n.py, line 2", "ADR-0001", "no timeouts", "Do instead: Use gateway."):
        assert part in message
    assert "`mneme: allow ADR-0001 REASON`" in message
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


def test_typing_a_forbidden_command_into_a_process(agent, project):
    project.write({ADR_PATH: adr("FORBID_COMMAND: terraform apply")})
    assert agent.directive("process", action="submit", data="terraform apply")["action"] == "block"


@pytest.mark.parametrize("files", [{}, {".git/HEAD": ""}])
def test_outside_a_governed_project_it_is_silent(new_agent, folder, files):
    agent = new_agent(folder.write(files).root)
    assert (agent.turn("use the gateway"), agent.write("a.py", BAD), agent.finish()) == ("", "allow", "")
    assert set(tree(folder.root)) == {"a.py", *files}


def test_only_disabling_the_gate_in_the_hosts_configuration_needs_a_person(agent):
    edit = "sed -i 's/{}/' $HERMES_HOME/config.yaml".replace("$HERMES_HOME", os.environ["HERMES_HOME"])
    assert agent.directive("terminal", command=edit.format("mneme/other"))["action"] == "approve"
    assert agent.directive("terminal", command=edit.format("local/mneme")) == {}


def test_changing_the_plugin_needs_a_person(agent):
    for folder in (".hermes", os.environ["HERMES_HOME"]):
        directive = agent.directive("write_file", path=f"{folder}/plugins/mneme/__init__.py", content="")
        assert (directive["action"], "plugin" in directive["message"]) == ("approve", True)
    assert agent.sh("hermes plugins disable mneme") == "approve"


def test_a_script_cannot_push_an_open_finding(agent):
    assert agent.sh(hidden(BAD, "src/n.py") + "; git add -A; git commit -qm x") == "catch"
    code = "import subprocess\nsubprocess.run(['git', 'push'])"
    assert agent.directive("execute_code", code=code)["action"] == "block"


def test_a_persons_write_between_calls_is_not_blamed(agent, project):
    project.write({"src/late.py": BAD})
    assert agent.call("read_file", path="src/app.py")[0] == "allow"
    assert agent.call("process", action="list")[0] == "allow"


def test_a_required_command_counts_only_if_hermes_says_that_it_passed(new_agent, project):
    project.commit({ADR_PATH: adr("REQUIRE_COMMAND: sh check.sh"), "check.sh": "test -e ../ready\n"})
    agent = new_agent(project.root)
    agent.write("src/n.py", "x = 1\n")
    agent.sh("sh check.sh")
    assert "sh check.sh" in agent.held()
    agent.sh("touch ../ready")
    agent.sh("sh check.sh")
    assert agent.held() == ""


def test_a_person_edits_the_policy_once_background_work_has_ended(agent, project):
    from tools.process_registry import process_registry

    started = json.loads(agent.call("terminal", command="python3 -c 'import time'", background=True)[1])
    process_registry.wait(started["session_id"], timeout=30)
    project.write({ADR_PATH: adr()})
    assert (agent.write("src/n.py", BAD), agent.finish()) == ("allow", "")


def test_where_hermes_would_approve_unasked_the_call_is_refused(agent, monkeypatch):
    monkeypatch.setattr("tools.approval._YOLO_MODE_FROZEN", True)
    outcome, message = agent.call("write_file", path=ADR_PATH, content=adr())
    assert (outcome, "ask the user" in message, "loses FORBID_LITERAL" in message) == ("block", True, True)
