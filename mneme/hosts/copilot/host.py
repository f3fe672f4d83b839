"""Copilot CLI's hooks, tools and settings."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from mneme import limits
from mneme.gate import events
from mneme.gate.events import Action, Event, Outcome
from mneme.hosts.copilot import edit
from mneme.hosts.copilot.entries import CopilotEntries
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, call_id_of, home_in, is_held_turn
from mneme.hosts.hooks.installable import Layout, Settings
from mneme.hosts.hooks.memory.tables import shared_table
from mneme.hosts.setup.json_text import load_or_empty, value_at
from mneme.hosts.setup.parts import JsonServer
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program
from mneme.workspace.root import git_top

_READING = re.compile(
    r"view|grep|rg|glob|web_fetch|web_search|fetch_copilot_cli_documentation|skill|sql|session_store_sql|ask_user"
    r"|report_intent|update_todo|task_complete|exit_plan_mode|list_(bash|powershell)|list_agents|read_agent"
)
_EXIT_STATUS = re.compile(r"with exit code (-?\d+)>\s*\Z")

# What Copilot calls things when it runs a hook from .claude/settings.json.
_CLAUDE_EVENTS = {
    "UserPromptSubmit": "userPromptSubmitted",
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "PostToolUseFailure": "postToolUseFailure",
    "Stop": "agentStop",
}
_CLAUDE_TOOLS = {
    "Read": "view",
    "Write": "create",
    "Edit": "edit",
    "Bash": "bash",
    "Agent": "task",
    "Grep": "grep",
    "Glob": "glob",
    "WebFetch": "web_fetch",
    "WebSearch": "web_search",
    "AskUserQuestion": "ask_user",
    "TodoWrite": "update_todo",
}
_CLAUDE_FIELDS = {
    "session_id": "sessionId",
    "agent_id": "agentId",
    "parent_agent_id": "parentAgentId",
    "tool_input": "toolArgs",
}


class _Payload(Struct, rename="camel"):
    session_id: str = ""
    cwd: str = ""
    agent_id: str | None = None
    parent_agent_id: str | None = None
    prompt: str = ""
    tool_name: str = ""
    tool_args: Any = None
    tool_result: Any = None

    @property
    def call_id(self) -> str:
        return call_id_of(self.session_id, self.tool_args)  # The tool's name would differ in Claude Code's hooks.


class Copilot(CopilotEntries):
    name, title = "copilot", "Copilot CLI"
    loading = Loading(
        ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/**/*.md"),
        follows_imports=True,
    )
    hooked_events = (*_CLAUDE_EVENTS.values(), "preCompact")
    conversation_field = "sessionId"
    borrows = ("claude", "vscode")

    def recognize(self, firing: Firing) -> Firing | None:
        if firing.entry != "claude":
            is_vs_codes = "hookEventName" in firing.payload and "COPILOT_CLI" not in firing.environment
            return None if is_vs_codes else super().recognize(firing)
        # The variable alone would not do: Claude Code and Cursor inherit it when they are started from Copilot's shell.
        if "COPILOT_CLI" in firing.environment and not firing.payload.keys() & {"permission_mode", "cursor_version"}:
            return _from_claude_hook(firing)
        return None

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"copilot:{_first_session(payload)}", payload.cwd, payload.agent_id)
        tool, is_main = payload.tool_name, not payload.agent_id
        match firing.event:
            case "preCompact":
                return [events.ContextCleared(origin)]
            case "userPromptSubmitted" if not is_held_turn(payload.prompt):
                begins_turn = is_main and not payload.prompt.lstrip().startswith("<system_notification>")
                return [events.PromptSubmitted(origin, payload.prompt, begins_turn)]
            case "preToolUse":
                call = predict_call(tool, payload.tool_args, Tools(origin.cwd, firing.home))
                use = tool_use.of(tool, _parsed(payload.tool_args), separator="-")
                return [call.starting(origin, payload.call_id, tool, use, can_ask=True)]
            case "postToolUse" | "postToolUseFailure":
                succeeded = firing.event == "postToolUse" and _has_succeeded(payload)
                may_write = not _READING.fullmatch(tool)
                return [calls.ended(origin, payload.call_id, tool, may_write, succeeded)]
            case "agentStop":
                return [events.TurnEnding(origin, reports=is_main)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        match outcome.action:
            case Action.DENY | Action.ASK:
                reply = replies.permission(outcome.action.value, outcome.message)
                if "hook_event_name" in firing.payload:  # It came through Claude Code's settings.
                    reply = replies.specific("PreToolUse", reply)
            case Action.HOLD:
                reply = replies.block(outcome.message)
            case Action.ALLOW:
                reply = {"additionalContext": outcome.for_model} if outcome.for_model else {}
        return reply | replies.for_the_user(outcome)

    def output(self, firing: Firing, reply: Json) -> str:
        """Copilot ignores `systemMessage`, but shows a progress line that comes before the reply."""
        message = reply.get("systemMessage")
        is_shown = message and "COPILOT_CLI" in firing.environment  # Another program would take two lines for garbage.
        lines = [{"type": "progress", "message": message}, reply] if is_shown else [reply]
        return "\n".join(map(json.dumps, lines))

    def identity(self, firing: Firing) -> str:
        payload = firing.read_as(_Payload)
        return json.dumps([self.name, firing.event, payload.call_id, payload.prompt])

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return environment.get("COPILOT_HOME") or native.join(home_in(environment), ".copilot")

    def is_present(self) -> bool:
        """VS Code's hooks are in its folder too, so that folder alone says nothing."""
        folder = Path(self.user_folder(os.environ))
        return bool(find_program(self.name)) or any(path.name != "hooks" for path in folder.glob("*"))

    def scope(self, root: str | None) -> str | None:
        """Copilot reads hooks only at the top of the repository, which may lie above the project."""
        return super().scope(git_top(root) or root) if root else None

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = native.join(root, ".github") if root else self.user_folder(environment)
        hooks = self.file_of_entries(f"{folder}/hooks/mneme.json", root)
        if root:
            folders = (f"{folder}/copilot", f"{root}/.claude")  # It obeys Claude Code's switch too.
            settings = tuple(f"{each}/{name}" for each in folders for name in ("settings.json", "settings.local.json"))
            return Layout(hooks, f"{folder}/skills", JsonServer(f"{folder}/mcp.json"), settings)
        settings = (f"{folder}/settings.json", f"{folder}/config.json")
        return Layout(hooks, f"{folder}/skills", JsonServer(f"{folder}/mcp-config.json"), settings)

    def read_settings(self, text: str) -> Settings:
        settings = load_or_empty(text, allows_comments=True)
        return Settings(off_switches={"disableAllHooks": settings.get("disableAllHooks") is True})

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        return "preToolUse", {"sessionId": path, "toolName": "create", "toolArgs": {"path": path, "file_text": content}}


def _from_claude_hook(firing: Firing) -> Firing:
    """The firing in Copilot's own terms. It keeps its own arguments even there."""
    payload = {_CLAUDE_FIELDS.get(name, name): value for name, value in firing.payload.items()}
    tool = str(payload.get("tool_name", ""))
    payload["toolName"] = _CLAUDE_TOOLS.get(tool, tool)
    payload["toolResult"] = {"textResultForLlm": value_at(payload, "tool_result", "text_result_for_llm")}
    return replace(firing, event=_CLAUDE_EVENTS.get(firing.event, ""), payload=payload)


def _first_session(payload: _Payload) -> str:
    """The main agent's. A sub-agent has a session of its own, and names only its parent, which may be one too."""
    parent = payload.parent_agent_id
    if not parent:
        return payload.session_id
    try:
        with shared_table("copilot-sub-agents-1.json", dict[str, str], limits.REMEMBERED_SUB_AGENTS) as first_sessions:
            return first_sessions.setdefault(payload.agent_id or payload.session_id, first_sessions.get(parent, parent))
    except OSError:
        return parent


def _has_succeeded(payload: _Payload) -> bool | None:
    if payload.tool_name not in ("bash", "powershell"):
        return True
    status = _EXIT_STATUS.search(str(value_at(payload.tool_result, "textResultForLlm"))[-200:])
    return status[1] == "0" if status else None  # Without one, it is still running.


def _parsed(arguments: Any) -> Any:
    """Text is a patch, or an object that some versions send as JSON."""
    return load_or_empty(arguments) or arguments if isinstance(arguments, str) else arguments


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    arguments = _parsed(arguments)
    match tool, calls.well_formed(arguments):
        case "view", {"path": str(path)}:
            return tools.read(path)
        case "grep" | "rg", dict():
            return tools.search(arguments.get("paths") or arguments.get("path"), arguments.get("glob"))
        case "skill", {"skill": str(name)}:
            return calls.skill(name)
        case "create", {"path": str(path), "file_text": str(content)}:
            return tools.write(path, content, overwrites=False)
        case "edit", {"path": str(path), "old_str": str(old)} as fields if old:
            return tools.edit(path, lambda text: edit.edited(text, old, str(fields.get("new_str") or "")))
        case "apply_patch" | "edit", str(patch) | {"input": str(patch)}:
            return tools.patch(patch)
        case "bash" | "powershell", {"command": str(command)}:
            in_background = arguments.get("mode") in ("async", "background") or bool(arguments.get("detach"))
            run = tools.powershell if tool == "powershell" else tools.shell
            return run(command, in_background=in_background)
        case "write_bash" | "write_powershell", {"input": str(text)}:
            return tools.typed(text)
        case "task" | "write_agent", dict():
            return calls.delegation(in_background=tool != "task" or arguments.get("mode") == "background")
        case "create" | "edit" | "apply_patch" | "bash" | "powershell", _:
            return calls.MALFORMED
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


HOST = Copilot()
