"""The hooks and settings of VS Code's agent mode. It reads Copilot CLI's format of entry, and has its own payloads."""

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import Struct

from mneme.gate import events
from mneme.gate.events import Action, Event, Origin, Outcome
from mneme.hosts.copilot.entries import CopilotEntries
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, home_in
from mneme.hosts.hooks.installable import Layout, Settings
from mneme.hosts.hooks.memory import memos
from mneme.hosts.hooks.terminal import Terminal
from mneme.hosts.setup.json_text import load_leniently, value_at
from mneme.hosts.setup.parts import JsonServer
from mneme.hosts.vscode import tools
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program

_EVENTS = re.compile(r"SessionStart|UserPromptSubmit|(Pre|Post)ToolUse|PreCompact|Subagent(Start|Stop)|Stop")
_SPELT_IN_THE_DOCS = {"hookEventName": "hook_event_name", "sessionId": "session_id"}
_HOOK_FOLDERS = (".github/hooks", "~/.copilot/hooks")
_SKIPPED = "The user chose to skip the tool call"
_FAILED = re.compile(r"(?m)^Command exited with code [1-9]\d*\s*\Z")
_STILL_RUNNING = re.compile(r"(?m)^Note: (This terminal execution was moved to the background|Command timed out)")
_NOTIFICATION = re.compile(r"\[Terminal \S+ notification")


class _Payload(Struct):
    session_id: str = ""
    cwd: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_use_id: str = ""
    tool_input: Any = None
    tool_response: Any = ""

    @property
    def is_in_background(self) -> bool:
        return bool(value_at(self.tool_input, "isBackground")) or value_at(self.tool_input, "mode") == "async"


class VSCode(CopilotEntries):
    name, title = "vscode", "VS Code"
    loading = Loading(("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"))
    hooked_events = ("userPromptSubmitted", "preToolUse", "postToolUse", "agentStop", "preCompact")
    borrows = ("copilot", "claude")

    def recognize(self, firing: Firing) -> Firing | None:
        payload = {_SPELT_IN_THE_DOCS.get(name, name): value for name, value in firing.payload.items()}
        event = str(payload.get("hook_event_name"))
        if not _EVENTS.fullmatch(event) or "session_id" not in payload:
            return None
        if firing.entry == "claude" and ("permission_mode" in payload or "timestamp" not in payload):
            return None
        return replace(firing, event=event, payload=payload)

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"vscode:{payload.session_id}", payload.cwd)  # A sub-agent's calls are not marked.
        match firing.event:
            case "PreCompact":
                return [events.ContextCleared(origin)]
            case "UserPromptSubmit":
                return [_prompt(origin, payload.prompt)]
            case "PreToolUse":
                call = _predict(origin, payload, firing.home)
                use = tool_use.of(payload.tool_name, payload.tool_input)
                return [call.starting(origin, payload.tool_use_id, payload.tool_name, use, can_ask=True)]
            case "PostToolUse" if str(payload.tool_response).startswith(_SKIPPED):
                return [events.CallRefused(origin, payload.tool_use_id)]
            case "PostToolUse":
                if payload.tool_name == "run_in_terminal":
                    Terminal(origin, firing.home).ran(payload.tool_use_id)
                may_write = not tools.READING.fullmatch(payload.tool_name)
                return [calls.ended(origin, payload.tool_use_id, payload.tool_name, may_write, _has_succeeded(payload))]
            case "Stop":
                return [events.TurnEnding(origin)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        match outcome.action:
            case Action.DENY | Action.ASK:
                reply = replies.specific(firing.event, replies.permission(outcome.action.value, outcome.message))
            case Action.HOLD:
                reply = replies.specific(firing.event, replies.block(outcome.message))
            case Action.ALLOW:
                reply = replies.context(firing.event, outcome.for_model)
        return reply | replies.for_the_user(outcome)

    def identity(self, firing: Firing) -> str:
        payload = firing.read_as(_Payload)
        call = [payload.tool_use_id, payload.tool_name, payload.tool_input]
        return json.dumps([self.name, firing.event, payload.session_id, payload.prompt, call], sort_keys=True)

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return native.join(home_in(environment), ".copilot")

    def is_present(self) -> bool:
        return bool(find_program("code")) or os.path.isdir(_profile_folder(os.environ))

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = f"{root}/.github" if root else self.user_folder(environment)
        editor = f"{root}/.vscode" if root else _profile_folder(environment)
        hooks = self.file_of_entries(f"{folder}/hooks/mneme-vscode.json", root)
        server = JsonServer(f"{editor}/mcp.json", allows_comments=True, key="servers")
        return Layout(hooks, f"{folder}/skills", server, (f"{editor}/settings.json",))

    def read_settings(self, text: str) -> Settings:
        settings = load_leniently(text)
        switches = {"chat.useHooks = false": settings.get("chat.useHooks") is False}
        for folder in _HOOK_FOLDERS:
            is_off = value_at(settings, "chat.hookFilesLocations", folder) is False
            switches[f"{folder} turned off in chat.hookFilesLocations"] = is_off
        return Settings(off_switches=switches)

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        call = {"tool_name": "create_file", "tool_input": {"filePath": path, "content": content}}
        return "preToolUse", {"hook_event_name": "PreToolUse", "session_id": path, "tool_use_id": content, **call}


def _profile_folder(environment: Mapping[str, str]) -> str:
    """Where the editor keeps the settings of its default profile."""
    home = home_in(environment)
    bases = {
        "win32": environment.get("APPDATA") or f"{home}/AppData/Roaming",
        "darwin": f"{home}/Library/Application Support",
    }
    base = bases.get(sys.platform) or environment.get("XDG_CONFIG_HOME") or f"{home}/.config"
    return native.join(base, "Code", "User")


def _prompt(origin: Origin, prompt: str) -> Event:
    if memos.take(origin.conversation, "task", prompt):
        return calls.task_given(origin, prompt)
    return events.PromptSubmitted(origin, prompt, begins_turn=not _NOTIFICATION.match(prompt))


def _predict(origin: Origin, payload: _Payload, home: str) -> Call:
    match payload.tool_name, calls.well_formed(payload.tool_input):
        case "run_in_terminal", {"command": str(command)} if not payload.is_in_background:
            return Terminal(origin, home).starting(payload.tool_use_id, command)
        case "runSubagent" | "execution_subagent" | "search_subagent", {"prompt": str(task)} | {"query": str(task)}:
            memos.keep("awaited", origin.conversation, "task", task)  # It comes back as a prompt, and no person's.
    return tools.predict_call(payload.tool_name, payload.tool_input, Tools(origin.cwd, home))


def _has_succeeded(payload: _Payload) -> bool | None:
    if payload.tool_name != "run_in_terminal":
        return True
    result = str(payload.tool_response)
    if payload.is_in_background or _STILL_RUNNING.search(result[:2000]):
        return None
    return not _FAILED.search(result[-200:])


HOST = VSCode()
