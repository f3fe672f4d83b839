"""Gemini CLI's hooks, tools and settings."""

import os
import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from mneme import limits
from mneme.gate import events
from mneme.gate.events import Action, Event, Outcome
from mneme.hosts.gemini import replace
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, call_id_of, home_in, is_held_turn
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import Layout, Settings, install_name
from mneme.hosts.setup import launcher
from mneme.hosts.setup.json_text import load_or_empty, value_at
from mneme.hosts.setup.parts import JsonHooks, JsonServer
from mneme.model import ToolUse
from mneme.render import context
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native

_READING = re.compile(
    r"read_file|read_many_files|list_directory|glob|grep_search|web_fetch|google_web_search|write_todos|update_topic"
    r"|list_background_processes|read_background_output|activate_skill|ask_user|(enter|exit)_plan_mode|complete_task"
)
_HOOK_NAME = "mneme"
_HOOK_CONTEXT = re.compile(r"<hook_context>.*?</hook_context>", re.DOTALL)
_BRACKETS = str.maketrans("<>", "\u2039\u203a")
_LEGEND = "Below, \u2039 stands for the ASCII less-than sign and \u203a for the greater-than sign."
# These lines follow the command's own output, and only when it has failed.
_FAILURE = re.compile(
    r"(?m)^(Exit Code: -?[1-9]\d*|Signal: \w+)$(\n(Background PIDs|Process Group PGID): .*)*\n?(</\w+>)?\Z"
)


class _Payload(Struct):
    session_id: str = ""
    cwd: str = ""
    source: str = ""
    trigger: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_input: Any = None
    tool_response: Any = None
    mcp_context: Any = None


class Gemini(HookHost):
    name, title = "gemini", "Gemini CLI"
    loading = Loading(("GEMINI.md",), follows_imports=True)
    hooked_events = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress")
    loads_from_subfolders = False
    reads_a_bom = False

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"gemini:{payload.session_id}", payload.cwd)  # A sub-agent's calls are not marked.
        tool = payload.tool_name
        task = _task_in(firing)
        # The call ends with the task as this hook has added to it.
        call_id = call_id_of(tool, _without_context(task) if task else payload.tool_input)
        match firing.event:
            case "SessionStart" if payload.source == "clear":
                return [events.ContextCleared(origin)]
            case "PreCompress" if payload.trigger == "manual":  # With "auto" it comes before every request.
                return [events.ContextCleared(origin)]
            case "BeforeAgent":
                prompt = _without_context(payload.prompt)
                return [] if is_held_turn(prompt) else [events.PromptSubmitted(origin, prompt)]
            case "BeforeTool":
                call = predict_call(tool, payload.tool_input, Tools(origin.cwd, firing.home))
                # With nobody there, Gemini would wait for an answer for ever.
                starting = call.starting(origin, call_id, tool, _use(payload), can_ask=False)
                return [starting, calls.task_given(origin, task)] if task else [starting]
            case "AfterTool":
                may_write = not _READING.fullmatch(tool)
                return [calls.ended(origin, call_id, tool, may_write, _has_succeeded(payload))]
            case "AfterAgent":
                return [events.TurnEnding(origin)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        if outcome.action is not Action.ALLOW:
            reply = replies.block(outcome.message)
        elif firing.event == "BeforeTool" and outcome.for_model and (task := _task_in(firing)):
            prompt = f"{task}\n\n<hook_context>\n{outcome.for_model}\n</hook_context>"
            reply = replies.specific(firing.event, {"tool_input": firing.payload["tool_input"] | {"prompt": prompt}})
        else:
            reply = replies.context(firing.event, _without_brackets(outcome.for_model))
        return reply | replies.for_the_user(outcome)

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return native.join(environment.get("GEMINI_CLI_HOME") or home_in(environment), ".gemini")

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = native.join(root, ".gemini") if root else self.user_folder(environment)
        settings = f"{folder}/settings.json"
        hooks = JsonHooks(settings, self.groups(install_name(root)), allows_comments=True)
        return Layout(hooks, f"{folder}/skills", JsonServer(settings, allows_comments=True), (settings,))

    def hook(self, install: str, event: str) -> Json:
        return {"name": _HOOK_NAME, **super().hook(install, event), "timeout": limits.HOOK_ENTRY_SECONDS * 1000}

    def read_settings(self, text: str) -> Settings:
        config = load_or_empty(text, allows_comments=True).get("hooksConfig")
        disabled = value_at(config, "disabled")
        names = map(str, disabled) if isinstance(disabled, list) else ()
        return Settings(
            off_switches={
                "hooksConfig.enabled = false": value_at(config, "enabled") is False,
                "mneme in hooksConfig.disabled": any(name == _HOOK_NAME or launcher.HOOK in name for name in names),
            }
        )

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        call = {"tool_name": "write_file", "tool_input": {"file_path": path, "content": content}}
        return "BeforeTool", {"hook_event_name": "BeforeTool", "session_id": path, **call}


def _use(payload: _Payload) -> ToolUse:
    match payload.mcp_context:
        case {"server_name": str(server), "tool_name": str(tool)}:
            return tool_use.of(f"{server}/{tool}", payload.tool_input)
    return tool_use.of(payload.tool_name, payload.tool_input)


def _without_context(prompt: str) -> str:
    return _HOOK_CONTEXT.sub("", prompt).strip()


def _without_brackets(text: str) -> str:
    """Gemini turns angle brackets in context into HTML entities, so a ban on `<script>` would ban something else."""
    text = text.replace(f"{context.OPEN}\n", "").replace(f"\n{context.CLOSE}", "")  # Gemini has its own frame.
    spelt = text.translate(_BRACKETS)
    return text if spelt == text else f"{_LEGEND}\n{spelt}"


def _task_in(firing: Firing) -> str:
    """The sub-agent's task, if the call runs one."""
    match firing.payload:
        case {"tool_name": "invoke_agent", "tool_input": {"prompt": str(task)}}:
            return task
    return ""


def _has_succeeded(payload: _Payload) -> bool | None:
    if value_at(payload.tool_response, "error"):
        return False
    if payload.tool_name != "run_shell_command":
        return True
    result = str(value_at(payload.tool_response, "llmContent"))
    if value_at(payload.tool_input, "is_background") or "Command moved to background" in result[:100]:
        return None
    return not (_FAILURE.search(result[-1000:]) or "Command was automatically cancelled" in result[:200])


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    match tool, calls.well_formed(arguments):
        case "read_file", {"file_path": str(path)}:
            return tools.read(_meant(path, tools))
        case "read_many_files", {"include": list(patterns)}:
            return tools.read_many(patterns)
        case "grep_search", dict():
            return tools.search(arguments.get("dir_path"), arguments.get("include_pattern"))
        case "activate_skill", {"name": str(name)}:
            return calls.skill(name)
        case "write_file", {"file_path": str(path), "content": str(content)}:
            return tools.write(_meant(path, tools), content)
        case "replace", {"file_path": str(path), "old_string": "", "new_string": str(new)}:
            return tools.write(_meant(path, tools), new, overwrites=False)
        case "replace", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            everywhere = bool(arguments.get("allow_multiple"))
            return tools.edit(_meant(path, tools), lambda text: replace.edited(text, old, new, everywhere))
        case "run_shell_command", {"command": str(command)}:
            return tools.shell(command, arguments.get("dir_path"), bool(arguments.get("is_background")))
        case "invoke_agent", _:
            return calls.delegation(in_background=False)
        case "write_file" | "replace" | "run_shell_command", _:
            return calls.MALFORMED
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


def _meant(path: str, tools: Tools) -> str:
    """The path that Gemini takes this one for. It drops NULs, and the @ with which a prompt mentions a file."""
    path = path.replace("\0", "")
    first = path.partition("/")[0]
    if path.startswith("@") and not os.path.exists(tools.absolute(first)):
        return path[1:].lstrip("/")
    return path


HOST = Gemini()
