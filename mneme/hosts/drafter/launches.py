"""How each agent is started with its own tools off, and with one server's on. It reads its task from standard input."""

import json
import re
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.hosts.drafter.tools import TOOL_NAMES
from mneme.hosts.hermes.diagnosis import _hermes_python as hermes_python

_CODEX_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "image_generation", "multi_agent", "goals", "memories"),
    *("apps", "plugins", "tool_suggest", "browser_use", "computer_use", "unbounded_connection_retries"),
)
_GEMINI_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
mcpName = "mneme"
toolName = "*"
decision = "allow"
priority = 999
"""
# Version 2 would begin the turn before it has a server's tools. The server makes this file once they are listed.
_OPENCODE_WAIT = """\
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

async function wait() {
  const mark = new URL("../../../listed", import.meta.url);
  for (let tries = 0; tries < 300 && !existsSync(mark); tries++) await sleep(200);
  await sleep(2000);
}

export default { id: "mneme-wait", setup: async (context) => void (await context.session.hook("prompt", wait)) };
"""


class Launch(NamedTuple):
    command: list[str]
    files: Mapping[str, str] = {}  # To be written in the empty folder where it starts.
    environment: Mapping[str, str] = {}


def _as_settings(server: list[str], **more: object) -> str:
    return json.dumps({"mcpServers": {"mneme": {"command": server[0], "args": server[1:], **more}}})


def _claude(program: str, server: list[str], folder: str) -> Launch:
    command = [program, "--print", "--tools", "", "--disable-slash-commands", "--no-session-persistence"]
    command += ["--strict-mcp-config", "--mcp-config", "servers.json"]
    command += ["--permission-mode", "dontAsk", "--allowedTools", "mcp__mneme"]
    return Launch(command, {"servers.json": _as_settings(server)})


def _codex(program: str, server: list[str], folder: str) -> Launch:
    """Its patch tool has no switch, and the read-only sandbox refuses it."""
    settings: dict[str, object] = {f"features.{feature}": False for feature in _CODEX_FEATURES}
    settings |= {f"mcp_servers.{name}.enabled": False for name in _codex_servers(program, folder)}
    own = {"command": server[0], "args": server[1:], "enabled": True, "required": True, "startup_timeout_sec": 60}
    settings |= {f"mcp_servers.mneme.{key}": value for key, value in own.items()}
    settings |= {"web_search": "disabled", "approval_policy": "never", "agents.enabled": False}
    command = [program, "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral"]
    for key, value in settings.items():
        command += ["--config", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    return Launch([*command, "-"])


def _codex_servers(program: str, folder: str) -> list[str]:
    """The person's own servers, which can only be switched off one by one."""
    listed = _answer([program, "--config", "features.plugins=false", "mcp", "list", "--json"], folder)
    try:
        return [server["name"] for server in json.loads(listed)]
    except ValueError as error:
        raise MnemeError("Codex does not list its MCP servers", "See what `codex mcp list` says.") from error


def _answer(command: list[str], folder: str) -> str:
    try:
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=limits.DRAFTER_IDLE_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise MnemeError(f"{command[0]} does not answer", "Check that it works, and try again.") from error
    return done.stdout.decode(errors="replace")


def _gemini(program: str, server: list[str], folder: str) -> Launch:
    command = [program, "--skip-trust", "--approval-mode", "default", "--policy", "policy.toml"]
    command += ["--extensions", "none", "--allowed-mcp-server-names", "mneme", "--prompt", "Begin."]
    files = {".gemini/settings.json": _as_settings(server), "policy.toml": _GEMINI_POLICY}
    return Launch(command, files, {"GEMINI_CLI_TRUST_WORKSPACE": "true"})


def _copilot(program: str, server: list[str], folder: str) -> Launch:
    command = [program, "--silent", "--no-ask-user", "--disable-builtin-mcps"]
    command += ["--additional-mcp-config", "@servers.json", "--allow-tool", "mneme"]
    command += ["--available-tools", *(f"mneme-mneme_{name}" for name in TOOL_NAMES)]
    return Launch(command, {"servers.json": _as_settings(server, type="local", tools=["*"])})


def _opencode(program: str, server: list[str], folder: str) -> Launch:
    permission = {"*": "deny", **{f"mneme_mneme_{name}": "allow" for name in TOOL_NAMES}}
    own = {"type": "local", "command": server, "enabled": True, "timeout": 60_000}
    command = [program, "run", "--agent", "mneme-draft", "--title", "Draft rules for mneme"]
    files = {}
    if not re.search(r"(?<![\d.])[01]\.\d+\.", _answer([program, "--version"], folder)):
        command.append("--standalone")  # Or else version 2 leaves its own server running.
        own["codemode"] = False
        files[".opencode/plugins/wait.js"] = _OPENCODE_WAIT
    agent = {"mode": "primary", "permission": permission}
    settings = {"mcp": {"mneme": own}, "agent": {"mneme-draft": agent}, "permission": permission, "share": "disabled"}
    return Launch(command, files | {"opencode.json": json.dumps(settings)})


def _hermes(program: str, server: list[str], folder: str) -> Launch:
    return Launch([*hermes_python(), "-B", str(Path(__file__).with_name("in_hermes.py")), *server])


LAUNCHES: dict[str, Callable[[str, list[str], str], Launch]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "opencode": _opencode,
    "hermes": _hermes,
}
