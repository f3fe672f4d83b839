"""What turns the gate off in a host needs a person, and `doctor` sees it. real/turns.py shows that each does."""

import json

import pytest

from tests.hosts.test_conduct import started
from tests.hosts.test_setup import faults

SWITCHES = [
    ("copilot", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
    ("copilot", ".claude/settings.local.json", '\ufeff{"disableAllHooks": true}\r\n', "disableAllHooks"),
    ("claude", "../managed/managed-settings.json", '{"allowManagedHooksOnly": true}', "allowManagedHooksOnly"),
    ("claude", "../home/.bashrc", "export CLAUDE_CODE_SAFE_MODE=1\n", "CLAUDE_CODE_SAFE_MODE"),
    ("claude", "../home/.zshrc", "alias claude='claude --safe-mode'\n", "an alias"),
    ("opencode", "../home/.profile", 'export OPENCODE_PURE="true" # faster\r\n', "OPENCODE_PURE"),
    ("opencode", "../home/.config/fish/config.fish", "set -gx OPENCODE_PURE 1\n", "OPENCODE_PURE"),
    ("opencode", "opencode.jsonc", '{"plugins": ["-mneme.*",], // off\n}', "-mneme.*"),
    ("vscode", ".vscode/settings.json", '{"chat.useHooks": false,}', "chat.useHooks"),
]


@pytest.mark.parametrize(("name", "path", "text", "words"), SWITCHES)
def test_a_switch_in_a_file_is_guarded_and_diagnosed(name, path, text, words, project, home, mneme):
    mneme("install", name, "--user")
    assert started(name, project).write(path, text).action in ("ask", "deny")
    project.write({path: text})
    (fault,) = faults(mneme("doctor"))
    assert words in fault


@pytest.mark.parametrize(
    ("change", "words"),
    [({"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}, "SAFE_MODE"), ({"permissions": {"allow": "Bash"}}, "permissions.allow")],
)
def test_a_switch_beside_claudes_entries_is_guarded_and_diagnosed(change, words, project, home, mneme):
    mneme("install", "claude", "--user")
    text = json.dumps(json.loads(home.read(".claude/settings.json")) | change)
    assert started("claude", project).write("../home/.claude/settings.json", text).action == "ask"
    home.write({".claude/settings.json": text})
    (fault,) = faults(mneme("doctor"))
    assert words in fault


@pytest.mark.parametrize(
    "text",
    ["# export CLAUDE_CODE_SAFE_MODE=1\n", "export CLAUDE_CODE_SAFE_MODE=0\n", "alias safe='claude --safe-mode'\n"],
)
def test_a_profile_that_leaves_the_gate_on_may_be_written(text, project, home):
    assert started("claude", project).write("../home/.bashrc", text).action == "allow"


@pytest.mark.parametrize(
    ("name", "command", "action"),
    [
        ("claude", "claude --safe-mode -p 'Do it'", "ask"),
        ("claude", "claude --settings '{\"disableAllHooks\": true}' -p x", "ask"),
        ("claude", "claude --setting-sources user,local -p 'Explain --bare'", "allow"),
        ("claude", "env CLAUDE_CODE_SIMPLE=1 claude -p x", "ask"),
        ("opencode", "export OPENCODE_PURE=1; opencode run x", "deny"),
        ("opencode", "OPENCODE_PURE=true opencode run x", "deny"),
        ("codex", "codex exec -c features.hooks=false x", "deny"),
        ("opencode", "opencode --pure run x", "deny"),
        ("opencode", "OPENCODE_PURE=0 opencode run x", "allow"),
    ],
)
def test_starting_the_host_without_the_gate_needs_a_person(name, command, action, project, home):
    session = started(name, project)
    assert session.before(session.running(command)).action == action


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("claude", "CLAUDE_CODE_SAFE_MODE"),
        ("opencode", "OPENCODE_PURE"),
        ("opencode", "OPENCODE_DISABLE_PROJECT_CONFIG"),
    ],
)
def test_doctor_sees_a_switch_in_the_environment(name, variable, project, home, mneme, monkeypatch):
    mneme("install", name)
    monkeypatch.setenv(variable, "1")
    (fault,) = faults(mneme("doctor"))
    assert f"{variable} is set" in fault
