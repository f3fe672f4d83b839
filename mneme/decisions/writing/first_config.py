"""The configuration that a project starts with. Its first lines tell a teammate who lacks mneme how to get it."""

import json
import shlex
from importlib import metadata

from mneme.decisions.sharing.sources import without_login

_TEXT = """\
# mneme keeps coding agents to this project's decisions. To get it, {how}

# "strict" blocks a change that breaks a decision. "warn" lets it through, and says so.
mode = "strict"
"""
_FROM_A_CLONE = "clone mneme-gate from where your team keeps it, and run:\n#   pipx install 'PATH-OF-THE-CLONE[mcp]'"


def text() -> str:
    url = _repository()
    if url is None:
        return _TEXT.format(how=_FROM_A_CLONE)
    return _TEXT.format(how=f"run:\n#   pipx install {shlex.quote(f'mneme-gate[mcp] @ git+{url}')}")


def _repository() -> str | None:
    """The one that this mneme was installed from, as pip records it, unless only this machine has it."""
    try:
        origin = json.loads(metadata.distribution("mneme-gate").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    is_shared = "vcs_info" in origin and not origin["url"].startswith("file:")
    return without_login(origin["url"]) if is_shared else None
