"""Cursor's hooks, tools and settings."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import Struct

from mneme import limits
from mneme.gate import events
from mneme.gate.events import Action, Event, Origin, Outcome
from mneme.hosts.hooks import calls, matching, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, call_id_of, home_in, is_held_turn
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import Layout, install_name
from mneme.hosts.hooks.memory import memos
from mneme.hosts.hooks.terminal import Terminal
from mneme.hosts.setup import launcher
from mneme.hosts.setup.json_text import load_or_empty, value_at
from mneme.hosts.setup.parts import JsonServer, UngroupedHooks
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native

_READING = re.compile(
    r"Read|ReadLints|Grep|Glob|List|LS|SemanticSearch|Web(Fetch|Search)|Fetch|TodoWrite|AskQuestion|SwitchMode"
    r"|CreatePlan|Await\w*|(List|Fetch)McpResources?"
)
_CARRY_CONTEXT = ("beforeSubmitPrompt", "postToolUse", "postToolUseFailure")
_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


class _Payload(Struct):
    conversation_id: str = ""
    generation_id: str = ""
    cwd: str = ""
    prompt: str = ""
    status: str = "completed"
    failure_type: str = ""
    tool_name: str = ""
    tool_use_id: str = ""
    tool_input: Any = None
    tool_output: Any = None

    @property
    def call_id(self) -> str:
        # An edit is a Read and then a Write, which may share an id.
        return call_id_of(self.tool_name, self.tool_use_id or self.tool_input)


class Cursor(HookHost):
    name, title = "cursor", "Cursor"
    loading = Loading(("AGENTS.md", "CLAUDE.md", ".cursorrules"))
    hooked_events = ("beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "preCompact", "stop")
    conversation_field = "conversation_id"
    borrows = ("claude",)
    needs_folder_trust = True

    def recognize(self, firing: Firing) -> Firing | None:
        if not super().recognize(firing):
            return None
        match firing.payload:
            case {"workspace_roots": [str(root), *_]}:  # A user's hooks are started in ~/.cursor.
                return replace(firing, folder=native.realpath(_BEFORE_A_DRIVE.sub("", root)))
        return firing

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"cursor:{payload.conversation_id}", "")
        match firing.event:
            case "preCompact":
                return [events.ContextCleared(origin)]
            case "beforeSubmitPrompt" if not is_held_turn(payload.prompt):
                return [events.PromptSubmitted(origin, payload.prompt)]
            case "preToolUse":
                call = _predict(origin, payload, firing.home)
                use = tool_use.of(payload.tool_name, payload.tool_input)
                # Cursor would run a call that this hook tells it to ask about.
                return [call.starting(origin, payload.call_id, payload.tool_name, use, can_ask=False)]
            case "postToolUseFailure" if payload.failure_type == "permission_denied":
                return [events.CallRefused(origin, payload.call_id)]
            case "postToolUse" | "postToolUseFailure":
                if payload.tool_name == "Shell":
                    Terminal(origin, firing.home).ran(payload.call_id)
                succeeded = firing.event == "postToolUse" and _has_succeeded(payload)
                may_write = not _READING.fullmatch(payload.tool_name)
                return [calls.ended(origin, payload.call_id, payload.tool_name, may_write, succeeded)]
            case "stop":
                return [events.TurnEnding(origin, can_hold=payload.status == "completed")]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        notices = replies.text_for_the_user(outcome)
        if outcome.action is Action.HOLD:
            return {"followup_message": _joined(outcome.message, notices)}
        if outcome.action is not Action.ALLOW:
            refusal = _joined(outcome.message, notices)
            return {"permission": "deny", "agent_message": refusal, "user_message": refusal}
        context = _joined(outcome.for_model, _relayed(firing, notices))
        return {"additional_context": context} if context else {}

    def identity(self, firing: Firing) -> str:
        payload = firing.read_as(_Payload)
        turn = [payload.conversation_id, payload.generation_id, payload.prompt]
        return json.dumps([self.name, firing.event, turn, payload.call_id])

    def command(self, install: str, event: str) -> str:
        # Cursor may refuse a call whose hook prints no JSON.
        return launcher.hook_command(self.name, install, says_if_absent=True)

    def hook(self, install: str, event: str) -> Json:
        return {"command": self.command(install, event), "timeout": limits.HOOK_ENTRY_SECONDS}

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return native.join(home_in(environment), ".cursor")

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = f"{root}/.cursor" if root else self.user_folder(environment)
        entries = {event: self.hook(install_name(root), event) for event in self.hooked_events}
        hooks = UngroupedHooks(f"{folder}/hooks.json", entries, command_key="command")
        return Layout(hooks, f"{folder}/skills", JsonServer(f"{folder}/mcp.json"))

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        call = {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}, "tool_use_id": content}
        common = {"conversation_id": path, "workspace_roots": [os.path.dirname(path)]}
        return "preToolUse", {"hook_event_name": "preToolUse", **common, **call}


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _relayed(firing: Firing, notices: str) -> str:
    """Cursor shows a hook's words only with a refusal, so the model is asked to pass them on, when it next can be."""
    key = str(firing.payload.get("conversation_id")), "for the user"
    if firing.event not in _CARRY_CONTEXT and not notices:
        return ""
    waiting = _joined(memos.take(*key), notices)
    if firing.event not in _CARRY_CONTEXT:
        memos.keep(waiting, *key)
        return ""
    return f"The user cannot see this, so tell them:\n{waiting}" if waiting else ""


def _has_succeeded(payload: _Payload) -> bool | None:
    if payload.tool_name != "Shell":
        return True
    output = payload.tool_output
    status = value_at(load_or_empty(output) if isinstance(output, str) else output, "exitCode")
    return status == 0 if isinstance(status, int) else None  # Without one, it is still running.


def _predict(origin: Origin, payload: _Payload, home: str) -> Call:
    tool, tools = payload.tool_name, Tools(origin.cwd, home)
    match tool, calls.well_formed(payload.tool_input):
        case "Shell", {"command": str(command)} as fields:
            folder = str(fields.get("working_directory") or fields.get("cwd") or payload.cwd)
            return Terminal(origin, home).starting(payload.call_id, command, folder)
        case "Read", {"file_path": str(path)} | {"path": str(path)}:
            return tools.read(path)
        case "Grep", dict(fields):
            return tools.search(fields.get("path") or fields.get("file_path"), fields.get("glob"))
        case "Delete", {"file_path": str(path)} | {"path": str(path)}:
            return tools.delete(path)
        case "Write" | "StrReplace", ({"file_path": str(path)} | {"path": str(path)}) as fields:
            return _written(path, fields, tools)
        case "ApplyPatch", str(patch) | {"patch": str(patch)} | {"input": str(patch)}:
            return tools.patch(patch)
        case "Task", dict(fields):
            return calls.delegation(in_background=bool(fields.get("run_in_background")))
        case "Shell" | "Delete" | "Write" | "StrReplace" | "ApplyPatch", _:
            return calls.MALFORMED
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


def _written(path: str, fields: Mapping[str, Any], tools: Tools) -> Call:
    """The docs do not give these arguments. Both those that hooks are reported to get, and the model's, are taken."""
    match fields:
        case {"content": str(content)} | {"contents": str(content)}:
            return tools.write(path, content)
        case {"old_string": str(old), "new_string": str(new)}:
            everywhere = bool(fields.get("replace_all"))
            return tools.edit(path, lambda text: matching.replace_exactly(text, matching.with_lf(old), new, everywhere))
    return calls.MALFORMED


HOST = Cursor()
