"""Which scripts on disk are looked into. The team's own are not, since a rule often sends the agent to them."""

import json
import os

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import UNKNOWN
from mneme.predict.shell.state import Shell
from mneme.workspace import files
from mneme.workspace.installed import installed_among
from mneme.workspace.platforms import native
from mneme.workspace.root import ancestors

_OF_THE_SYSTEM = ("/usr/", "/bin/", "/sbin/", "/opt/", "/nix/", "/etc/")


def uncommitted_text(shell: Shell, path: str) -> str | None:
    """A script's text, unless it is committed as it stands, or was installed."""
    if shell.remote_from or not os.path.isfile(path) or os.path.getsize(path) > limits.SCRIPT_BYTES:
        return None
    is_outside_git = shell.overlay.checkouts.top_of(os.path.dirname(path)) is None
    if (is_outside_git and path.startswith(_OF_THE_SYSTEM)) or installed_among("", [path]):
        return None
    text = files.read(path)
    if not isinstance(text, str):
        return None
    text = text.replace("\r\n", "\n")
    shell.overlay.trace.scripts[native.realpath(path)] = text
    return None if text == _committed_text(shell, path).replace("\r\n", "\n") else text


def uncommitted_package_script(shell: Shell, name: str) -> str | None:
    """The line that `npm run NAME` runs, unless the nearest package.json is committed with that very line."""
    if shell.cwd is None or shell.remote_from:
        return None
    manifests = (f"{folder}/package.json" for folder in ancestors(shell.cwd))
    path = next((path for path in manifests if shell.overlay.kind(path) == "file"), None)
    if path is None:
        return None
    text = shell.overlay.read(path) if path in shell.overlay.entries else files.read_text(path)
    line = _script_in(text or "", name)
    shell.overlay.trace.scripts[native.realpath(path)] = text or ""
    return line if line and line != _script_in(_committed_text(shell, path), name) else None


def _script_in(manifest: str, name: str) -> str | None:
    try:
        match json.loads(manifest.removeprefix("\ufeff")):
            case {"scripts": dict(scripts)} if isinstance(scripts.get(name), str) and UNKNOWN not in scripts[name]:
                return str(scripts[name])
    except ValueError:
        pass
    return None


def _committed_text(shell: Shell, path: str) -> str:
    checkout = shell.checkout_at(os.path.dirname(path))
    if checkout is None:
        return ""
    name = native.relpath(path, checkout.repository.top)
    try:
        return files.decode_text(checkout.repository.run("cat-file", "blob", f"HEAD:{name}", accept=(0, 128)))
    except MnemeError:
        return ""
