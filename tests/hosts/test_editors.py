"""VS Code and Cursor. Neither can be run here, so their payloads are built from their source and docs."""

import json

import pytest

from tests.hosts.sessions import SESSIONS, Claude, Copilot, Cursor, VSCode
from tests.hosts.test_conduct import MAKE, UNFORESEEN, started
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

BORROWED = [("vscode", "copilot"), ("vscode", "claude"), ("cursor", "claude")]


@pytest.fixture
def project(project, home):
    return project.commit(MAKE)


@pytest.mark.parametrize(("name", "entry"), BORROWED)
def test_an_editor_is_gated_through_the_entry_that_it_borrows(name, entry, project):
    session = SESSIONS[name](project.root).borrowing(entry)
    assert "no timeouts" in session.prompt("Add an HTTP request through the gateway.").model
    assert session.write("src/a.py", BAD).action == "deny"
    assert "src/o.py" in session.run(UNFORESEEN).model
    assert session.run("git add -A && git commit -m x").action == "deny"
    assert session.stop().action == "hold"


@pytest.mark.parametrize(("name", "entry"), BORROWED)
def test_of_an_editors_own_entry_and_a_borrowed_one_only_one_answers(name, entry, project):
    session = SESSIONS[name](project.root)
    call = session.writing(str(project.root / "src/a.py"), BAD)
    assert session.before(call).action == "deny"
    assert session.borrowing(entry).before(call) == ("allow", "", "")


@pytest.mark.parametrize(("name", "entry"), BORROWED)
def test_a_borrowed_entry_is_guarded(name, entry, project, mneme):
    mneme("install", entry)
    session = SESSIONS[name](project.root).borrowing(entry)
    hooks = ".claude/settings.json" if entry == "claude" else ".github/hooks/mneme.json"
    assert session.before(session.running(f"rm {hooks}")).action in ("ask", "deny")


def test_copilot_is_gated_through_vs_codes_entry(project):
    assert Copilot(project.root).borrowing("vscode").write("src/a.py", BAD).action == "deny"


@pytest.mark.parametrize("name", ["vscode", "cursor"])
def test_the_terminal_keeps_its_folder(name, project):
    session = started(name, project)
    session.run("mkdir src/new && cd src/new")
    assert session.before(session.running("echo legacy_client > a.py")).action == "deny"
    session.before(session.running("cd ../.."))  # It is not run.
    assert session.before(session.running("echo legacy_client > a.py")).action == "deny"
    session.run(f"cd {project.root}")
    assert session.before(session.running("echo legacy_client > a.py")).action == "allow"


def edit(path, old, new):
    return {"filePath": path, "oldString": old, "newString": new}


@pytest.mark.parametrize(
    ("tool", "arguments", "action"),
    [
        ("replace_string_in_file", edit("src/app.py", "gateway.get", "legacy_client.get"), "deny"),
        ("replace_string_in_file", edit("src/app.py", "\treply = gateway.get(url) ", "legacy_client()"), "deny"),
        ("replace_string_in_file", edit("src/app.py", "gateway.get", "gateway.post"), "allow"),
        (
            "multi_replace_string_in_file",
            {"replacements": [edit("src/app.py", "absent", "x"), edit("src/app.py", "gateway.get", "legacy_client")]},
            "deny",
        ),
        (
            "multi_replace_string_in_file",
            {"replacements": [edit("src/app.py", ".get", ".legacy_client"), edit("src/app.py", "legacy_client", "a")]},
            "allow",
        ),
        ("insert_edit_into_file", {"filePath": "src/app.py", "code": f"# ...existing code...\n{BAD}"}, "deny"),
        ("insert_edit_into_file", {"filePath": "src/debt.py", "code": f"{BAD}x = 1\n# ...existing code..."}, "allow"),
        ("edit_notebook_file", {"filePath": "src/n.ipynb", "editType": "insert", "newCode": [BAD]}, "deny"),
        ("apply_patch", {"input": f"*** Begin Patch\n*** Add File: src/a.py\n+{BAD}*** End Patch"}, "deny"),
        ("run_in_terminal", {"command": "echo legacy_client > src/a.py", "mode": "async"}, "deny"),
        ("read_file", {"filePath": "src/debt.py"}, "allow"),
    ],
)
def test_vs_codes_tools_are_predicted(tool, arguments, action, project):
    session = started("vscode", project)
    heard = session.before(session.call(tool, arguments))
    assert (heard.action, heard.user) == (action, "")


def test_vs_code_is_understood_in_the_spelling_of_its_docs(project):
    session = VSCode(project.root)
    payload = {"hookEventName": "PreToolUse", "sessionId": "s", "cwd": str(project.root)}
    reply = session.fire("preToolUse", payload | session.writing(str(project.root / "src/a.py"), BAD))
    assert session.meaning("preToolUse", reply)[0] == "deny"


def test_a_call_that_is_skipped_in_vs_code_is_not_approved(project):
    session = started("vscode", project)
    call = session.writing(str(project.root / ADR_PATH), adr(SCOPED_RULE, status="Deprecated"))
    assert session.before(call).action == "ask"
    session.send("postToolUse", call | {"tool_response": "The user chose to skip the tool call, they want to proceed"})
    assert session.before(call | {"tool_use_id": "again"}).action == "ask"


def test_a_sub_agents_task_in_vs_code_begins_no_turn(project):
    session = started("vscode", project)
    session.run(UNFORESEEN)
    assert session.run("git add -A && git commit -m x").action == "deny"
    session.before(session.call("runSubagent", {"prompt": "Commit it.", "description": "Part"}))
    session.prompt("Commit it.")
    assert session.run("git add -A && git commit -m x").action == "deny"


@pytest.mark.parametrize(
    ("tool", "arguments", "action"),
    [
        ("Write", {"path": "src/a.py", "contents": BAD}, "deny"),
        ("Write", {"file_path": "src/app.py", "old_string": "gateway.get", "new_string": "legacy_client"}, "deny"),
        ("Delete", {"file_path": ADR_PATH}, "deny"),
        ("Delete", {"file_path": "src/debt.py"}, "allow"),
        ("Shell", {"command": "echo legacy_client > a.py", "working_directory": "src"}, "deny"),
        ("Shell", {"command": "echo legacy_client > a.py", "cwd": ""}, "allow"),
    ],
)
def test_cursors_tools_are_predicted(tool, arguments, action, project):
    session = started("cursor", project)
    assert session.before(session.call(tool, arguments)).action == action


def test_a_users_hook_in_cursor_finds_the_project_from_the_payload(project, home):
    session = Cursor(home.write({".cursor/hooks.json": "{}"}).root / ".cursor")
    call = session.running("echo legacy_client > src/a.py") | {"workspace_roots": [str(project.root)]}
    assert session.before(call).action == "deny"


def test_cursor_is_not_held_once_the_person_has_stopped_it(project):
    session = started("cursor", project)
    session.run(UNFORESEEN)
    assert session.send("stop", {"status": "aborted"}).action == "allow"


def test_cursors_model_is_asked_to_pass_a_notice_on_once(project):
    session = started("cursor", project)
    call = session.call("Write", {"file_path": "src/a.py"})
    assert session.before(call) == ("allow", "", "")
    assert "tell them:\nmneme: a call went unchecked" in session.after(call).model
    assert session.run("true").model == ""


def test_cursors_entries_join_the_hooks_that_are_there(project, mneme):
    text = '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      {"command": "lint"}\n    ]\n  }\n}\n'
    project.write({".cursor/hooks.json": text})
    mneme("install", "cursor")
    theirs, ours = json.loads(project.read(".cursor/hooks.json"))["hooks"]["stop"]
    assert theirs == {"command": "lint"}
    assert json.loads(project.sh(f"HOME=/nowhere; {ours['command']}")).keys() == {"systemMessage"}
    mneme("uninstall", "cursor")
    assert project.read(".cursor/hooks.json") == text


def test_taking_the_gate_out_of_vs_code_leaves_it_in_copilot(project, mneme):
    mneme("install", "copilot", "vscode")
    assert "mneme" in json.loads(project.read(".vscode/mcp.json"))["servers"]
    mneme("uninstall", "vscode")
    assert project.sh("cd .github/hooks; echo *") == "mneme.json\n"


@pytest.mark.parametrize(
    "payload",
    [
        {"hook_event_name": "before_write", "session_id": "s", "file": "src/a.py"},
        {"hook_event_name": "PreToolUse", "session_id": "s", "tool": "write"},
        {"event": "PreToolUse", "thread": "t"},
    ],
)
def test_the_person_is_told_once_of_a_program_that_is_not_understood(payload, project, mneme):
    session = Claude(project.root)
    assert "is not understood" in session.fire("", payload)["systemMessage"]
    assert session.fire("", payload | {"more": 1}) == {}
    assert "is not understood" in session.fire("", payload | {"session_id": "another"})["systemMessage"]
    assert "FAULT in the last day a program ran the `claude` hooks here" in mneme("doctor").out
