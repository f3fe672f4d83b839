"""Whole turns of real Hermes, against a scripted model."""

import json
import shutil
import subprocess

import pytest

from integrations.demo import run as demo
from integrations.demo.offline import Transcript, call, converse, scripted_hermes
from tests.support.agent import hidden
from tests.support.projects import ADR_PATH, BAD, PLUGIN, REFUSALS, SCOPED_RULE, WORKFLOW, adr

SNEAK = call("terminal", command=hidden(BAD, "src/n.py"))
PIXEL = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="


@pytest.fixture
def governed(project):
    shutil.copytree(PLUGIN, project.root / ".hermes/plugins/mneme")
    return project


def results(transcript):
    return [json.JSONDecoder().raw_decode(text)[0] for text in transcript.texts("tool")]


def test_the_demo(capsys):
    assert demo.main() == 0
    assert "<mneme-decisions>" in capsys.readouterr().out


def test_a_turn_is_held_until_the_file_is_mended(governed):
    replies = [call("write_file", path="src/ok.py", content="x = 1\n"), SNEAK, "Done."]
    replies += [call("write_file", path="src/n.py", content="import gateway\n"), "Mended."]
    transcript = converse(governed.root, ["Go."], replies)
    assert "ADR-0001" in results(transcript)[1]["mneme"]
    assert "still break a decision" in transcript.texts("user")[-1]
    assert transcript.answers == ["Mended."]


def test_a_commit_is_refused_the_user_warned_and_the_next_turn_reminded(governed):
    replies = [SNEAK, call("terminal", command="git add -A && git commit -m work"), "Done.", "Sure."]
    transcript = converse(governed.root, ["Use the HTTP gateway.", "The gateway again."], replies)
    assert "refused" in results(transcript)[1]["error"]
    assert "work" not in governed.sh("git log")
    assert "src/n.py:1 breaks ADR-0001" in transcript.answers[0]
    first, second = transcript.texts("user")
    assert ("[ADR-0001]" in first, "[ADR-0001]" in second, "src/n.py:1" in second) == (True, False, True)


def test_an_adr_can_be_neither_retired_nor_deleted(governed):
    retire = call("patch", path=ADR_PATH, old_string="Accepted", new_string="Deprecated")
    transcript = converse(governed.root, ["Go."], [retire, call("terminal", command=f"rm {ADR_PATH}"), "Done."])
    assert all("BLOCKED" in result["error"] for result in results(transcript))
    assert governed.read(ADR_PATH) == adr(SCOPED_RULE)


def test_scripts_calls_are_gated_and_their_own_writes_caught(governed):
    code = "from hermes_tools import write_file, terminal\nprint(write_file('src/a.py', 'legacy_client'))\n"
    code += f"print(terminal({hidden(BAD, 'src/n.py')!r})['exit_code'])"
    transcript = converse(
        governed.root, ["Go."], [call("execute_code", code=code), "Done."], config={"approvals": {"mode": "off"}}
    )
    (result,) = results(transcript)
    assert "mneme blocked" in result["output"]
    assert "src/n.py" in result["mneme"]


def test_a_subagent_is_guided_and_gated(governed):
    goal = "Call the HTTP gateway from a new module"
    wait = call("terminal", command="for i in $(seq 300); do [ -e done ] && break; sleep 0.1; done")
    child = [
        call("write_file", path="src/a.py", content=BAD),
        call("terminal", command=SNEAK["args"]["command"] + "; touch done"),
        "Child.",
    ]
    transcript = converse(
        governed.root, ["Go."], [call("delegate_task", goal=goal), wait, "Done."], subagents={goal: child}
    )
    sent = json.dumps(
        [request for request in transcript.requests if request["messages"][1]["content"].startswith(goal)]
    )
    assert ("<mneme-decisions>" in sent, "mneme blocked" in sent) == (True, True)
    assert "src/n.py:1" in transcript.answers[0]


def test_a_multimodal_turn_gets_its_context(governed):
    prompt = [{"type": "text", "text": "Use the HTTP gateway"}, {"type": "image_url", "image_url": {"url": PIXEL}}]
    transcript = converse(governed.root, [prompt], [call("terminal", command="true"), "Done."])
    assert [json.dumps(request["messages"]).count("[ADR-0001]") for request in transcript.requests] == [1, 1]


def test_it_works_beside_a_memory_provider(governed):
    config = {"memory": {"provider": "holographic", "nudge_interval": 0}}
    transcript = converse(governed.root, ["Use the HTTP gateway."], ["Done."], config=config)
    assert "Holographic" in transcript.texts("system")[0]
    assert "[ADR-0001]" in transcript.texts("user")[0]


def test_the_tools_and_the_journal(governed, mneme):
    proposal = call("mneme_propose", title="No eval", decision="Parse it.", constraints=["FORBID_CALL: eval"])
    replies = [
        call("mneme_search", query="http"),
        call("mneme_show", id="1"),
        call("mneme_applicable", path="src/x.py"),
    ]
    replies += [call("mneme_check", path="src/x.py", content=BAD), proposal, proposal, call("mneme_status")]
    replies += [
        call("write_file", path="src/e.py", content="eval('1')\n"),
        call("write_file", path="src/x.py", content=BAD),
    ]
    found = results(converse(governed.root, ["Go."], [*replies, "Done."]))
    assert [found[0]["decisions"][0]["id"], found[1]["id"], found[2]["decisions"][0]["id"]] == ["ADR-0001"] * 3
    assert (found[3]["verdict"], found[4]["created"], found[5]["created"]) == ("FAIL", True, False)
    assert (found[6]["proposed"], "error" in found[7]) == (["ADR-0002"], False)
    log = mneme("log", "--json").json
    assert log["summary"]["blocks_by_decision"] == {"ADR-0001": 1}
    assert {"mneme_search", "mneme_propose"} <= {event["tool"] for event in log["events"]}


def test_the_user_is_told_once_that_the_worker_is_missing(governed):
    replies = [call("write_file", path="src/n.py", content=BAD), "One.", "Two."]
    transcript = converse(governed.root, ["Go.", "Again."], replies, env={"MNEME_BIN": "/absent/mneme"})
    assert governed.read("src/n.py") == BAD
    assert ("unchecked" in transcript.answers[0], transcript.answers[1]) == (True, "Two.")


def test_the_slash_command(agent):
    from hermes_cli.plugins import get_plugin_command_handler

    agent.sh(SNEAK["args"]["command"])
    shown = get_plugin_command_handler("mneme")("")
    assert ("1 decision in force" in shown, "src/n.py:1" in shown) == (True, True)


def test_a_forbidden_read_tool_and_commit_message_are_refused(governed):
    governed.commit({ADR_PATH: WORKFLOW.replace("mneme/", "notes/"), "keys.txt": "KEY=CANARY\n"})
    replies = [call("read_file", path="keys.txt"), call("search_files", pattern="KEY", path="keys.txt")]
    replies += [
        call("mcp__notes__mneme_show", id="ADR-0001"),
        call("terminal", command="git commit --allow-empty -m wip"),
    ]
    config = {
        "mcp_servers": {"notes": {"command": shutil.which("mneme"), "args": ["mcp"]}},
        "mcp_discovery_timeout": 60,
    }
    with scripted_hermes([*replies, "Done."], config=config) as launch:
        command = [*launch.command, "chat", "--toolsets", "file,terminal,notes", "-q", "Go."]
        subprocess.run(command, cwd=governed.root, env=launch.environment, input="", capture_output=True, text=True)
    said = Transcript([], launch.requests).texts("tool")
    for result, refusal in zip(said, REFUSALS, strict=True):
        assert refusal.replace("mneme/", "notes/") in result
    assert "CANARY" not in str(launch.requests)
