"""Asking Codex whether it trusts the gate's hooks. It skips those that it does not, and `codex exec` never says so."""

import json
import subprocess
import threading
from collections.abc import Sequence
from typing import Any

from mneme import limits
from mneme.hosts.host import Result
from mneme.hosts.setup import launcher
from mneme.version import VERSION
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program

_TRUSTED = ("trusted", "managed")
_REMEDY = "Start `codex` here, trust the folder, and accept the hooks when it asks or under /hooks."


def diagnose(folder: str, hook_files: Sequence[str]) -> Result:
    program = find_program("codex")
    if program is None:
        return Result("whether the hooks are trusted is not known: there is no `codex` on PATH", "Put it there.")
    try:
        listing = _listing(program, folder)
        hooks = [hook for hook in listing["hooks"] if launcher.HOOK in str(hook.get("command"))]
    except (OSError, ValueError, LookupError, TypeError):
        return Result(f"whether the hooks are trusted is not known: {program} did not list them", "Upgrade Codex.")
    if complaint := _complaint_about(hook_files, listing):
        return Result(f"it does not load the hooks, and says: {complaint}", "Mend that file.")
    if not hooks:
        return Result("it does not load the hooks, as happens while the folder is not trusted", _REMEDY)
    working = {hook["eventName"] for hook in hooks if hook.get("trustStatus") in _TRUSTED and hook.get("enabled")}
    skipped = [hook for hook in hooks if hook["eventName"] not in working]
    if not skipped:
        return Result("it trusts the hooks")
    events = ", ".join(dict.fromkeys(hook["eventName"] for hook in skipped))
    return Result(f"these hooks in {skipped[0].get('sourcePath')} are not trusted, so it skips them: {events}", _REMEDY)


def _complaint_about(hook_files: Sequence[str], listing: dict[str, Any]) -> str:
    """What Codex says of a file of the gate's from which it has loaded nothing."""
    loaded = {native.spelt(str(hook.get("sourcePath"))) for hook in listing["hooks"]}
    skipped = [path for path in hook_files if path not in loaded]
    complaints = map(str, [*listing.get("warnings", ()), *listing.get("errors", ())])
    return next((text for text in complaints if any(path in native.spelt(text) for path in skipped)), "")


def _listing(program: str, folder: str) -> Any:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "app-server"], cwd=folder, encoding="utf-8", **pipes) as server:
        watchdog = threading.Timer(limits.PROBE_SECONDS, server.terminate)
        watchdog.start()
        try:
            _ask(server, "initialize", {"clientInfo": {"name": "mneme", "version": VERSION}})
            listing = _ask(server, "hooks/list", {"cwds": [folder]})
        finally:
            watchdog.cancel()
            server.terminate()
    return listing["data"][0]


def _ask(server: "subprocess.Popen[str]", method: str, params: dict[str, Any]) -> Any:
    assert server.stdin and server.stdout
    print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
    for line in server.stdout:
        message = json.loads(line)
        if message.get("id") == method:
            return message["result"]
    raise LookupError(method)
