"""The one place that touches Hermes's internals. They move between versions, so each lookup may fail."""

import os
import re
import sys
from typing import Any, NamedTuple

from . import platforms

_USUAL_FOLDERS = ("adrs", "adr", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions")
_TRUE = ("1", "true", "yes", "on")
_LAST_VERSION_RUN = (0, 19)


class _Lookup(NamedTuple):
    name: str
    modules: tuple[str, ...]  # Each that has had it in some version.
    tells: str = ""  # What the gate cannot know without it. Empty where the fallback is as good.


_HOME = _Lookup("get_hermes_home", ("hermes_constants",))
_SUBPROCESS_HOME = _Lookup("get_subprocess_home", ("hermes_constants",))
_VERSION = _Lookup("__version__", ("hermes_cli",))
_TASK_CWD = _Lookup("_registered_task_cwd_override", ("tools.file_tools_paths", "tools.file_tools"))
_AGENT_CWD = _Lookup("resolve_agent_cwd", ("agent.runtime_cwd",))
_SESSION_KEY = _Lookup("get_current_session_key", ("tools.approval", "tools.approval_context"))
_CRON_APPROVALS = _Lookup("_get_cron_approval_mode", ("tools.approval", "tools.approval_context"))
_PROCESSES = _Lookup("process_registry", ("tools.process_registry",))
_TERMINAL_SETTINGS = _Lookup("_get_env_config", ("tools.terminal_tool", "tools.terminal_tool_config"))
_PLUGIN_MANAGER = _Lookup("get_plugin_manager", ("hermes_cli.plugins",))
_SESSION_CWD = _Lookup("get_session_cwd", ("tools.terminal_tool",), "the agent's folder after a `cd`")
_ENVIRONMENT = _Lookup(
    "get_active_env", ("tools.terminal_tool_lifecycle", "tools.terminal_tool"), "which terminal backend a task uses"
)
_BYPASS = _Lookup("is_approval_bypass_active", ("tools.approval",), "whether a person would be asked")
_NEEDED = (_SESSION_CWD, _ENVIRONMENT, _BYPASS)

_raised: set[_Lookup] = set()


def _loaded(lookup: _Lookup) -> list[Any]:
    # A module that Hermes has not loaded has recorded nothing, and loading it here would be slow.
    names = [prefix + module for module in lookup.modules for prefix in ("hermes_agent.", "")]
    return [sys.modules[name] for name in names if sys.modules.get(name)]


def _find(lookup: _Lookup) -> Any:
    # A moved name may leave behind a stand-in that warns when it is touched, so only a module's own names count.
    return next((vars(module)[lookup.name] for module in _loaded(lookup) if lookup.name in vars(module)), None)


def _call(lookup: _Lookup, *args: Any) -> Any:
    function = _find(lookup)
    try:
        return function(*args) if function else None
    except Exception:
        _raised.add(lookup)
        return None


def needed_modules() -> list[str]:
    return [prefix + module for lookup in _NEEDED for module in lookup.modules for prefix in ("hermes_agent.", "")]


def failed_lookups(tools_are_loaded: bool) -> list[str]:
    """What cannot be learnt from this Hermes. Until its tools are loaded, a missing module is no failure."""
    failed = []
    for lookup in _NEEDED:
        is_missing = _find(lookup) is None and (tools_are_loaded or bool(_loaded(lookup)))
        if is_missing or lookup in _raised:
            failed.append(f"{lookup.tells} ({lookup.name})")
    return failed


def is_later_version() -> bool:
    version = re.match(r"(\d+)\.(\d+)", str(_find(_VERSION) or ""))
    return version is not None and (int(version[1]), int(version[2])) > _LAST_VERSION_RUN


def home() -> str:
    fallback = os.environ.get("HERMES_HOME") or platforms.default_home()
    return os.path.realpath(_call(_HOME) or fallback)


def place(task_id: str) -> dict[str, Any]:
    """Where each of Hermes's tools would act."""
    task_id = task_id or "default"
    start = _starting_folder(task_id)
    cwd = platforms.absolute(_call(_SESSION_CWD, task_id) or start)
    session_key = _call(_SESSION_KEY, "") or task_id
    environment = _call(_ENVIRONMENT, task_id)
    backend = type(environment).__name__.removesuffix("Environment") if environment else os.environ.get("TERMINAL_ENV")
    backend = (backend or "local").strip().lower()
    if backend != "local":
        return _place_on(backend, start, task_id, session_key)
    # In 0.19.0, relative V4A paths use the shell environment that all agents share.
    shared_cwd = None if is_later_version() else getattr(environment, "cwd", None)
    return {
        "cwd": cwd,
        "terminal_cwd": platforms.absolute(_call(_SESSION_CWD, session_key) or start),
        "patch_cwd": platforms.absolute(shared_cwd or cwd),
        "home": str(_call(_SUBPROCESS_HOME) or os.path.expanduser("~")),
        "backend": backend,
    }


def _place_on(backend: str, start: str, task_id: str, session_key: str) -> dict[str, Any]:
    """The folder here that Hermes was started in, and the backend's own folders."""
    settings = _call(_TERMINAL_SETTINGS) or {}
    here = settings.get("host_cwd") or (start if os.path.isdir(start) and project_root(start) else os.getcwd())
    first = str(settings.get("cwd") or os.environ.get("TERMINAL_CWD") or "~")
    remote = {
        "start": first,
        "cwd": _call(_SESSION_CWD, task_id) or first,
        "terminal_cwd": _call(_SESSION_CWD, session_key) or first,
        "mounts": _mounts_in(settings) if backend == "docker" else {},
    }
    folders = dict.fromkeys(("cwd", "terminal_cwd", "patch_cwd"), os.path.abspath(here))
    return {**folders, "home": os.path.expanduser("~"), "backend": backend, "remote": remote}


def _mounts_in(settings: dict[str, Any]) -> dict[str, str]:
    """Each folder of the container that is one of this machine's. A named volume is none."""
    mounts = {"/workspace": settings["host_cwd"]} if settings.get("host_cwd") else {}
    for volume in settings.get("docker_volumes") or ():
        match = re.fullmatch(r"(.+?):(/[^:]*)(:[\w,]+)?", str(volume).strip())
        if match and re.search(r"[./\\]", match[1]):
            mounts[match[2].rstrip("/")] = os.path.abspath(match[1])
    return mounts


def _starting_folder(task_id: str) -> str:
    if registered := _call(_TASK_CWD, task_id):
        return str(registered)
    configured = os.path.expanduser(os.environ.get("TERMINAL_CWD", ""))
    if os.path.isabs(configured):
        return configured
    return str(_call(_AGENT_CWD) or os.getcwd())


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in _TRUE


def asks_a_person() -> bool:
    """Whether an `approve` directive would be put to a person, or refused. In doubt, it would not."""
    if _is_set("HERMES_CRON_SESSION") and _call(_CRON_APPROVALS) != "deny":
        return False
    if _is_set("HERMES_YOLO_MODE"):
        return False
    return _call(_BYPASS) is False


def has_background_processes() -> bool | None:
    """None if it cannot be told."""
    try:
        return bool(_find(_PROCESSES).has_any_active())
    except Exception:
        return None


def show_after_streamed_answer(text: str) -> bool:
    """Print on the interactive screen, which shows nothing that a plugin adds to a streamed answer.

    Returns False if there is no such screen, or the answer was not streamed.
    """
    cli = getattr(_call(_PLUGIN_MANAGER), "_cli_ref", None)
    if not (getattr(cli, "_stream_started", False) and getattr(cli, "_stream_box_opened", False)):
        return False
    try:
        # Passing it through the stream puts it after the answer's last line, which is still in the buffer.
        cli._emit_stream_text(f"\n\n{text}")  # type: ignore[union-attr]
    except Exception:
        print(f"\n{text}", flush=True)
    return True


def show_now(text: str) -> bool:
    """Print on the interactive screen, if there is one."""
    if getattr(_call(_PLUGIN_MANAGER), "_cli_ref", None) is None:
        return False
    print(f"\n{text}", flush=True)
    return True


def project_root(path: str) -> str | None:
    path = os.path.normpath(path)
    while not any(os.path.exists(os.path.join(path, name)) for name in (".git", ".mneme")):
        parent = os.path.dirname(path)
        if parent == path:
            return None
        path = parent
    return path


def governed_root(path: str) -> str | None:
    """A guess, for when the worker cannot be asked: whether a failure is worth telling, and what not to run."""
    root = project_root(path)
    marks = (".mneme", ".adr-dir", *_USUAL_FOLDERS)
    return root if root and any(os.path.exists(os.path.join(root, name)) for name in marks) else None
