"""The pytest plugin for Windows: `pytest -p tests.windows.plugin`.

With no paths it runs what `selection.txt` lists. It also finds the shells that the tests start by name.
"""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.windows import linux_shells

_SHELLS = {"bash": "bash", "sh": "sh", "pwsh": "pwsh", "powershell": "pwsh"}
_run = subprocess.run


def _selection():
    lines = Path(__file__).with_name("selection.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def pytest_configure(config):
    if config.args_source is not config.ArgsSource.ARGS:
        config.args = [line for line in _selection() if not line.startswith("-")]
    config.option.deselect = [line.removeprefix("-") for line in _selection() if line.startswith("-")]
    subprocess.run = _with_git_bash
    if linux_shells.is_wine():
        subprocess.run = _with_linux_shells
        linux_shells.share_temporary_files()


@pytest.fixture(autouse=True)
def _home_is_the_profile(tmp_path_factory, monkeypatch):
    """Windows has its own names for HOME and the folder of settings, and no test may touch the real ones."""
    set_variable = monkeypatch.setenv

    def set_both(name, value, **options):
        set_variable(name, value, **options)
        if name == "HOME":
            set_variable("USERPROFILE", value)
            set_variable("APPDATA", f"{value}/AppData/Roaming")

    monkeypatch.setenv = set_both
    set_both("HOME", str(tmp_path_factory.mktemp("profile")))


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    """Starting a process is slow here."""
    monkeypatch.setenv("MNEME_TIMEOUT", "50")


def _with_linux_shells(command, **options):
    shell = _SHELLS.get(Path(command[0]).stem) if isinstance(command, list) else None
    return linux_shells.completed(command, shell, options) if shell else _run(command, **options)


_GIT = Path(shutil.which("git"))


def _with_git_bash(command, **options):
    """By its bare name, Windows would start WSL's bash."""
    if isinstance(command, list) and command[0] in ("bash", "sh"):
        candidates = (folder / "bin" / f"{command[0]}.exe" for folder in _GIT.parents)
        command = [str(next(filter(Path.exists, candidates))), *command[1:]]
    return _run(command, **options)
