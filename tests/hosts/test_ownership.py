"""`install` and `uninstall` keep what a person wrote, and stay inside the project."""

import json

import pytest

from mneme.hosts.setup import ownership, skill
from tests.support.projects import tree

RELEASED_ENTRY = 'PATH="$HOME/.local/share/mneme/bin:$PATH" mneme-gate-hook claude project 2>/dev/null; exit 0'


def only(project, name):
    (path,) = [path for path in tree(project.root) if path.endswith(name)]
    return path


@pytest.mark.parametrize(
    "command",
    [
        "command -v mneme-gate-hook || ./bootstrap.sh",
        "mneme-gate-hook claude project && ./notify.sh",
        "echo mneme-gate-hook claude project",
        f"./audit.sh; {RELEASED_ENTRY}",
    ],
)
def test_a_hook_that_only_mentions_the_gate_stays(command, project, home, mneme):
    text = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}})
    project.write({".claude/settings.json": text})
    assert "not installed in any agent" in mneme("doctor").out
    mneme("install", "claude")
    theirs, _ = json.loads(project.read(".claude/settings.json"))["hooks"]["SessionStart"]
    assert theirs["hooks"][0]["command"] == command
    mneme("uninstall", "claude")
    assert project.read(".claude/settings.json") == text


def test_a_released_entry_is_still_the_gates(project, home, mneme):
    project.write(
        {".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"command": RELEASED_ENTRY}]}]}})}
    )
    mneme("uninstall", "claude")
    assert not (project.root / ".claude").exists()


@pytest.mark.parametrize(("host", "name"), [("claude", "SKILL.md"), ("opencode", "plugins/mneme.js")])
def test_an_edited_file_is_kept_and_named(host, name, project, home, mneme):
    mneme("install", host)
    path = only(project, name)
    edited = project.read(path) + "// Ours.\n"
    project.write({path: edited})
    for command in ("install", "uninstall"):
        assert f"{path} has been edited, so it was left as it is" in mneme(command, host).out
        assert project.read(path) == edited


def test_another_versions_skill_is_replaced_whatever_its_line_endings(project, home, mneme):
    mneme("install", "claude")
    path = only(project, "SKILL.md")
    current = project.read(path)
    older = ownership.sealed(f"---\nname: {skill.NAME}\n---\nOlder steps.\n", "<!-- {} -->")
    project.write({path: older.replace("\n", "\r\n")})
    mneme("install", "claude")
    assert project.read(path) == current


def test_a_persons_hook_and_time_out_in_copilots_file_stay(project, home, mneme):
    path, theirs = ".github/hooks/mneme.json", {"type": "command", "bash": "./audit.sh"}
    mneme("install", "copilot")
    settings = json.loads(project.read(path))
    settings["hooks"]["preToolUse"][0]["timeoutSec"] = 120
    settings["hooks"]["preToolUse"].append(theirs)
    project.write({path: json.dumps(settings, indent=2)})
    mneme("install", "copilot")
    assert json.loads(project.read(path)) == settings
    mneme("uninstall", "copilot")
    assert json.loads(project.read(path)) == {"version": 1, "hooks": {"preToolUse": [theirs]}}


@pytest.mark.parametrize(
    ("host", "link", "target"),
    [
        ("claude", ".claude", "../home/mine"),
        ("claude", ".mcp.json", "../home/mine/settings.json"),
        ("claude", ".mcp.json", "../home/absent.json"),
        ("claude", ".mcp.json", ".git/absent"),
        ("copilot", ".github", "../home/mine"),
        ("hermes", ".hermes", "../home/mine"),
    ],
)
def test_a_projects_install_does_not_write_through_a_link(host, link, target, project, home, mneme):
    home.write({"mine/settings.json": "{}"})
    project.sh(f"ln -s {target} {link}")
    before = tree(home.root), tree(project.root)
    outcome = mneme("install", host)
    assert outcome.code == 3
    assert link in outcome.err
    assert "out of the project" in outcome.err
    assert (tree(home.root), tree(project.root)) == before


def test_a_projects_uninstall_does_not_reach_through_a_link(project, home, mneme):
    mneme("install", "claude", "--user")
    home.sh("mv .claude kept")
    project.sh("ln -s ../home/kept .claude")
    before = tree(home.root / "kept")
    mneme("uninstall", "claude")
    assert tree(home.root / "kept") == before
