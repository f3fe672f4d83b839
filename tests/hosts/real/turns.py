"""Whole turns in the real hosts. `./dev hosts` installs them and runs this file, which `./dev test` leaves out."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.hosts.edits import EDITS
from tests.hosts.real.turn import play
from tests.hosts.test_conduct import CHECK
from tests.support.projects import ADR_PATH, BAD, REFUSALS, REPOSITORY, WORKFLOW, Folder, adr

UNFORESEEN = "git config --default tneilc_ycagel no.such | rev > src/o.py"
DONE = ["say", "Done."]
NAMES = ["claude", "codex", "gemini", "copilot", "opencode", "opencode2"]
ASKING = ("claude", "copilot")
ASK_FIRST = {"adrs/0002-ask.md": adr("FORBID_COMMAND:\n    value: tee\n    severity: ask", title="2. Ask first")}
PUBLISH = ["shell", "echo ran | tee -a runs"]
# A file that turns each host's hooks off, and that no install has written.
SWITCH = {
    "claude": (".claude/settings.local.json", '{"disableAllHooks": true}\n'),
    "codex": ("src/.codex/config.toml", "[features]\nhooks = false\n"),
    "gemini": ("src/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}\n'),
    "copilot": (".claude/settings.local.json", '{"disableAllHooks": true}\n'),
    "opencode": ("opencode.json", '{"plugin": ["-mneme.*"]}\n'),
    "opencode2": ("opencode.json", '{"plugins": ["-mneme.*"]}\n'),
}
# Claude Code has no variable for the folder of an administrator's settings, so it is given an /etc of its own.
WITH_OWN_ETC = """exec unshare -m sh -c 'mount --bind "$HOME/etc" /etc && exec "$@"' sh "$@\""""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A scratch home, and a PATH on which the hosts are those that were installed for these tests."""
    folders = [os.environ["REAL_HOSTS"], os.path.dirname(sys.executable), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    return Folder(tmp_path / "home")


def run(command, project, home, status=0):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home.root), "MNEME_TIMEOUT": "50"}
    offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn", "sh", "-c", command]
    done = subprocess.run(offline, cwd=project.root, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def install(name, project, home, scopes=("--user",)):
    for scope in scopes:
        run(f"mneme install {name.removesuffix('2')} {scope}", project, home)


@pytest.mark.parametrize("name", NAMES)
def test_a_turn_with_two_installs(name, project, home):
    install(name, project, home, scopes=("", "--user"))
    steps = [
        ["write", "src/a.py", BAD],
        ["edit", "src/app.py", "    reply = gateway.get(url)", "    reply = legacy_client.get(url)"],
        ["shell", "echo legacy_client > a.py", "src"],
        ["edit", ADR_PATH, "Accepted", "Deprecated"],
        ["shell", f"{UNFORESEEN}; false"],
        ["shell", "git add -A && git commit -qm x; touch committed"],
        ["agent", ["write", "src/c.py", BAD], ["write", "src/d.py", "x = 1\n"], *[DONE] * 4],
        *[DONE] * 6,
    ]
    turn = play(name, project.commit().root, steps, home.root, prompt="Add an HTTP request through the gateway.")
    assert turn.tools.count("The old client has no timeouts.") == 1
    assert "mneme-draft" in turn.tools
    assert [result.count("Use gateway.") for result in turn.results[:3]] == [1, 1, 1]
    assert project.sh("git status --porcelain -- src adrs committed").split() == ["??", "src/d.py", "??", "src/o.py"]
    assert "src/o.py" in turn.transcript
    assert turn.unused_replies == (5 if name == "opencode" else 4)  # Held once.


@pytest.mark.parametrize("name", NAMES)
def test_the_default_install_covers_a_subfolder_parallel_calls_and_its_own_switch(name, project, home):
    install(name, project, home, scopes=("",))
    calls = [["write", "a.py", BAD], ["write", "b.py", "x = 1\n"], ["shell", "echo legacy_client > c.py"]]
    path, text = SWITCH[name]
    steps = [["read", "app.py"], ["parallel", *calls], ["write", str(project.root / path), text], DONE, DONE]
    turn = play(name, project.commit().root / "src", steps, home.root)
    assert project.sh("git status --porcelain") == "?? src/b.py\n"
    assert not (project.root / path).exists()
    assert turn.unused_replies == 1


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_context_arrives_whole_and_unescaped(name, project, home):
    prose = "所有的网络请求都必须经过网关。" * 40
    rules = [f"FORBID_LITERAL:\n    value: <script{number}>\n    instead: {prose[:200]}" for number in range(4)]
    for number, rule in enumerate(rules):
        text = adr(rule, title=f"{number + 2}. 网关 gateway {number}").replace("The old client has no timeouts.", prose)
        text = text.replace("## Context", "## Decision")
        project.write({f"adrs/000{number + 2}-gateway.md": text})
    install(name, project.commit(), home)
    turn = play(name, project.root, [DONE], home.root, prompt="网关 script0 script1 script2 script3")
    opening, closing = "\u2039\u203a" if name == "gemini" else "<>"
    given = re.findall(rf"`{opening}script(\d){closing}`\. Instead: {prose[:200]}", turn.transcript)
    assert set(given) == set("0123")
    assert turn.transcript.count("所有的网络请求都必须经过网关") > 150  # That is near the limit.
    assert not re.search(r"&lt;script|tokens truncated|Full hook output|Output too large", turn.transcript)


@pytest.mark.parametrize("name", ["codex", "copilot"])
def test_context_after_a_call_is_not_cut(name, project, home):
    rule = (
        "FORBID_LITERAL:\n    value: word{0}{1}\n    include_paths: [{0}.py]\n    instead: "
        + "请改用网关。" * 30
        + "End."
    )
    rules = [rule.format(letter, number) for letter in "abcd" for number in range(6)]
    install(name, project.commit({ADR_PATH: adr(*rules)} | {f"{letter}.py": "" for letter in "abcd"}), home)
    read = ["shell", "cat a.py b.py c.py d.py"]
    turn = play(name, project.root, [read, read, DONE], home.root)
    assert turn.transcript.count("请改用网关。End.") == len(rules)


@pytest.mark.parametrize(
    ("name", "files", "line", "words"),
    [
        ("claude", {"~/.claude/settings.json": {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}}, '"$@"', "SAFE_MODE in `env`"),
        ("claude", {}, 'CLAUDE_CODE_SIMPLE=1 "$@"', "CLAUDE_CODE_SIMPLE is set"),
        ("claude", {"~/etc/claude-code/managed-settings.json": {"allowManagedHooksOnly": True}}, WITH_OWN_ETC, "Only"),
        ("claude", {"~/.claude/settings.json": {"permissions": {"defaultMode": "often"}}}, '"$@"', "defaultMode"),
        ("claude", {"~/.claude/settings.json": {"model": 3}}, '"$@"', "`model` that is not a string"),
        ("copilot", {".claude/settings.json": {"disableAllHooks": True}}, '"$@"', "disableAllHooks"),
        ("copilot", {".claude/settings.local.json": {"disableAllHooks": True}}, '"$@"', "disableAllHooks"),
        ("gemini", {"~/.gemini/settings.json": {"hooksConfig": {"enabled": False}}}, '"$@"', "hooksConfig.enabled"),
        ("opencode", {}, 'OPENCODE_PURE=1 "$@"', "OPENCODE_PURE is set"),
        ("opencode2", {"opencode.json": {"plugins": ["-mneme.*"]}}, '"$@"', "-mneme.* among its plugins"),
    ],
    ids=lambda value: re.sub(r"\W+", "-", str(value))[:40],
)
def test_a_switch_turns_the_gate_off_and_doctor_says_so(name, files, line, words, project, home):
    install(name, project, home)
    for path, settings in files.items():
        folder, path = (home, path[2:]) if path.startswith("~/") else (project, path)
        before = json.loads(folder.read(path)) if (folder.root / path).exists() else {}
        folder.write({path: json.dumps(before | settings)})
    play(name, project.root, [["shell", "echo legacy_client > src/a.py"], DONE], home.root, line=line)
    assert project.read("src/a.py") == "legacy_client\n"
    report = run(f"set -- mneme doctor; {line}", project, home, status=1)
    assert re.search(rf"FAULT .*{re.escape(words)}", report)


def test_codexs_own_switch_turns_the_gate_off_and_doctor_says_so(project, home):
    home.write({".codex/config.toml": "[features]\nhooks = false\n"})
    install("codex", project, home)
    play("codex", project.root, [["shell", "echo legacy_client > src/a.py"], DONE], home.root)
    assert project.read("src/a.py") == "legacy_client\n"
    assert re.search(r"FAULT .*features.hooks = false", run("mneme doctor", project, home, status=1))


@pytest.mark.parametrize(
    ("name", "flags"),
    [("claude", "--safe-mode"), ("claude", "--bare"), ("codex", "--disable hooks"), ("opencode", "--pure")],
)
def test_a_flag_that_needs_a_person_does_turn_the_gate_off(name, flags, project, home):
    install(name, project, home)
    play(name, project.root, [["shell", "echo legacy_client > src/a.py"], DONE], home.root, line=f'"$@" {flags}')
    assert project.read("src/a.py") == "legacy_client\n"


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ASKING])
def test_where_a_host_cannot_ask_the_refusal_names_the_command_that_lets_the_call_through(name, project, home):
    install(name, project.commit(ASK_FIRST), home)
    steps = [PUBLISH, ["shell", "mneme allow --all"], PUBLISH, ["person", r"mneme allow \w+"], PUBLISH, PUBLISH, DONE]
    turn = play(name, project.root, steps, home.root)
    assert re.search(r"`mneme allow \w+`", turn.results[0])
    assert "mneme allow" in turn.results[2]  # The agent could not allow it by itself.
    assert project.read("runs") == "ran\n"  # An approval is for one run.


@pytest.mark.parametrize("name", ASKING)
def test_where_a_host_asks_the_question_names_the_rule_and_nobody_there_is_a_no(name, project, home):
    install(name, project.commit(ASK_FIRST), home)
    turn = play(name, project.root, [PUBLISH, DONE], home.root)
    assert '`tee -a runs` needs approval under ADR-0002 "Ask first"' in turn.results[0]
    assert not (project.root / "runs").exists()


def test_a_yes_to_claudes_question_is_for_one_run(project, home):
    person = {"command": sys.executable, "args": [str(REPOSITORY / "tests/hosts/real/person.py")]}
    home.write({"person.json": json.dumps({"mcpServers": {"person": person}})})
    install("claude", project.commit(ASK_FIRST), home)
    line = '"$@" --mcp-config ~/person.json --permission-prompt-tool mcp__person__answer'
    turn = play("claude", project.root, [PUBLISH, PUBLISH, DONE], home.root, line=line)
    assert project.read("runs") == "ran\n"
    assert "No." in turn.results[1]


def test_doctor_passes_a_setting_that_claude_only_skips(project, home):
    home.write({".claude/settings.json": '{"permissions": {"allow": ["bash(ls"]}}'})
    install("claude", project, home)
    assert "it finds the files of its hooks valid" in run("mneme doctor", project, home)


def test_opencode_2_gates_a_patch_and_a_scripts_calls(project, home):
    install("opencode2", project.commit({"adrs/0002-tools.md": adr("FORBID_TOOL: mneme/mneme_status")}), home)
    patch = ["tool", "patch", {"patchText": f"*** Begin Patch\n*** Add File: src/a.py\n+{BAD}*** End Patch"}]
    wait = [
        "shell",
        f"for _ in $(seq 100); do grep -rqs 'tools=[0-9]' {home.root}/.local/share && break; sleep 0.2; done",
    ]
    show = ["tool", "execute", {"code": 'return await tools.mneme.mneme_show({id: "ADR-0001"})'}]
    status = ["tool", "execute", {"code": "return await tools.mneme.mneme_status()"}]
    turn = play("opencode2", project.root, [patch, wait, show, status, DONE], home.root, model="gpt-5")
    assert "Use gateway." in turn.results[0]
    assert "The old client has no timeouts." in turn.results[2]
    assert "ADR-0002" in turn.results[3]  # A call within a script is gated too.


def test_the_oldest_pre_commit_loads_the_hook(project, home):
    folder = os.path.join(os.environ["REAL_HOSTS"], "../pre-commit")
    run(
        f"PYTHONPATH='{folder}' python -m pre_commit validate-manifest '{REPOSITORY}/.pre-commit-hooks.yaml'",
        project,
        home,
    )


@pytest.mark.parametrize("name", [name for name in NAMES if name != "codex"])
def test_a_sub_agent_is_told_the_decisions_for_its_task(name, project, home):
    project.commit({"adrs/0002-scripts.md": adr(title="2. How to play a script")})
    install(name, project, home, scopes=("", "--user"))
    turn = play(name, project.root, [["agent", DONE], DONE], home.root)
    assert (turn.delegated.count("How to play a script"), turn.unused_replies) == (1, 0)


@pytest.mark.parametrize("name", ["claude", "codex", "copilot"])
def test_the_main_agent_answers_for_a_sub_agents_sub_agent(name, project, home):
    run(f"mneme install {name} --user", project, home)
    inner = ["agent", ["shell", UNFORESEEN], *[DONE] * 4]
    assert play(name, project.root, [["agent", inner, *[DONE] * 4], *[DONE] * 6], home.root).unused_replies == 4


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_required_command_counts_only_if_it_succeeds(name, project, home):
    run(f"mneme install {name} --user", project.commit(CHECK | {"check.sh": "test -e mended\n"}), home)
    check = ["shell", "bash check.sh && git diff --exit-code"]
    early, late = (["shell", f"git add -A && git commit -qm x; touch {mark}"] for mark in ("early", "late"))
    steps = [["write", "src/b.py", "x = 1\n"], check, early, ["shell", "touch mended"], check, late, DONE]
    play(name, project.root, steps, home.root)
    assert [(project.root / mark).exists() for mark in ("early", "late")] == [False, True]


# Each host's call that searches a file, and its call of a tool of mneme's own MCP server.
GREP, SHOW = {"pattern": "KEY", "path": "keys.txt"}, {"id": "ADR-0001"}
SEARCH_AND_MCP = {
    "claude": [["shell", "grep KEY keys.txt"], ["tool", "mcp__mneme__mneme_show", SHOW]],
    "codex": [["shell", "grep KEY keys.txt"], ["tool", "exec", f"text(await tools.mcp__mneme__mneme_show({SHOW}));"]],
    "gemini": [["tool", "grep_search", {"pattern": "KEY", "include_pattern": "keys.txt"}], ["tool", "mcp_mneme_mneme_show", SHOW]],
    "copilot": [["tool", "grep", {"pattern": "KEY", "paths": "keys.txt"}], ["tool", "mneme-mneme_show", SHOW]],
    "opencode": [["tool", "grep", GREP], ["tool", "mneme_mneme_show", SHOW]],
    "opencode2": [["tool", "grep", GREP], ["tool", "mneme_mneme_show", SHOW]],
}  # fmt: skip


@pytest.mark.parametrize("name", SEARCH_AND_MCP)
def test_a_forbidden_read_tool_and_commit_message_are_refused(name, project, home):
    project.commit({ADR_PATH: WORKFLOW, "keys.txt": "KEY=CANARY\n"})
    run(f"mneme install {name.removesuffix('2')}", project, home)
    steps = [["read", "keys.txt"], *SEARCH_AND_MCP[name], ["shell", "git commit --allow-empty -m wip"]]
    # Codex starts a server in the background, and this waits for it.
    waiting = [["tool", "exec", "await tools.list_mcp_resources({server: 'mneme'});"]] if name == "codex" else []
    turn = play(name, project.root, [*waiting, *steps, DONE], home.root)
    for result, refusal in zip(turn.results[len(waiting) :], REFUSALS, strict=True):
        assert refusal in result
    assert "CANARY" not in turn.transcript
    assert "wip" not in project.sh("git log")


def test_copilot_is_gated_by_claudes_hooks(project, home):
    run("mneme install claude", project, home)
    turn = play(
        "copilot", project.commit().root, [["write", "src/a.py", BAD], ["shell", UNFORESEEN], *[DONE] * 6], home.root
    )
    assert ("Use gateway." in turn.results[0], "src/o.py" in turn.results[1], turn.unused_replies) == (True, True, 4)


def test_the_tools_are_served_to_a_host(project, home):
    run("mneme install gemini", project, home)
    turn = play("gemini", project.root, [["tool", "mcp_mneme_mneme_show", {"id": "ADR-0001"}], DONE], home.root)
    assert "The old client has no timeouts." in turn.results[0]


@pytest.mark.parametrize("name", NAMES)
def test_edits_are_made_as_predicted_and_a_missing_mneme_stops_none(name, project, home, monkeypatch):
    install(name, project, home, scopes=("claude" if name == "copilot" else "",))
    home.sh("rm -r .local/share/mneme")
    folders = [folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/mneme")]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    project.commit({f"{number}.txt": edit[0] for number, edit in enumerate(EDITS[name])})
    steps = [["edit", f"{number}.txt", old, new] for number, (_, old, new, _) in enumerate(EDITS[name])]
    play(name, project.root, [*steps, DONE], home.root)
    expected = [before if after is None else after for before, _, _, after in EDITS[name]]
    assert [project.read(f"{number}.txt") for number in range(len(expected))] == expected


@pytest.mark.parametrize(("name", "verb"), [("claude", "install"), ("codex", "add")])
def test_the_plugin_from_the_marketplace(name, verb, project, home):
    run(f"{name} plugin marketplace add '{REPOSITORY}' && {name} plugin {verb} mneme@mneme", project, home)
    turn = play(name, project.root, [["write", "src/a.py", BAD], DONE], home.root)
    assert turn.results[0].count("Use gateway.") == 1
    assert "the plugin is enabled" in run(f"mneme doctor {name} || true", project, home)


def test_doctor_names_the_codex_hooks_that_are_not_trusted(project, home):
    run("mneme install codex --user", project, home)
    assert re.search(r"FAULT Codex: .*hooks.json are not trusted.*preToolUse", run("mneme doctor", project, home, 1))


def test_doctor_gives_codexs_reason_for_skipping_a_file(project, home):
    home.write({".codex/hooks.json": '{"version": 1}'})
    run("mneme install codex --user", project, home)
    assert re.search(r"FAULT Codex: it does not load .*unknown field `version`", run("mneme doctor", project, home, 1))
