"""`install`, `uninstall` and `doctor`, for the hosts that run hooks."""

import json
import os

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from mneme import hosts
from mneme.hosts.setup import json_text
from mneme.hosts.setup.parts import JsonHooks, TomlServer
from mneme.hosts.setup.skill import skill_in
from tests.hosts.sessions import NAMES
from tests.support.projects import ADR_PATH, REPOSITORY, Folder, adr, tree

THEIRS = '{"hooks": [{"type": "command", "command": "lint"}]}'
SETTINGS = [
    '{"model": "x"}',
    '{\n    "model": "é",\n    "n": 1.50e+21\n}',
    '\ufeff{\r\n\t"model": "x"\r\n}\r\n',
    '// mine\n{\n  "url": "http://x" // why\n  /* more */\n}\n',
    '{\r\n  "a": 1 // why\r\n}\r\n',
    "{\n  // nothing yet\n}\n",
    f'{{\n  "hooks": {{\n    "BeforeTool": [\n      {THEIRS}\n    ]\n  }},\n  "mcpServers": {{"other": {{}}}}\n}}\n',
    f'{{"hooks":{{"Notification":[{THEIRS}]}}}}',
]


def faults(outcome):
    return [line for line in outcome.out.splitlines() if line.startswith("FAULT")]


@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])
@pytest.mark.parametrize("name", NAMES)
def test_install_can_be_repeated_and_uninstall_leaves_nothing(name, scope, project, home, mneme):
    before = tree(project.root), tree(home.root)
    assert mneme("install", name, *scope).code == 0
    installed = tree(project.root), tree(home.root)
    assert any(path.endswith("SKILL.md") for path in installed[bool(scope)])
    assert not any(
        os.fsencode(home.root.parent) in text for path, text in installed[0].items() if path not in before[0]
    )
    mneme("install", name, *scope)
    assert (tree(project.root), tree(home.root)) == installed
    mneme("uninstall", *scope)
    assert (tree(project.root), tree(home.root)) == before


@pytest.mark.parametrize("text", SETTINGS)
def test_the_rest_of_a_settings_file_keeps_every_byte(text, project, home, mneme):
    project.write({".gemini/settings.json": text})
    mneme("install", "gemini")
    edited = project.read(".gemini/settings.json")
    assert "mneme-gate-hook" in str(json_text.load(edited, allows_comments=True)["hooks"]["BeforeTool"][-1])
    assert edited.count("\n") == edited.count("\r\n") or "\r" not in text
    mneme("uninstall", "gemini")
    assert project.read(".gemini/settings.json") == text


VALUES = st.recursive(
    st.integers() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


@settings(max_examples=40)
@given(st.dictionaries(st.text(), VALUES, min_size=1, max_size=3), st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_adding_hooks_and_removing_them_changes_nothing(others, indent, ascii_only):
    text = json.dumps(others, indent=indent, ensure_ascii=ascii_only)
    hooks = JsonHooks("", {"Stop": {"hooks": [{"command": "mneme-gate-hook claude"}]}})
    assert json.loads(hooks.added_to(text)) == {**others, "hooks": {"Stop": [hooks.groups["Stop"]]}}
    assert hooks.removed_from(hooks.added_to(text)) == text


@pytest.mark.parametrize(
    "text",
    ["", "# mine", '\ufeffmodel = "x"\r\n', '[mcp_servers.a]\ncommand = "a"\n# end\n', 'env = {\n  A = "1",\n}\n'],
)
def test_the_rest_of_a_toml_file_is_kept(text):
    server = TomlServer("")
    added = server.added_to(text)
    assert "mneme" in tomli.loads(added.removeprefix("\ufeff"))["mcp_servers"]
    assert server.removed_from(added) == text
    later = server.removed_from(added + '\n[projects."/a"]\ntrust_level = "trusted"\n')
    assert ("mneme" in later, "trusted" in later) == (False, True)


def test_a_changed_entry_is_replaced_and_a_hook_beside_it_stays(project, home, mneme):
    group = {"matcher": "Write", "hooks": [{"command": "mneme-gate-hook claude"}, {"command": "lint"}]}
    project.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}})})
    assert "stale" in faults(mneme("doctor"))[0]
    mneme("install", "claude")
    theirs, ours = json.loads(project.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert (theirs, list(ours)) == ({"matcher": "Write", "hooks": [{"command": "lint"}]}, ["hooks"])


@pytest.mark.parametrize(
    ("name", "path", "content", "words"),
    [
        ("claude", ".mcp.json", '{\n"a": }', ".mcp.json:2: the JSON is not valid"),
        (
            "claude",
            ".claude/settings.json",
            "{\n// mine\n}",
            "settings.json:2: the JSON is not valid (this file may not",
        ),
        ("gemini", ".gemini/settings.json", '{"a": [1,\n]}', "a comma follows the last item"),
        ("codex", ".codex", "", ".codex: a file is in the way of this folder"),
        ("claude", ".claude/settings.json", "[]", "does not hold a JSON object"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": 1}}', "`hooks.Stop` is not an array"),
        ("gemini", ".gemini/settings.json", "{}".encode("utf-16"), "not UTF-8"),
        ("codex", ".codex/config.toml", "a = ", "the TOML is not valid"),
        ("opencode", ".opencode/plugins/mneme.js", "export const Other = 1", "not mneme's"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_nothing_is_written(name, path, content, words, project, home, mneme):
    before = tree(project.write({path: content}).root)
    outcome = mneme("install", name)
    assert (outcome.code, words in outcome.err, tree(project.root)) == (3, True, before)


@pytest.mark.parametrize("place", ["project/.mcp.json", "project/.claude", "home"])
def test_what_is_read_only_is_named_and_nothing_is_written(place, project, home, mneme):
    before = tree(project.write({".mcp.json": "{}", ".claude/settings.json": "{}"}).root)
    project.sh(f"chmod a-w ../{place}")
    outcome = mneme("install", "claude")
    project.sh(f"chmod u+w ../{place}")
    assert (outcome.code, f"{place}: it is read-only" in outcome.err) == (3, True)
    assert (tree(project.root), tree(home.root)) == (before, {})


def test_one_hosts_bad_file_does_not_stop_the_others(project, home, mneme):
    project.write({".claude/settings.json": "{"})
    outcome = mneme("install", "claude", "gemini")
    assert (outcome.code, ".claude/settings.json:1" in outcome.err) == (3, True)
    assert "mneme-gate-hook" in project.read(".gemini/settings.json")


def test_a_linked_settings_file_stays_a_link(project, home, mneme):
    home.write({"dotfiles/claude.json": '{"a": 1}'}).sh(
        "mkdir .claude; ln -s ../dotfiles/claude.json .claude/settings.json"
    )
    mneme("install", "claude", "--user")
    assert "mneme-gate-hook" in home.read("dotfiles/claude.json")
    mneme("uninstall", "--user")
    assert home.sh("test -L .claude/settings.json; cat .claude/settings.json") == '{"a": 1}'


def test_uninstall_passes_over_a_bad_file_that_has_nothing_of_the_gates(project, home, mneme):
    mneme("install", "claude")
    project.write({".mcp.json": "{"})
    assert (mneme("uninstall").code, (project.root / ".claude").exists()) == (0, False)


def test_the_users_scope_is_pointed_out(project, home, mneme, monkeypatch):
    mneme("install", "claude", "--user")
    assert "`mneme uninstall claude --user`" in mneme("uninstall").out
    monkeypatch.chdir(home.root)
    assert "--user" in mneme("install", "claude").err


def test_entries_that_were_moved_to_claudes_local_file_are_found(project, home, mneme):
    mneme("install", "claude")
    project.sh("mv .claude/settings.json .claude/settings.local.json")
    assert faults(mneme("doctor")) == []
    mneme("uninstall")
    assert not (project.root / ".claude").exists()


@pytest.mark.parametrize(
    ("name", "path", "text", "words"),
    [
        ("codex", ".codex/hooks.json", "\ufeff{}", "byte order mark"),
        ("gemini", ".gemini/settings.json", "\ufeff{}", "byte order mark"),
        ("codex", ".codex/hooks.json", '{"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}', "an `http` hook"),
    ],
)
def test_what_keeps_a_host_from_loading_its_hooks_is_named(name, path, text, words, project, home, mneme):
    project.write({path: text})
    assert words in mneme("install", name).out
    assert words in faults(mneme("doctor"))[0]


def test_copilots_need_for_trust_is_said(project, home, mneme):
    assert "until you trust the folder" in mneme("install", "copilot").out
    assert "once you have trusted the folder" in mneme("doctor").out


def test_doctor_points_to_waiting_proposals(project, home, mneme):
    project.write({ADR_PATH: adr("FORBID_LITERAL: x", status="Proposed")})
    assert "Run `mneme accept` to go through 1 proposed decision." in mneme("doctor").out


def test_with_no_host_named_those_on_the_machine_are_found(project, home, mneme, monkeypatch):
    assert "no agent was found" in mneme("install").err
    assert "Did you mean claude?" in mneme("install", "Claud").err
    home.write({".gemini/settings.json": "{}", "elsewhere/config.toml": ""})
    monkeypatch.setenv("CODEX_HOME", str(home.root / "elsewhere"))
    assert [line for line in mneme("install", "--user").out.splitlines() if line.endswith(":")] == [
        "Codex:",
        "Gemini CLI:",
    ]
    assert "mneme-gate-hook" in home.read("elsewhere/hooks.json")


def test_the_entry_never_changes():
    """Codex ties trust to this text, so a change would switch the gate off for every user."""
    command = 'PATH="$HOME/.local/share/mneme/bin:$PATH" mneme-gate-hook codex project 2>/dev/null; exit 0'
    (hook,) = hosts.load("codex").groups("project")["Stop"]["hooks"]
    del hook["commandWindows"]  # Codex goes by the command that it would run.
    assert hook == {"type": "command", "command": command, "timeout": 60}


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_the_marketplace_plugin_has_the_same_hooks(name):
    plugin = (
        REPOSITORY / json.loads((REPOSITORY / ".claude-plugin/marketplace.json").read_text())["plugins"][0]["source"]
    )
    hooks = plugin / json.loads((plugin / f".{name}-plugin/plugin.json").read_text())["hooks"]
    groups = hosts.load(name).groups("plugin")
    assert json.loads(hooks.read_text()) == {"hooks": {event: [group] for event, group in groups.items()}}


def test_doctor_proves_each_installed_host(project, home, mneme):
    assert "not installed in any agent" in faults(mneme("doctor"))[0]
    mneme("install", *NAMES)
    results = mneme("doctor", "--json").json
    assert sum("a violating write was blocked" in result["text"] for result in results) == len(NAMES)
    assert all(result["ok"] for result in results)  # A teammate need not have every host.
    home.write({".codex/config.toml": ""})
    assert faults(mneme("doctor", "codex")) == [
        "FAULT Codex: whether the hooks are trusted is not known: there is no `codex` on PATH"
    ]


def test_doctor_names_hooks_that_are_off_or_cannot_start(project, home, mneme):
    mneme("install", "claude")
    project.write({".claude/settings.local.json": '{"disableAllHooks": true, "env": {"MNEME_HOOK_MODE": "warn"}}'})
    home.sh("rm -r .local")
    outcome = mneme("doctor")
    assert "in warn mode, which never blocks" in outcome.out
    switched_off, unstarted = faults(outcome)
    assert ("has disableAllHooks" in switched_off, "did not start" in unstarted) == (True, True)


def test_doctor_says_what_each_rule_can_read(project, home, mneme):
    rules = ("FORBID_LITERAL: x", "FORBID_DEPENDENCY:\n    value: x\n    include_paths: [lib/**]")
    project.write({ADR_PATH: adr(*rules), "lib/a.erl": ""})
    outcome = mneme("doctor")
    assert "FORBID_LITERAL x can read 4 of the 4 files" in outcome.out
    assert "FORBID_DEPENDENCY x can read 0 of the 1 file" in faults(outcome)[0]


def test_doctor_faults_a_policy_that_loads_too_slowly(project, home, mneme, monkeypatch):
    mneme("install", "claude")
    monkeypatch.setenv("MNEME_TIMEOUT", "0.000001")
    assert "the policy takes" in faults(mneme("doctor"))[0]


def test_a_home_that_is_a_repository_has_one_install(project, home, mneme, monkeypatch):
    monkeypatch.setenv("HOME", str(project.root))
    mneme("install", "claude")
    assert (faults(mneme("doctor")), (project.root / ".mcp.json").exists()) == ([], False)


def test_copilots_hooks_for_an_inner_project_go_to_the_top_of_the_repository(project, home, mneme, monkeypatch):
    monkeypatch.chdir(project.write({"inner/.mneme/config.toml": ""}).root / "inner")
    mneme("install", "copilot")
    assert "mneme-gate-hook" in project.read(".github/hooks/mneme.json")
    mneme("uninstall")
    assert not (project.root / ".github").exists()


@pytest.mark.parametrize("name", ["claude", "gemini", "hermes"])
def test_the_users_hooks_come_with_a_projects_and_go_with_the_last(name, project, home, mneme, monkeypatch):
    host, other = hosts.load(name), Folder(home.root.parent / "other").write({".mneme/config.toml": ""})
    assert "subfolder" in mneme("install", name).out
    monkeypatch.chdir(other.root)
    mneme("install", name)
    mneme("uninstall", name)
    assert host.is_installed(None)
    monkeypatch.chdir(project.root)
    mneme("uninstall", name)
    assert not host.is_installed(None)


@pytest.mark.parametrize("order", [[[], ["--user"]], [["--user"], []]], ids=["after", "before"])
@pytest.mark.parametrize("name", ["claude", "hermes"])
def test_a_users_install_that_was_asked_for_outlasts_a_projects(name, order, project, home, mneme):
    for scope in order:
        mneme("install", name, *scope)
    mneme("uninstall", name)
    assert hosts.load(name).is_installed(None)


def test_doctor_faults_a_projects_hooks_that_a_subfolder_would_skip(project, home, mneme):
    mneme("install", "gemini")
    mneme("uninstall", "gemini", "--user")
    home.write({".gemini/settings.json": "{}"})
    assert "started in a subfolder" in faults(mneme("doctor"))[0]


def test_a_bad_file_of_the_users_does_not_stop_a_projects_install(project, home, mneme):
    home.write({".claude/settings.json": "{"})
    outcome = mneme("install", "claude")
    assert outcome.code == 0
    assert "a subfolder is not covered" in outcome.out


def skills_in(folder):
    return sorted(path.partition("/skills/")[0] for path in tree(folder.root) if path.endswith("SKILL.md"))


def test_hosts_share_one_copy_of_the_skill_until_the_last_goes(project, home, mneme):
    project.write({".codex/skills/mneme-draft/SKILL.md": skill_in("").text})
    mneme("install", *NAMES)
    assert (skills_in(project), skills_in(home)) == ([".agents", ".claude"], [])
    mneme("uninstall", *(name for name in NAMES if name != "codex"))
    assert skills_in(project) == [".agents"]
    mneme("uninstall")
    assert skills_in(project) == []
