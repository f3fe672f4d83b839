"""`mneme draft --with HOST` against a scripted model, with a scratch home, in a namespace that has only loopback."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from integrations.demo import offline
from tests.hosts.real.dialects import HOSTS
from tests.hosts.real.turn import ScriptedModel, _bring_up_loopback
from tests.support.projects import REPOSITORY

# How each host spells a tool of the server called mneme.
_PREFIXES = {
    "claude": "mcp__mneme__",
    "codex": "mcp__mneme.",
    "gemini": "mcp_mneme_",
    "copilot": "mneme-",
    "opencode": "mneme_",
    "opencode2": "mneme_",
}


class Drafting(NamedTuple):
    code: int
    out: str
    err: str
    offered: list[str]  # The names of the tools in the model's first request.
    results: list[str]
    transcript: str


def draft_with(host, project, home, steps, is_logged_in=True):
    """A step is one of `dialects`, or ["mneme", TOOL, ARGUMENTS]. Once they run out, the model's server fails."""
    job = {"host": host, "project": str(project), "home": str(home), "steps": steps, "is_logged_in": is_logged_in}
    child = subprocess.run(
        ["unshare", "-n" if os.geteuid() == 0 else "-rn", sys.executable, "-m", __name__],
        input=json.dumps(job),
        env={"PATH": os.environ["PATH"], "REAL_HOSTS": os.environ["REAL_HOSTS"]},
        cwd=REPOSITORY,
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr
    return Drafting(*json.loads(child.stdout))


@contextmanager
def _scripted(host, project, home, steps):
    """Gives the variables that lead the host to the scripted model, and a list that gets its requests."""
    adapter = HOSTS[host](Path(project), Path(home), HOSTS[host].default_model, trust=False)
    steps = [["tool", f"{_PREFIXES[host]}mneme_{step[1]}", step[2]] if step[0] == "mneme" else step for step in steps]
    with ScriptedModel(adapter, steps) as server:
        server.unscripted = 3
        _, settings = adapter.launch(f"http://127.0.0.1:{server.server_port}", "")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield settings | _default_model(host, Path(home), adapter.model, settings), server.requests
        server.shutdown()


def _default_model(host, home, model, settings):
    """mneme names no model, so it is set as a person would set it."""
    if host == "codex":
        own = home / ".codex/config.toml"
        servers = own.read_text() if own.exists() else ""
        own.write_text(f'model = "{model}"\n' + (home / ".codex/scripted.config.toml").read_text() + "\n" + servers)
    if host.startswith("opencode"):
        config = json.loads(settings["OPENCODE_CONFIG_CONTENT"]) | {"model": f"anthropic/{model}"}
        return {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}
    return {"GEMINI_MODEL": model, "COPILOT_MODEL": model}


@contextmanager
def _scripted_hermes(host, project, home, steps):
    calls = {
        "say": lambda text: text,
        "mneme": lambda tool, arguments: offline.call(f"mneme_{tool}", **arguments),
        "write": lambda path, content: offline.call("write_file", path=path, content=content),
        "shell": lambda command: offline.call("terminal", command=command),
    }
    requests = []
    with offline.scripted_hermes([calls[kind](*rest) for kind, *rest in steps]) as launch:
        subprocess.run(
            ["mneme", "install", "hermes", "--user"], env=launch.environment, check=True, capture_output=True
        )
        yield launch.environment, requests
    for body in launch.requests:
        requests.append(
            {"body": body, "messages": [{"role": m["role"], "text": m["content"] or ""} for m in body["messages"]]}
        )


def _tool_names(holders):
    for holder in holders:
        name = holder.get("function", holder).get("name")
        if name and "tools" not in holder:
            yield name
        yield from _tool_names(holder.get("functionDeclarations") or holder.get("tools") or ())


def _draft_here(host, project, home, steps, is_logged_in):
    scripted = _scripted_hermes if host == "hermes" else _scripted
    name = host.removesuffix("2")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.mkdir(f"{scratch}/bin")
        if host != "hermes":
            os.symlink(os.path.join(os.environ["REAL_HOSTS"], host), f"{scratch}/bin/{name}")
        with scripted(host, project, home, steps) as (settings, requests):
            if not is_logged_in:
                settings = {key: value for key, value in settings.items() if not key.endswith("_KEY")}
            environment = {"LANG": "C.UTF-8", "SHELL": "/bin/bash", "HOME": home, "TMPDIR": scratch, **settings}
            environment["PATH"] = f"{scratch}/bin" + os.pathsep + os.environ["PATH"]
            command = ["mneme", "draft", "--with", name]
            done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=400)
    first = requests[0]["body"] if requests else {}
    offered = list(_tool_names([first, *(item for item in first.get("input", ()) if "tools" in item)])) if first else []
    messages = requests[-1]["messages"] if requests else []
    results = [message["text"] for message in messages if message["role"] == "tool"]
    return Drafting(done.returncode, done.stdout, done.stderr, offered, results, json.dumps(messages))


if __name__ == "__main__":
    _bring_up_loopback()
    print(json.dumps(_draft_here(**json.load(sys.stdin))))
