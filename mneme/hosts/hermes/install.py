"""Putting the plugin where Hermes loads it, and taking it away again."""

import os
import shutil
import sys
from pathlib import Path

from mneme.errors import MnemeError
from mneme.hosts.hermes import config as hermes_config
from mneme.workspace import files
from mneme.workspace.platforms import IS_WINDOWS
from mneme.workspace.root import require_inside
from mneme.workspace.saving import replace_atomically

PLUGIN_FOLDER = ".hermes/plugins/mneme"
WORKER_RECORD = "mneme-python"  # In Hermes's home, since the plugin never trusts a path from the project.


def hermes_home() -> Path:
    """HERMES_HOME, or else the home of the active profile."""
    if chosen := os.environ.get("HERMES_HOME", "").strip():
        return Path(chosen).expanduser().absolute()
    home = _default_home()
    profile = files.read_text(str(home / "active_profile")).strip()
    return home / "profiles" / profile if profile not in ("", "default") else home


def _default_home() -> Path:
    if IS_WINDOWS:
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "hermes")
    return Path.home() / ".hermes"


def plugin_source() -> Path:
    here = Path(__file__).parent
    packaged = here / "plugin"
    return packaged if packaged.is_dir() else here.parents[2] / "integrations" / "hermes-plugin"


def plugin_folder(root: str | None) -> Path:
    """A project's plugin folder or, with no root, the user's."""
    return Path(root, PLUGIN_FOLDER) if root else hermes_home() / "plugins" / "mneme"


def contents(folder: Path) -> dict[str, str]:
    return {name: files.read_text(str(folder / name)) for name in files.walk(str(folder))}


def read_config() -> tuple[str, str]:
    path = hermes_home() / "config.yaml"
    return path.read_bytes().decode(errors="surrogateescape") if path.exists() else "", str(path)


def _set_enabled(enabled: bool) -> tuple[str, str, str]:
    old, path = read_config()
    new = hermes_config.with_membership(old, path, "enabled", enabled)
    return old, hermes_config.with_membership(new, path, "disabled", False) if enabled else new, path


def _require_ours(folder: Path) -> None:
    if (
        folder.exists()
        and any(folder.iterdir())
        and "mneme_propose" not in files.read_text(str(folder / "plugin.yaml"))
    ):
        raise MnemeError("another plugin is installed here", "Move that folder away first.", path=str(folder))


def _require_in_project(root: str | None, path: Path) -> None:
    if root:
        require_inside(root, str(path), "Replace the link with a folder, or use --user.")


def install(root: str | None) -> Path:
    folder, wanted = plugin_folder(root), contents(plugin_source())
    _require_ours(folder)
    for name in wanted:
        _require_in_project(root, folder / name)
    old, new, config_path = _set_enabled(True)  # Worked out first, so that a bad config leaves nothing half done.
    for name in sorted(wanted, key=lambda name: name != "plugin.yaml"):
        replace_atomically(str(folder / name), wanted[name])
    replace_atomically(str(hermes_home() / WORKER_RECORD), sys.executable + "\n")
    if new != old:
        replace_atomically(config_path, new)
    return folder


def uninstall(root: str | None) -> bool:
    """Whether there was a plugin to remove."""
    folder = plugin_folder(root)
    _require_in_project(root, folder.parent)
    _require_ours(folder)
    if not (root and plugin_folder(None).exists()):  # The user's own copy still needs its entry.
        old, new, config_path = _set_enabled(False)
        if new != old:
            replace_atomically(config_path, new)
        (hermes_home() / WORKER_RECORD).unlink(missing_ok=True)
    existed = folder.exists()
    if folder.is_symlink():
        folder.unlink()
    elif existed:
        shutil.rmtree(folder)
    return existed
