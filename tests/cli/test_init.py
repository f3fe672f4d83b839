"""`mneme init` on a terminal, and what it leaves for a teammate."""

import json
import os
import subprocess
from contextlib import suppress
from importlib import metadata

import pytest

from mneme.decisions.writing import first_config
from mneme.hosts.setup import launcher
from mneme.workspace.programs import find_program

FILES = {"AGENTS.md": "- Use pnpm, never npm.\n", "a.py": "", "uv.lock": ""}


@pytest.fixture
def on_a_terminal(folder, tmp_path):
    """Runs it with these answers, on a machine whose only agent is a Gemini CLI that fails."""
    programs, home = tmp_path / "bin", tmp_path / "home"
    programs.mkdir()
    home.mkdir()
    for name in ("mneme", "mneme-gate-hook", "git", "sh", "bash", "printenv"):
        (programs / name).symlink_to(find_program(name))
    (programs / "gemini").write_text("#!/bin/sh\necho 'Please log in.' >&2\nexit 41\n")
    (programs / "gemini").chmod(0o755)

    def run(*answers):
        keyboard, terminal = os.openpty()
        os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode() + b"\x04")
        environment = {"PATH": str(programs), "HOME": str(home), "COLUMNS": "200", "MNEME_TIMEOUT": "50"}
        child = subprocess.Popen(["mneme", "init"], stdin=terminal, stdout=terminal, stderr=terminal, env=environment)
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # It is raised once the program has gone.
            while part := os.read(keyboard, 4096):
                shown += part
        os.close(keyboard)
        child.wait()
        return shown.decode()

    folder.commit(FILES)
    return run


def test_it_walks_from_nothing_to_a_proved_gate(on_a_terminal, folder, mneme):
    packs, drafts, agent, accepting, installing = ["", "what", "no", "", "n"], ["y"], [""], ["y", "y"], ["y"]
    shown = on_a_terminal(*packs, *drafts, *agent, *accepting, *installing)
    assert "safe-git: A person is asked before" in shown
    assert 'Gemini CLI exited with the status 41, and said "Please log in."' in shown
    assert "== 6 of 6: The doctor" in shown
    assert "ok    Gemini CLI" in shown
    assert os.listdir(folder.root / ".mneme/shared") == ["safe-git"]
    assert mneme("check", "--command", "npm i").code == 2
    assert (folder.root / ".gemini/settings.json").exists()


def test_it_stops_at_the_end_of_input_and_adds_nothing_unasked(on_a_terminal, folder):
    assert "Stopped. `mneme init` takes it up again." in on_a_terminal()
    assert folder.sh("git ls-files --others") == ".mneme/config.toml\n"


def test_a_teammate_without_mneme_is_told_how_to_get_it(folder, mneme, tmp_path):
    folder.commit(FILES)
    mneme("init")
    hook = [find_program("sh"), "-c", launcher.hook_command("claude", "project", says_if_absent=True)]
    said = subprocess.run(hook, env={"HOME": str(tmp_path), "PATH": str(tmp_path)}, capture_output=True, check=True)
    assert "To get it, follow the note in .mneme/config.toml" in json.loads(said.stdout)["systemMessage"]
    assert "#   pipx install " in folder.read(".mneme/config.toml")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:secret@git.example/tools/mneme", "'mneme-gate[mcp] @ git+https://git.example/tools/mneme'"),
        ("file:///home/me/mneme", "'PATH-OF-THE-CLONE[mcp]'"),
    ],
)
def test_the_note_names_the_repository_but_no_login_or_local_path(tmp_path, monkeypatch, url, expected):
    (tmp_path / "direct_url.json").write_text(json.dumps({"url": url, "vcs_info": {"vcs": "git"}}))
    monkeypatch.setattr(metadata, "distribution", lambda _name: metadata.PathDistribution(tmp_path))
    assert f"pipx install {expected}\n" in first_config.text()
