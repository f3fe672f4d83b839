"""The one place that touches Hermes's internals. Each lookup has a fallback, since they move between versions."""

import os
import sys
from typing import Any

_USUAL_FOLDERS = ("adrs", "adr", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions")


def _ask(module: str, function: str, *args: Any) -> Any:
    # A module that Hermes has not loaded has recorded nothing, and loading it here would be slow.
    try:
        return getattr(sys.modules[module], function)(*args)
    except Exception:
        return None


def home() -> str:
    fallback = os.environ.get("HERMES_HOME") or os.path.expanduser("~/.hermes")
    return os.path.realpath(_ask("hermes_constants", "get_hermes_home") or fallback)


def place(task_id: str) -> dict[str, str]:
    task_id = task_id or "default"
    configured = os.path.expanduser(os.environ.get("TERMINAL_CWD", ""))
    start = (
        _ask("tools.file_tools", "_registered_task_cwd_override", task_id)
        or (configured if os.path.isabs(configured) else None)
        or _ask("agent.runtime_cwd", "resolve_agent_cwd")
        or os.getcwd()
    )
    cwd = os.path.abspath(_ask("tools.terminal_tool", "get_session_cwd", task_id) or start)
    session_key = _ask("tools.approval", "get_current_session_key", "") or task_id
    environment = _ask("tools.terminal_tool", "get_active_env", task_id)
    backend = type(environment).__name__.removesuffix("Environment") if environment else os.environ.get("TERMINAL_ENV")
    return {
        "cwd": cwd,
        "terminal_cwd": os.path.abspath(_ask("tools.terminal_tool", "get_session_cwd", session_key) or start),
        # Relative V4A paths use the shell environment that all agents share.
        "patch_cwd": os.path.abspath(getattr(environment, "cwd", None) or cwd),
        "home": str(_ask("hermes_constants", "get_subprocess_home") or os.path.expanduser("~")),
        "backend": (backend or "local").strip().lower(),
    }


def governed_root(path: str) -> str | None:
    """A guess, for when the worker cannot be asked: whether a failure is worth telling, and what not to run."""
    while not any(os.path.exists(os.path.join(path, name)) for name in (".git", ".mneme")):
        if path == (path := os.path.dirname(path)):
            return None
    marks = (".mneme", ".adr-dir", *_USUAL_FOLDERS)
    return path if any(os.path.exists(os.path.join(path, name)) for name in marks) else None
