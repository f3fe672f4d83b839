"""OpenCode's tools and files. Its hooks are JavaScript functions, so plugin.js passes each event to the client."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from mneme.gate import events
from mneme.gate.events import Action, Event, Outcome
from mneme.hosts.hooks import calls, replies, tool_use
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.firing import Firing, Json, home_in, is_held_turn
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import Layout, Settings, install_name
from mneme.hosts.host import Result
from mneme.hosts.opencode import edit
from mneme.hosts.setup import launcher
from mneme.hosts.setup.json_text import load_leniently
from mneme.hosts.setup.launch import Launch
from mneme.hosts.setup.ownership import sealed
from mneme.hosts.setup.parts import OwnFile
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native

_READING = re.compile(r"read|list|glob|grep|lsp|webfetch|websearch|codesearch|skill|todo(read|write)|question|plan_\w+")
_REMOVALS = ("-*", "-mneme.*", "-mneme.project", "-mneme.user")
_WITHOUT_THE_PROJECT = Launch("opencode", ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_PROJECT_DISABLE"))
_SHELLS = ("bash", "shell")  # In versions 1 and 2.
_OWN_NAMES = re.compile(r"apply_patch|plan_(enter|exit)")  # Any other name with `_` is an MCP server's and its tool's.


class _Payload(Struct):
    session: str
    cwd: str = ""
    agent: str | None = None
    prompt: str = ""
    synthetic: bool = False
    tool: str = ""
    call: str = ""
    args: Any = None
    exit: Any = None
    running: bool = False
    can_hold: bool = False
    background: bool | None = None


class OpenCode(HookHost):
    name, title = "opencode", "OpenCode"
    loading = Loading(("AGENTS.md|CLAUDE.md",))
    hooked_events = ("prompt", "before", "after", "failed", "compacted", "idle")
    conversation_field = "session"
    launch = Launch("opencode", variables=("OPENCODE_PURE",), flags=("--pure",))

    def events(self, firing: Firing) -> list[Event]:
        payload = firing.read_as(_Payload)
        origin = firing.origin(f"opencode:{payload.session}", payload.cwd, payload.agent)
        tool, is_main = payload.tool, not payload.agent
        match firing.event:
            case "prompt" if not is_held_turn(payload.prompt):
                return [events.PromptSubmitted(origin, payload.prompt, is_main and not payload.synthetic)]
            case "before":
                call = predict_call(tool, payload.args, Tools(origin.cwd, firing.home))
                use = tool_use.of(tool, payload.args, separator="" if _OWN_NAMES.fullmatch(tool) else "_")
                return [call.starting(origin, payload.call, tool, use, can_ask=False)]
            case "after":
                succeeded = None if payload.running else tool not in _SHELLS or payload.exit == 0
                may_write = not _READING.fullmatch(tool)
                return [calls.ended(origin, payload.call, tool, may_write, succeeded)]
            case "failed":  # It may have written first. The reply reaches no model.
                return [calls.ended(replace(origin, agent=""), payload.call, tool, may_write=False, succeeded=False)]
            case "compacted":
                return [events.ContextCleared(origin)]
            case "idle" if is_main:
                return [events.TurnEnding(origin, can_hold=payload.can_hold, has_background_work=payload.background)]
        return []

    def reply(self, firing: Firing, outcome: Outcome) -> Json:
        if outcome.action is Action.HOLD:
            return {"hold": outcome.message} | replies.for_the_user(outcome)
        if outcome.action is not Action.ALLOW:
            return {"deny": outcome.message} | replies.for_the_user(outcome)
        context = {"context": outcome.for_model} if outcome.for_model else {}
        return context | replies.for_the_user(outcome)

    def user_folder(self, environment: Mapping[str, str]) -> str:
        base = environment.get("XDG_CONFIG_HOME") or native.join(home_in(environment), ".config")
        return native.join(base, "opencode")

    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout:
        folder = native.join(root, ".opencode") if root else self.user_folder(environment)
        plugin = sealed(_plugin(self.name, install_name(root)), "// {}")
        # The plugin itself registers the MCP server.
        hooks = OwnFile(f"{folder}/plugins/mneme.js", plugin, launcher.HOOK)
        settings = tuple(f"{place}/opencode.{kind}" for place in (folder, root) if place for kind in ("json", "jsonc"))
        return Layout(hooks, f"{folder}/skills", mcp=None, settings=settings)

    def read_settings(self, text: str) -> Settings:
        """In version 2, an entry such as `-mneme.*` in the list of plugins turns those that it matches off."""
        config = load_leniently(text)
        listed = [name for key in ("plugin", "plugins") if isinstance(config.get(key), list) for name in config[key]]
        return Settings(off_switches={f"{name} among its plugins": name in listed for name in _REMOVALS})

    def diagnose(self, root: str | None) -> Iterator[Result]:
        yield from super().diagnose(root)
        if not self.is_installed(None):
            yield from _WITHOUT_THE_PROJECT.diagnose(os.environ)

    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        call = {"tool": "write", "args": {"filePath": path, "content": content}, "call": content}
        return "before", {"hook_event_name": "before", "session": path, **call}


@cache
def _plugin(host: str, install: str) -> str:
    template = Path(__file__).with_name("plugin.js").read_text(encoding="utf-8")
    values = {
        "ID": f"mneme.{install}",
        "HOOK_COMMAND": launcher.sh_command(host, install),
        "HOOK_WORDS": [launcher.HOOK, host, install],
        "FOLDER": launcher.FOLDER,
        "MCP_COMMAND": launcher.MCP_COMMAND,
    }
    return re.sub(r'"@(\w+)@"', lambda slot: json.dumps(values[slot[1]]), template)


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    match tool, calls.well_formed(arguments):
        case "read", {"filePath": str(path)} | {"path": str(path)}:
            return tools.read(path)
        case "grep", dict():
            return tools.search(arguments.get("path"), arguments.get("include"))
        case "skill", {"name": str(name)} | {"id": str(name)}:
            return calls.skill(name)
        case "write", {"filePath": str(path), "content": str(content)}:
            return tools.write(path, content)
        case "write", {"path": str(path), "content": str(content)}:
            return tools.write(path, content)
        case "edit", {"path": str(path), "oldString": str(old), "newString": str(new)}:
            return tools.edit(
                path, lambda text: edit.edited_by_version_2(text, old, new, bool(arguments.get("replaceAll")))
            )
        case "edit", {"filePath": str(path), "oldString": "", "newString": str(new)}:
            return tools.write(path, new, overwrites=False)
        case "edit", {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
            return tools.edit(path, lambda text: edit.edited(text, old, new, bool(arguments.get("replaceAll"))))
        case "apply_patch" | "patch", {"patchText": str(patch)}:
            return tools.patch(patch)
        case "bash" | "shell", {"command": str(command)}:
            return tools.shell(command, arguments.get("workdir"), bool(arguments.get("background")))
        case "execute", _:  # Its script can act only by calling tools.
            return calls.RUNS_CODE
        case "task" | "subagent", dict():
            return calls.delegation(in_background=bool(arguments.get("background")))
        case "write" | "edit" | "apply_patch" | "patch" | "bash" | "shell", _:
            return calls.MALFORMED
    return calls.READ_ONLY if _READING.fullmatch(tool) else calls.other_tool(tool)


HOST = OpenCode()
