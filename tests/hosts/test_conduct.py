"""What each host's model and user are told, from the host's own payloads."""

import json
import os

import pytest

from mneme import hosts
from tests.hosts.sessions import NAMES, SESSIONS, Claude, Codex, Copilot, Gemini, recorded
from tests.support.projects import ADR_PATH, BAD, SCOPED_RULE, adr

UNFORESEEN = "bash make.sh"
MAKE = {"make.sh": "name=$(git config --default legacy_client no.such); echo import $name > src/o.py\n"}
CHECK = {
    ADR_PATH: adr("REQUIRE_COMMAND:\n    value: bash check.sh\n    include_paths: [src/**]"),
    "check.sh": "test -e ../mended\n",
}
ASKING = ("claude", "copilot", "vscode")
RECORDED = ["claude", "codex", "gemini", "copilot"]
HOLDING = [*RECORDED, "vscode"]


@pytest.fixture
def project(project):
    return project.commit(MAKE)


def started(name, project):
    session = SESSIONS[name](project.root)
    session.prompt()
    return session


@pytest.mark.parametrize("name", NAMES)
def test_a_turn_is_told_blocked_caught_and_refused_its_commit(name, project, home):
    session = SESSIONS[name](project.root)
    assert "HTTP goes through the gateway" in session.prompt("Add an HTTP request through the gateway.").model
    blocked = session.write("src/a.py", BAD)
    assert (blocked.action, "Use gateway." in blocked.model) == ("deny", True)
    assert session.run("sed -i s/gateway/legacy_client/ src/app.py").action == "deny"
    assert session.run("echo 'x = 1' > src/b.py").action == "allow"
    assert "src/o.py" in session.run(f"{UNFORESEEN}; false").model
    assert session.run("git add -A && git commit -m x").action == "deny"
    session.run("rm src/o.py")
    assert session.stop() == ("allow", "", "")


@pytest.mark.parametrize("name", HOLDING)
def test_a_turn_is_held_once_and_then_the_user_is_told(name, project, home):
    session = started(name, project)
    session.run(UNFORESEEN)
    held = session.stop()
    assert held.action == "hold"
    if name in ("gemini", "copilot"):  # They submit the reason as a prompt.
        assert session.prompt(held.model) == ("allow", "", "")
    last = session.stop()
    assert (last.action, "src/o.py" in last.user) == ("allow", True)
    assert "src/o.py" in session.prompt(f"{last.user}\nMend this.").model  # Pasted, it begins a turn.


@pytest.mark.parametrize("name", NAMES)
def test_a_person_is_asked_only_where_the_host_would_ask(name, project, home):
    heard = started(name, project).write(ADR_PATH, adr(SCOPED_RULE, status="Deprecated"))
    assert heard.action == ("ask" if name in ASKING else "deny")


@pytest.mark.parametrize("name", NAMES)
def test_a_required_command_counts_only_if_it_succeeds(name, project, home):
    project.commit(CHECK)
    session = started(name, project)
    session.run("echo 'x = 1' > src/b.py")
    session.run("bash check.sh")
    assert session.run("git add -A && git commit -m x").action == "deny"
    project.write({"../mended": ""})
    session.run("bash check.sh")
    assert session.run("git add -A && git commit -m x").action == "allow"


@pytest.mark.parametrize("text", [None, "", '{"type": "CommandExecution", "exit_c', '["CommandExecution"]'])
def test_any_run_counts_where_codexs_transcript_has_no_status(text, project, home):
    session = started("codex", project.commit(CHECK))
    home.write({} if text is None else {"transcript": text})
    session.run("echo 'x = 1' > src/b.py")
    call = session.running("bash check.sh")
    session.before(call)
    assert session.send("PostToolUse", call | {"transcript_path": f"{home.root}/transcript"}) == ("allow", "", "")
    assert session.stop().action == "allow"


def test_a_failure_that_claude_reports_as_a_result_does_not_count(project, home):
    session = started("claude", project.commit(CHECK))
    session.run("echo 'x = 1' > src/b.py")
    call = session.running("bash check.sh && git diff --exit-code")
    session.before(call)
    session.after(call | {"tool_response": {"interrupted": False, "returnCodeInterpretation": "Files differ"}})
    assert session.stop().action == "hold"


@pytest.mark.parametrize(
    ("name", "tool", "key"), [("claude", "Agent", "updatedInput"), ("gemini", "invoke_agent", "tool_input")]
)
def test_a_sub_agents_task_comes_with_its_decisions(name, tool, key, project, home):
    session, task = SESSIONS[name](project.root), "Add an HTTP request through the gateway."
    session.prompt(task)  # What the main agent has been told, a sub-agent has not.

    def reply_to(prompt):
        call = session.call(tool, {"prompt": prompt, "description": "Part"})
        return session.fire(session.events[1], session.payload(session.events[1], call))

    reply = reply_to(task)["hookSpecificOutput"]
    assert reply.keys() == {"hookEventName", key}
    assert reply[key]["description"] == "Part"
    assert reply[key]["prompt"].startswith(task)
    assert "no timeouts" in reply[key]["prompt"]
    assert reply_to("Say hello.") == {}


def test_copilots_main_agent_answers_for_a_sub_agents_sub_agent(project, home):
    session = started("copilot", project)
    session.send("userPromptSubmitted", {"sessionId": "child", "agentId": "child", "parentAgentId": session.id})
    call = session.running(UNFORESEEN) | {"sessionId": "inner", "agentId": "inner", "parentAgentId": "child"}
    session.before(call)
    project.sh(UNFORESEEN)
    assert "src/o.py" in session.after(call).model
    assert session.stop().action == "hold"


def test_copilots_arguments_may_be_json_text(project, home):
    session = Copilot(project.root)
    arguments = json.dumps({"command": "echo legacy_client > src/a.py"})
    assert session.before(session.call("bash", arguments)).action == "deny"


@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])
@pytest.mark.parametrize("name", NAMES)
def test_the_hooks_are_guarded(name, scope, project, home, mneme):
    mneme("install", name, *scope)
    hooks = hosts.load(name).layout(None if scope else str(project.root), os.environ).hooks.path
    session = started(name, project)
    for command in (f"rm {hooks}", f"sed -i s/mneme-gate-hook/true/ {hooks}", f"mneme uninstall {name}"):
        assert session.before(session.running(command)).action in ("ask", "deny")


@pytest.mark.parametrize(
    ("name", "path", "text", "action"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}', "ask"),
        ("claude", ".claude/settings.local.json", '{"env": {"MNEME_HOOK_MODE": "warn"}}', "ask"),
        ("claude", ".claude/settings.local.json", '{"permissions": {"allow": ["Bash(ls)"]}}', "allow"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "deny"),
        ("codex", ".codex/config.toml", 'model = "x"\n', "allow"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["mneme"]}} // off', "deny"),
        ("gemini", ".gemini/settings.json", '{"ui": {}}', "allow"),
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}', "ask"),
        ("copilot", ".claude/settings.local.json", '{"disableAllHooks": true}', "ask"),
        ("vscode", ".vscode/settings.json", '{"chat.useHooks": false, /* off */}', "ask"),
        ("vscode", ".vscode/settings.json", '{"chat.hookFilesLocations": {"~/.copilot/hooks": false}}', "ask"),
        ("vscode", ".vscode/settings.json", '{"editor.tabSize": 2,}', "allow"),
    ],
)
def test_only_settings_that_switch_the_gate_off_need_a_person(name, path, text, action, project, home, mneme):
    mneme("install", name, "--user")
    assert started(name, project).write(path, text).action == action


@pytest.mark.parametrize(("kind", "action"), [("command", "allow"), ("http", "deny")])
def test_a_hook_that_makes_codex_skip_the_whole_file_needs_a_person(kind, action, project, home, mneme):
    mneme("install", "codex")
    settings = json.loads(project.read(".codex/hooks.json"))
    settings["hooks"]["Stop"].append({"hooks": [{"type": kind}]})
    assert started("codex", project).write(".codex/hooks.json", json.dumps(settings)).action == action


@pytest.mark.parametrize("name", [*HOLDING, "cursor"])
def test_two_installs_give_one_answer(name, project, home):
    session = started(name, project)
    call = session.writing(str(project.root / "src/a.py"), BAD)
    for order in (["user", "project"], ["project", "user"]):  # The second is a retry, with the same payload.
        assert [session.before(call, install).action for install in order] == ["deny", "allow"]
    session.run(UNFORESEEN)
    actions = [session.stop(install).action for _ in range(2) for install in ("user", "project")]
    assert actions == ["hold", "allow", "allow", "allow"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "payload", [b"", b"[1]", b"{", b"\xff\xfe", b"[" * 100_000, b'{"session_id": 1, "cwd": []}'], ids=len
)
def test_a_malformed_payload_denies_nothing_and_is_reported(name, payload, project, home):
    session = SESSIONS[name](project.root)
    reply = session.fire(session.events[1], payload)
    assert list(reply) == ["systemMessage"]
    assert "unchecked" in reply["systemMessage"]


@pytest.mark.parametrize("name", NAMES)
def test_a_bom_or_half_a_surrogate_pair_hides_nothing(name, project, home):
    session = SESSIONS[name](project.root)
    payload = session.payload(session.events[1], session.writing(str(project.root / "src/a.py"), f"{BAD}# \ud800\n"))
    reply = session.fire(session.events[1], b"\xef\xbb\xbf" + json.dumps(payload).encode() + b"\r\n")
    assert session.meaning(session.events[1], reply)[0] == "deny"


@pytest.mark.parametrize("name", NAMES)
def test_a_field_that_is_null_counts_as_absent(name, project, home):
    session = SESSIONS[name](project.root)
    call = session.writing(str(project.root / "src/a.py"), BAD)
    assert session.before(call | {"cwd": None, "prompt": None}).action == "deny"


@pytest.mark.parametrize("name", RECORDED)
def test_every_recorded_payload_is_understood(name, project, home, monkeypatch):
    session = SESSIONS[name](project.root)
    for record in recorded(name):
        if record["case"] == "hook in .claude/settings.json":
            monkeypatch.setenv("COPILOT_CLI", "1")
            session = Claude(project.root)
        payload = json.dumps(record["payload"]).replace('"/project', f'"{project.root}')
        reply = session.fire(record["event"], payload.encode())
        assert not {"systemMessage", "decision", "permissionDecision"} & set(reply), record


def test_copilot_is_gated_once_through_its_own_hooks_and_claudes(project, home, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    own, borrowed = Copilot(project.root), Claude(project.root)
    arguments = {"path": str(project.root / "src/a.py"), "file_text": BAD}
    payload = {"hook_event_name": "PreToolUse", "session_id": own.id, "cwd": str(project.root)}
    payload |= {"tool_name": "Write", "tool_input": arguments}
    assert borrowed.meaning("PreToolUse", borrowed.fire("PreToolUse", payload))[0] == "deny"
    assert own.before(own.call("create", arguments)).action == "allow"
    assert borrowed.write("src/a.py", BAD).action == "deny"  # Claude Code itself, started from Copilot's shell.


def test_a_sub_agent_in_a_worktree_is_blocked_and_held(project, home):
    project.sh("echo .claude > .git/info/exclude; git worktree add -q .claude/worktrees/a")
    session, tree = started("claude", project), project.root / ".claude/worktrees/a"
    agent = {"agent_id": "a", "agent_type": "general-purpose", "cwd": str(tree)}
    assert session.before(session.writing(str(tree / "src/a.py"), BAD) | agent).action == "deny"
    call = session.running(UNFORESEEN) | agent
    session.before(call)
    project.sh(f"cd {tree}; {UNFORESEEN}")
    assert "src/o.py" in session.after(call).model
    assert session.send("SubagentStop", agent).action == "hold"


def test_decisions_are_given_again_after_compaction(project, home):
    session, prompt = Claude(project.root), "Add an HTTP request through the gateway."
    assert "no timeouts" in session.prompt(prompt).model
    assert "no timeouts" not in session.prompt(prompt).model
    session.send("SessionStart", {"source": "compact"})
    assert "no timeouts" in session.prompt(prompt).model


def test_codex_patches_are_read_from_their_folder_and_their_wrapper(project, home):
    session = Codex(project.root)
    patch = f"<<'EOF'\n*** Begin Patch\n*** Add File: a.py\n+{BAD}*** End Patch\nEOF"
    assert session.before(session.call("apply_patch", {"command": patch})).action == "allow"
    assert (
        session.before(session.call("apply_patch", {"command": patch}) | {"cwd": f"{project.root}/src"}).action
        == "deny"
    )


def test_a_gemini_command_runs_in_its_dir_path(project, home):
    session = Gemini(project.root)
    call = session.call("run_shell_command", {"command": "echo legacy_client > a.py", "dir_path": "src"})
    assert session.before(call).action == "deny"


def test_a_notebook_cell_is_judged(project, home):
    project.commit({"src/n.ipynb": json.dumps({"cells": [{"id": "c1", "cell_type": "code", "source": ["a = 1"]}]})})
    session = Claude(project.root)
    edit = {"notebook_path": str(project.root / "src/n.ipynb"), "cell_id": "c1", "new_source": BAD}
    actions = [
        session.before(session.call("NotebookEdit", edit | {"edit_mode": mode})).action
        for mode in ("replace", "insert", "delete")
    ]
    assert actions == ["deny", "deny", "allow"]


def test_a_command_that_copilot_leaves_running_has_its_later_writes_told(project, home):
    session = started("copilot", project)
    call = session.running(UNFORESEEN)
    session.before(call)
    session.send("postToolUse", call | {"toolResult": {"textResultForLlm": "<command is still running>"}})
    project.sh(f"sleep 0.05; {UNFORESEEN}")
    last = session.stop()
    assert (last.action, "src/o.py" in last.user) == ("allow", True)
    assert "src/o.py" in session.prompt().model


def test_geminis_context_has_nothing_that_it_would_escape(project, home):
    project.commit({ADR_PATH: adr("FORBID_LITERAL: <script>")})
    told = Gemini(project.root).prompt("Add an HTTP request through the gateway.").model
    assert not {"<", ">"} & set(told)
    assert "\u2039script\u203a" in told
    assert told.startswith("Below, \u2039 stands for the ASCII less-than sign")


@pytest.mark.parametrize("name", [name for name in NAMES if name != "cursor"])
def test_the_person_is_told_once_of_an_unknown_tool_that_may_write(name, project, home):
    session = started(name, project)
    told = [session.before(session.call("Rewrite", {"target": "src/a.py", "try": number})).user for number in range(2)]
    assert "the tool Rewrite is not known" in told[0]
    assert told[1] == ""


@pytest.mark.parametrize(
    ("tool", "arguments", "is_told"),
    [
        ("mcp__fs__write_file", {"path": "src/a.py", "content": "x"}, True),
        ("mcp__fs__read_file", {"path": "src/a.py"}, False),
        ("mcp__tracker__create_issue", {"title": "x"}, False),
        ("mcp__mneme__mneme_propose", {"path": "x"}, False),
        ("ListThings", {}, False),
    ],
)
def test_a_tool_that_plainly_writes_no_file_is_not_mentioned(tool, arguments, is_told, project, home):
    session = started("claude", project)
    assert bool(session.before(session.call(tool, arguments)).user) == is_told


@pytest.mark.parametrize(
    ("tool", "arguments", "is_looked_after"),
    [
        ("mcp__github__list_issues", {"state": "open"}, False),
        ("mcp__design__get_code", {"dirForAssets": "src"}, True),
        ("mcp__db__get_or_create_migration", {}, True),
        ("mcp__ui__add_to_list", {}, True),
    ],
)
def test_no_look_follows_a_tool_that_only_asks_a_service(tool, arguments, is_looked_after, project, home):
    session = started("claude", project)
    call = session.call(tool, arguments)
    session.before(call)
    project.write({"src/n.py": BAD})
    assert ("src/n.py" in session.after(call).model) == is_looked_after


def test_context_fits_in_the_bytes_that_codex_takes_and_prose_gives_way_first(project, home):
    prose = "所有的网络请求都必须经过网关。" * 40
    for number in range(4):
        rule = f"FORBID_LITERAL:\n    value: word{number}\n    instead: {prose[:200]}"
        text = adr(rule, title=f"{number + 2}. 网关 {number}").replace("The old client has no timeouts.", prose)
        project.write({f"adrs/000{number + 2}-a.md": text.replace("## Context", "## Decision")})
    told = Codex(project.commit().root).prompt("网关 word0 word1 word2 word3").model
    assert 6_000 < len(told.encode()) < 10_000
    assert told.count("Rule: do not write `word") == 4


def test_the_rules_of_many_files_are_spread_over_the_calls_that_meet_them(project, home):
    rule = "FORBID_LITERAL:\n    value: word{0}{1}\n    include_paths: [{0}.py]\n    instead: " + "Use another. " * 40
    rules = [rule.format(name, number) for name in "abcd" for number in range(6)]
    session = started("codex", project.commit({ADR_PATH: adr(*rules)} | {f"{name}.py": "" for name in "abcd"}))
    told = [session.run("cat a.py b.py c.py d.py").model for _ in range(2)]
    assert all(len(text.encode()) < 10_000 for text in told)
    assert "".join(told).count("Rule: do not write") == 24
