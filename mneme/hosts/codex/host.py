"""Codex's hooks, tools and settings."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate import events
from mneme.gate.events import Action, Event, Origin, Outcome
from mneme.hosts.codex import transcript, trust
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, home_in
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import Layout, Settings, install_name
from mneme.hosts.host import Result
from mneme.hosts.setup import launcher
from mneme.hosts.setup.json_text import value_at
from mneme.hosts.setup.launch import Launch
from mneme.hosts.setup.parts import JsonHooks, TomlServer, load_toml
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import IS_WINDOWS, native

_READING = re.compile(
    r"view_image|update_plan|request_user_input|tool_search|web_?(search|run)|list_agent_models"
    r"|(list|read)_mcp_resource\w*|\w*(wait|close|interrupt|list)_agents?"
)
_DELEGATING = re.compile(r"\w*(spawn_agent|resume_agent|followup_task|send_input|send_message)")
_HTTP_HOOK = re.compile(r'"type"\s*:\s*"http"')


class _Payload(Struct):
    session_id: str = ""
    cwd: str = ""
    agent_id: str | None = None
    transcript_path: str | None = None
    source: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_use_id: str = ""
    parent_tool_use_id: str | None = None
    tool_input: Any = None
    tool_target_is_remote: bool | None = None


class Codex(HookHost):
    name, title = "codex", "Codex"
    loading = Loading(("AGENTS.override.md|AGENTS.md",))
    hooked_events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop")
    advice = "Codex skips hooks until you trust them. Start it, and accept them when it asks or under /hooks."
    reads_a_bom = False
    launch = Launch("codex", flags=("--disable=(codex_)?hooks", r"(-c|--config)=features\.(codex_)?hooks *= *false"))
    off_commands = (("codex", "features", "disable", "hooks"), ("codex", "plugin", "remove", "mneme@mneme"))

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"codex:{payload.session_id}", payload.cwd, payload.agent_id)
        match firing.event:
            case "SessionStart" if payload.source in ("compact", "clear"):
                return [events.ContextCleared(origin)]
            case "UserPromptSubmit":
                return [events.PromptSubmitted(origin, payload.prompt, begins_turn=not payload.agent_id)]
            case "PreToolUse":
                return _starting(origin, payload, firing.home)
            case "PostToolUse":
                return [_ended(origin, payload)]
            case "SubagentStop":
                return [events.TurnEnding(origin, reports=False)]
            case "Stop":
                return [events.TurnEnding(origin)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        # A reply with a key that Codex does not expect is dropped whole, and the call runs.
        if outcome.action is Action.ALLOW:
            reply = replies.context(firing.event, outcome.for_model)
        elif outcome.action is Action.HOLD:
            reply = replies.block(outcome.message)
        else:
            reply = replies.specific(firing.event, replies.permission("deny", outcome.message))
        return reply | replies.for_the_user(outcome)

    def command(self, install: str, event: str) -> str:
        return str(self.hook(install, event)["commandWindows" if IS_WINDOWS else "command"])

    def hook(self, install: str, event: str) -> Json:
        says_if_absent = event == "SessionStart"
        return {
            "type": "command",
            "command": launcher.sh_command(self.name, install, says_if_absent=says_if_absent),
            "commandWindows": launcher.powershell_command(self.name, install, says_if_absent=says_if_absent),
            "timeout": limits.HOOK_ENTRY_SECONDS,
        }

    def user_folder(self, environment: Mapping[str, str]) -> str:
        return environment.get("CODEX_HOME") or native.join(home_in(environment), ".codex")

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = native.join(root, ".codex") if root else self.user_folder(environment)
        hooks = JsonHooks(f"{folder}/hooks.json", self.groups(install_name(root)))
        return Layout(hooks, f"{folder}/skills", TomlServer(f"{folder}/config.toml"), (f"{folder}/config.toml",))

    def read_settings(self, text: str) -> Settings:
        try:
            config = load_toml(text)
        except MnemeError:
            config = {}
        switched_off = [value_at(config, "features", name) is False for name in ("hooks", "codex_hooks")]
        plugins = _table(config.get("plugins"))
        hook_states = _table(value_at(config, "hooks", "state"))
        return Settings(
            off_switches={"features.hooks = false": any(switched_off)},
            choices={f"distrust of {key}": not _is_trusted(state) for key, state in hook_states.items()},
            has_plugin=any(_is_enabled(plugin) for name, plugin in plugins.items() if name.startswith("mneme@")),
        )

    def obstacle_in(self, text: str) -> Result | None:
        if _HTTP_HOOK.search(text):
            return Result("an `http` hook", "Take that hook out.")
        return super().obstacle_in(text)

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch\n"
        call = {"tool_name": "apply_patch", "tool_input": {"command": patch}, "tool_use_id": content}
        return "PreToolUse", {"hook_event_name": "PreToolUse", "session_id": path, **call}

    def diagnose(self, root: str | None) -> Iterator[Result]:
        yield from super().diagnose(root)
        if not self.is_present():  # The entries may be a teammate's.
            yield Result("it is not on this machine; where it is, it skips the hooks until they are trusted")
        elif self.is_installed(root) or self.is_installed(None):
            hook_files = [self.layout(scope, os.environ).hooks.path for scope in self.installed_scopes(root)]
            yield trust.diagnose(root or native.getcwd(), hook_files)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _is_enabled(entry: object) -> bool:
    return value_at(entry, "enabled") is not False


def _is_trusted(state: object) -> bool:
    return bool(value_at(state, "trusted_hash")) and _is_enabled(state)


def _starting(origin: Origin, payload: _Payload, home: str) -> list[Event]:
    if payload.tool_target_is_remote:
        reason, remedy = "the call acts on another machine", "Run `mneme check` there and in CI."
        return [events.CallUnchecked(origin, payload.tool_use_id, payload.tool_name, reason, remedy)]
    call = predict_call(payload.tool_name, payload.tool_input, Tools(origin.cwd, home))
    use = tool_use.of(payload.tool_name, payload.tool_input)
    # Codex would run a call that it is told to ask about.
    starting = call.starting(origin, payload.tool_use_id, payload.tool_name, use, can_ask=False)
    if payload.parent_tool_use_id:  # A patch within a shell command takes its place, and only the patch is seen to end.
        return [events.CallRefused(origin, payload.parent_tool_use_id), starting]
    return [starting]


def _ended(origin: Origin, payload: _Payload) -> events.CallEnded:
    tool = calls.tool_name(payload.tool_name)
    succeeded = None
    if tool == "Bash" and payload.transcript_path:
        succeeded = transcript.has_succeeded(payload.transcript_path, payload.tool_use_id)
    return events.CallEnded(origin, payload.tool_use_id, tool, not _READING.fullmatch(tool), succeeded)


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    match tool, calls.well_formed(arguments):
        case "apply_patch", {"command": str(patch)}:
            return tools.patch(patch)
        case "view_image", {"path": str(path)}:
            return tools.read(path)
        case "Bash", {"command": str(command)}:
            return tools.shell(command)
        case "apply_patch" | "Bash", _:
            return calls.MALFORMED
    if _DELEGATING.fullmatch(tool):
        return calls.delegation(in_background=True)
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


HOST = Codex()
