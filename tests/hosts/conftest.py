import os
import shutil
import tempfile

import pytest

from mneme.workspace.platforms import IS_WINDOWS
from tests.support.projects import Folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A scratch home, and a PATH with the system's tools but no agent of this machine."""
    made = Folder(tmp_path / "home")
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "COPILOT", "GEMINI", "OPENCODE"))]:
        monkeypatch.delenv(name)
    tools = Folder(tmp_path / "tools").root
    if IS_WINDOWS:  # There a program does not work through a link.
        tools = os.pathsep.join(os.path.dirname(found) for found in map(shutil.which, ("git", "pwsh")) if found)
    else:
        for name in ("sh", "bash", "git", "sed", "cat", "rm", "mv", "ln", "mkdir", "chmod", "sleep", "printenv"):
            (tools / name).symlink_to(shutil.which(name))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as sockets:  # Removing it ends the servers.
        monkeypatch.setattr("mneme.hosts.claude.settings.MANAGED_FOLDER", str(tmp_path / "managed"))
        monkeypatch.setenv("PATH", str(tools))
        monkeypatch.setenv("HOME", str(made.root))
        monkeypatch.delenv("XDG_CONFIG_HOME")
        monkeypatch.setenv("HERMES_HOME", str(made.root / ".hermes"))
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
        monkeypatch.setenv("XDG_RUNTIME_DIR", sockets)
        monkeypatch.setenv("MNEME_TIMEOUT", "50")
        yield made
