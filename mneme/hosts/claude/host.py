"""Claude Code's hooks, tools and settings."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from mneme.gate import events
from mneme.gate.events import Action, Event, Origin, Outcome
from mneme.hosts.claude import edit, notebook, settings
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, home_in
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import Layout, Settings, install_name
from mneme.hosts.host import Result
from mneme.hosts.setup.json_text import load_or_empty, value_at
from mneme.hosts.setup.parts import JsonHooks, JsonServer
from mneme.workspace import files
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root

_READING = re.compile(
    r"Read|Glob|Grep|LSP|WebFetch|WebSearch|ToolSearch|Skill|TodoWrite|Task(Create|Get|List|Update|Output|Stop)"
    r"|AskUserQuestion|(Enter|Exit)PlanMode|ListAgents|ReportFindings|ScheduleWakeup|Cron(Create|Delete|List)"
    r"|(List|Read)McpResources?Tool"
)


class _BatchedCall(Struct):
    tool_use_id: str = ""


class _Payload(Struct):
    session_id: str = ""
    cwd: str = ""
    agent_id: str | None = None
    agent_type: str | None = None
    source: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_use_id: str = ""
    tool_input: Any = None
    tool_response: Any = None
    tool_calls: list[_BatchedCall] = []
    background_tasks: list[Any] | None = None


class Claude(HookHost):
    name, title = "claude", "Claude Code"
    loading = Loading(
        ("CLAUDE.md|AGENTS.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"), follows_imports=True
    )
    hooked_events = (
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PostToolBatch",
        "SubagentStop",
        "Stop",
    )
    loads_from_subfolders = False
    reads_shared_skills = False
    launch = settings.LAUNCH
    off_commands = tuple(
        ("claude", "plugin", verb, plugin)
        for verb in ("disable", "uninstall", "remove")
        for plugin in ("mneme", "mneme@mneme")
    )

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"claude:{payload.session_id}", payload.cwd, payload.agent_id)
        match firing.event:
            case "SessionStart" if payload.source in ("compact", "clear"):
                return [events.ContextCleared(origin)]
            case "UserPromptSubmit":
                is_notification = payload.prompt.startswith("<task-notification>")
                return [events.PromptSubmitted(origin, payload.prompt, begins_turn=not is_notification)]
            case "PreToolUse":
                call = predict_call(payload.tool_name, payload.tool_input, Tools(origin.cwd, firing.home))
                use = tool_use.of(payload.tool_name, payload.tool_input)
                starting = call.starting(origin, payload.tool_use_id, payload.tool_name, use, can_ask=True)
                task = _task_in(firing)
                return [starting, calls.task_given(origin, task)] if task else [starting]
            case "PostToolUse":
                return [_ended(origin, payload, _has_succeeded(payload))]
            case "PostToolUseFailure":
                return [_ended(origin, payload, succeeded=False)]
            case "PostToolBatch":  # The only sign that a person, or another hook, refused a call.
                return [events.CallRefused(origin, call.tool_use_id) for call in payload.tool_calls]
            case "SubagentStop" if payload.agent_type:  # Claude Code's own helpers have no type.
                return [events.TurnEnding(origin, reports=False)]
            case "Stop":
                is_busy = None if payload.background_tasks is None else bool(payload.background_tasks)
                return [events.TurnEnding(origin, has_background_work=is_busy)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        match outcome.action:
            case Action.DENY | Action.ASK:
                reply = replies.specific(firing.event, replies.permission(outcome.action.value, outcome.message))
            case Action.HOLD:
                reply = replies.block(outcome.message)
            case Action.ALLOW if outcome.for_model and (task := _task_in(firing)):
                arguments = firing.payload["tool_input"] | {"prompt": f"{task}\n\n{outcome.for_model}"}
                reply = replies.specific(firing.event, {"updatedInput": arguments})
            case Action.ALLOW:  # With no decision, which would skip the user's own permission prompt.
                reply = replies.context(firing.event, outcome.for_model)
        return reply | replies.for_the_user(outcome)

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return environment.get("CLAUDE_CONFIG_DIR") or native.join(home_in(environment), ".claude")

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = native.join(root, ".claude") if root else self.user_folder(environment)
        shared = native.join(folder, "settings.json")
        hooks = JsonHooks(shared, self.groups(install_name(root)))
        if root:
            local = native.join(folder, "settings.local.json")
            moved = JsonHooks(local, hooks.groups)
            return Layout(hooks, f"{folder}/skills", JsonServer(f"{root}/.mcp.json"), (shared, local), (moved,))
        state_folder = environment.get("CLAUDE_CONFIG_DIR") or home_in(environment)
        return Layout(hooks, f"{folder}/skills", JsonServer(f"{state_folder}/.claude.json"), (shared,))

    def read_settings(self, text: str) -> Settings:
        return settings.read(text)

    def settings_files(self, root: str | None, environment: Mapping[str, str]) -> dict[str, Callable[[str], Settings]]:
        readers = super().settings_files(root, environment)
        if root is None:
            readers[self.layout(None, environment).hooks.path] = settings.read_users
            readers |= dict.fromkeys(settings.managed_files(), settings.read_managed)
        return readers

    def obstacle_in(self, text: str) -> Result | None:
        return settings.wrong_type_in(text)

    def diagnose(self, root: str | None) -> Iterator[Result]:
        yield from super().diagnose(root)
        if hook_files := [path for scope in self.installed_scopes(root) for path in self._gating_files(scope)]:
            yield from settings.diagnose(root or native.getcwd(), hook_files)

    def _gating_files(self, root: str | None) -> list[str]:
        return [path for path in self.layout(root, os.environ).settings if "mneme" in files.read_text(path)]

    def environment(self) -> Mapping[str, str]:
        """Claude Code adds the `env` of each settings file."""
        environment = dict(os.environ)
        for root in (None, find_root(native.getcwd())):
            for path in self.layout(root, os.environ).settings:
                added = load_or_empty(files.read_text(path)).get("env")
                if isinstance(added, dict):
                    environment |= {name: str(value) for name, value in added.items()}
        return environment

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        call = {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}, "tool_use_id": content}
        return "PreToolUse", {"hook_event_name": "PreToolUse", "session_id": path, "permission_mode": "default", **call}


def _task_in(firing: Firing) -> str:
    """The task of the sub-agent that a call is about to start, if it is."""
    match firing.event, firing.payload:
        case "PreToolUse", {"tool_name": "Agent" | "Task", "tool_input": {"prompt": str(task)}}:
            return task
    return ""


def _ended(origin: Origin, payload: _Payload, succeeded: bool | None) -> events.CallEnded:
    may_write = not _READING.fullmatch(payload.tool_name)
    return calls.ended(origin, payload.tool_use_id, payload.tool_name, may_write, succeeded)


def _has_succeeded(payload: _Payload) -> bool | None:
    if value_at(payload.tool_input, "run_in_background") or value_at(payload.tool_response, "backgroundTaskId"):
        return None  # It has only been started.
    # When a line ends in `diff` or `grep`, status 1 comes as a success with an interpretation.
    return not any(value_at(payload.tool_response, key) for key in ("interrupted", "returnCodeInterpretation"))


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    match tool, calls.well_formed(arguments):
        case "Read", {"file_path": str(path)}:
            return tools.read(path)
        case "Grep", dict():
            return tools.search(arguments.get("path"), arguments.get("glob"))
        case "Skill", {"skill": str(name)}:
            return calls.skill(name)
        case "Write", {"file_path": str(path), "content": str(content)}:
            return tools.write(path, content)
        case "Edit", {"file_path": str(path), "old_string": "", "new_string": str(new)}:
            return tools.fill(path, new)
        case "Edit", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            return tools.edit(path, lambda text: edit.edited(text, old, new, bool(arguments.get("replace_all"))))
        case "NotebookEdit", {"notebook_path": str(path)} as fields:
            return tools.edit(path, lambda text: notebook.edited(text, fields))
        case "Bash", {"command": str(command)}:
            return tools.bash(command, in_background=bool(arguments.get("run_in_background")))
        case "PowerShell", {"command": str(command)}:
            return tools.powershell(command, in_background=bool(arguments.get("run_in_background")))
        case "Monitor", {"command": str(command)}:
            return tools.bash(command, in_background=True)
        case "Agent" | "Task" | "Workflow" | "SendMessage", dict():
            return calls.delegation(in_background=arguments.get("run_in_background") is not False)
        case "Write" | "Edit" | "NotebookEdit" | "Bash" | "PowerShell", _:
            return calls.MALFORMED
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


HOST = Claude()
