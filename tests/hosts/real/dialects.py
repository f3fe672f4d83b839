"""How to start each real host, and how to talk to it as its model.

A step is one of these, and is spelled with the host's own tools:

    ["read", PATH]
    ["write", PATH, CONTENT]        On Copilot, only for a new file.
    ["edit", PATH, OLD, NEW]        On Codex, OLD and NEW are whole lines.
    ["shell", COMMAND]              A third item is the folder to run it in.
    ["tool", NAME, ARGUMENTS]       Any of the host's tools, verbatim.
    ["parallel", STEP, STEP, ...]   Several calls in one reply.
    ["agent", STEP, STEP, ...]      A sub-agent that plays these steps.
    ["person", PATTERN]             A person runs the command that this matches in the last tool result.
    ["say", TEXT]                   Ends the turn, unless a stop hook continues it.
"""

import itertools
import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Step = Sequence[Any]
Call = tuple[str, Any]  # A tool's name and its arguments.
Reply = str | list[Call]
KEY = "unused"
_ids = itertools.count(1)


@dataclass
class Host:
    """How to start one host, and how to talk to it as its model."""

    project: Path
    home: Path
    model: str
    trust: bool

    default_model = ""
    endpoint = ""

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        """Return the host's arguments and environment."""
        raise NotImplementedError

    def call(self, step: Step) -> Call:
        """Spell a host-neutral step as a call to one of the host's tools."""
        raise NotImplementedError

    def delegate(self, task: str) -> list[Call]:
        """Return the calls, one per reply, that run a sub-agent to its end."""
        raise NotImplementedError

    def events(self, reply: Reply, request: Json) -> Iterator[Json]:
        """Stream a reply in the host's wire format."""
        raise NotImplementedError

    def messages(self, request: Json) -> Iterator[tuple[str, str]]:
        """List a request's conversation as (role, text); tool results have the role "tool"."""
        raise NotImplementedError

    def is_turn(self, request: Json) -> bool:
        """Tell the agent's requests from the host's own, such as naming the session."""
        return bool(request.get("tools"))

    def path(self, name: str) -> str:
        return str(self.project / name)


class Claude(Host):
    default_model, endpoint = "sonnet", "/v1/messages"

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        # Print mode has no trust dialog. Unlike bypassPermissions, these flags also work as root.
        arguments = ["-p", prompt, "--model", self.model, "--output-format", "stream-json", "--verbose"]
        arguments += ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
        return arguments, {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
        }

    def call(self, step: Step) -> Call:
        match step:
            case ["read", path]:
                return "Read", {"file_path": self.path(path)}
            case ["write", path, content]:
                return "Write", {"file_path": self.path(path), "content": content}
            case ["edit", path, old, new]:
                return "Edit", {"file_path": self.path(path), "old_string": old, "new_string": new}
            case ["shell", command, *folder]:
                return "Bash", {"command": _within(folder, command)}
        raise ValueError(f"not a step: {step!r}")

    def delegate(self, task: str) -> list[Call]:
        job = {"description": "Part", "prompt": task, "subagent_type": "general-purpose", "run_in_background": False}
        return [("Agent", job)]

    def events(self, reply: Reply, request: Json) -> Iterator[Json]:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": request["model"]}
        yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
        blocks: list[tuple[Json, Json]]
        if isinstance(reply, str):
            blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply})]
        else:
            blocks = [
                ({"type": "tool_use", "id": _id("toolu"), "name": name, "input": {}},
                 {"type": "input_json_delta", "partial_json": json.dumps(arguments)})
                for name, arguments in reply
            ]  # fmt: skip
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        reason = "end_turn" if isinstance(reply, str) else "tool_use"
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
        yield {"type": "message_stop"}

    def messages(self, request: Json) -> Iterator[tuple[str, str]]:
        for message in request["messages"]:
            content = message["content"]
            for block in [{"text": content}] if isinstance(content, str) else content:
                yield "tool" if block.get("type") == "tool_result" else message["role"], _text(block)


class Codex(Host):
    """Current models call tools from JavaScript ("code mode"); gpt-5.5 calls them directly."""

    default_model, endpoint = "gpt-6-sol", "/v1/responses"

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        profile = f"""
            model_provider = "scripted"
            check_for_update_on_startup = false
            web_search = "disabled"
            analytics.enabled = false
            feedback.enabled = false
            # The sandbox puts an empty .git in each writable folder, and leaves it there if it is killed.
            sandbox_workspace_write.exclude_slash_tmp = true
            features.apps = false
            features.remote_plugin = false
            [model_providers.scripted]
            name = "scripted"
            base_url = "{url}/v1"
            env_key = "SCRIPTED_KEY"
            request_max_retries = 0
            stream_max_retries = 0
        """
        arguments = ["exec", "--json", "--profile", "scripted", "--model", self.model, "--sandbox", "workspace-write"]
        if self.trust:  # What a person does at the first start, and then in /hooks.
            root = next((up for up in (self.project, *self.project.parents) if (up / ".git").exists()), self.project)
            profile += f'[projects.{json.dumps(str(root))}]\ntrust_level = "trusted"\n'
            arguments.append("--dangerously-bypass-hook-trust")
        _write(self.home / ".codex/scripted.config.toml", profile)
        return [*arguments, "--skip-git-repo-check", prompt], {"SCRIPTED_KEY": KEY}

    def call(self, step: Step) -> Call:
        def lines(sign: str, text: str) -> str:
            return "".join(f"{sign}{line}\n" for line in text.splitlines())

        match step:
            case ["read", path]:
                return "exec_command", {"cmd": f"cat {shlex.quote(path)}"}
            case ["write", path, content]:
                return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{lines('+', content)}*** End Patch\n"
            case ["edit", path, old, new]:
                hunk = lines("-", old) + lines("+", new)
                return "apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n{hunk}*** End Patch\n"
            case ["shell", command]:
                return "exec_command", {"cmd": command}
            case ["shell", command, folder]:
                return "exec_command", {"cmd": command, "workdir": self.path(folder)}
        raise ValueError(f"not a step: {step!r}")

    def delegate(self, task: str) -> list[Call]:
        job = {"task_name": _id("part"), "message": task, "fork_turns": "none"}
        return [("collaboration.spawn_agent", job), ("collaboration.wait_agent", {"timeout_ms": 60_000})]

    def events(self, reply: Reply, request: Json) -> Iterator[Json]:
        response = {"id": _id("resp"), "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
        yield {"type": "response.created", "response": response}
        items: list[Json]
        if isinstance(reply, str):
            items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}]
        else:
            items = [self._item(name, arguments, request) for name, arguments in reply]
        for item in items:
            yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": response}

    def _item(self, name: str, arguments: Any, request: Json) -> Json:
        direct = any(tool.get("name") == "exec_command" for tool in request.get("tools") or ())
        if not direct and name in ("exec_command", "write_stdin", "apply_patch"):
            name, arguments = "exec", f"text(await tools.{name}({json.dumps(arguments)}));"
        namespace, _, name = name.rpartition(".")
        item = {"call_id": _id("call"), "name": name} | ({"namespace": namespace} if namespace else {})
        if isinstance(arguments, str):
            return {"type": "custom_tool_call", "input": arguments, **item}
        return {"type": "function_call", "arguments": json.dumps(arguments), **item}

    def messages(self, request: Json) -> Iterator[tuple[str, str]]:
        for item in request["input"]:
            if "output" in item:
                yield "tool", _text(item["output"])
            elif "content" in item:
                yield item.get("role", "user"), _text(item["content"])

    def is_turn(self, request: Json) -> bool:
        return True


class Gemini(Host):
    default_model, endpoint = "gemini-2.5-pro", ":streamGenerateContent"

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        file = self.home / ".gemini/settings.json"
        settings = json.loads(file.read_text("utf-8")) if file.exists() else {}
        settings.setdefault("security", {})["auth"] = {"selectedType": "gemini-api-key"}
        settings.setdefault("general", {}).update(enableAutoUpdate=False, enableAutoUpdateNotification=False)
        settings |= {"privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False}}
        _write(file, json.dumps(settings))
        arguments = ["-p", prompt, "--model", self.model, "--output-format", "stream-json", "--approval-mode", "yolo"]
        return arguments, {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": KEY,
            **({"GEMINI_CLI_TRUST_WORKSPACE": "true"} if self.trust else {}),
        }

    def call(self, step: Step) -> Call:
        match step:
            case ["read", path]:
                return "read_file", {"file_path": path}
            case ["write", path, content]:
                return "write_file", {"file_path": path, "content": content}
            case ["edit", path, old, new]:
                return "replace", {"file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new}
            case ["shell", command]:
                return "run_shell_command", {"command": command}
            case ["shell", command, folder]:
                return "run_shell_command", {"command": command, "dir_path": folder}
        raise ValueError(f"not a step: {step!r}")

    def delegate(self, task: str) -> list[Call]:
        return [("invoke_agent", {"agent_name": "generalist", "prompt": task})]

    def events(self, reply: Reply, request: Json) -> Iterator[Json]:
        offered = [each["name"] for tool in request.get("tools", ()) for each in tool.get("functionDeclarations", ())]
        if isinstance(reply, str) and "complete_task" in offered:  # How a sub-agent has to finish.
            reply = [("complete_task", {"result": {"response": reply}})]
        if isinstance(reply, str):
            parts: list[Json] = [{"text": reply}]
        else:
            parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in reply]
        yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}

    def messages(self, request: Json) -> Iterator[tuple[str, str]]:
        for message in request["contents"]:
            for part in message["parts"]:
                if "functionResponse" in part:
                    yield "tool", "\n".join(map(str, part["functionResponse"]["response"].values()))
                else:
                    yield message["role"].replace("model", "assistant"), _text(part)


class OpenCode(Claude):
    default_model = "claude-sonnet-4-5"

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        provider = {"options": {"baseURL": f"{url}/v1", "apiKey": KEY}, "models": {self.model: {}}}
        config = {"provider": {"anthropic": provider}, "share": "disabled", "lsp": False, "formatter": False}
        switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return ["run", "--format", "json", "--title", "Turn", "--model", f"anthropic/{self.model}", prompt], {
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            "npm_config_offline": "true",  # It installs its plugin types at start-up; fail fast.
            **{f"OPENCODE_DISABLE_{switch}": "1" for switch in switches},
        }

    def call(self, step: Step) -> Call:
        match step:
            case ["read", path]:
                return "read", {"filePath": self.path(path)}
            case ["write", path, content]:
                return "write", {"filePath": self.path(path), "content": content}
            case ["edit", path, old, new]:
                return "edit", {"filePath": self.path(path), "oldString": old, "newString": new}
            case ["shell", command]:
                return "bash", {"command": command}
            case ["shell", command, folder]:
                return "bash", {"command": command, "workdir": self.path(folder)}
        raise ValueError(f"not a step: {step!r}")

    def delegate(self, task: str) -> list[Call]:
        return [("task", {"description": "Part", "prompt": task, "subagent_type": "general"})]


class OpenCode2(OpenCode):
    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        arguments, environment = super().launch(url, prompt)
        return [*arguments, "--standalone"], environment  # Otherwise it leaves a server running.

    def call(self, step: Step) -> Call:
        name, arguments = super().call(step)
        if "filePath" in arguments:
            arguments["path"] = arguments.pop("filePath")
        return "shell" if name == "bash" else name, arguments

    def delegate(self, task: str) -> list[Call]:
        return [("subagent", {"description": "Part", "prompt": task, "agent": "general"})]


class Copilot(Claude):
    default_model = "claude-sonnet-4.5"

    def launch(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        return ["-p", prompt, "--model", self.model, "--output-format", "json", "--allow-all-tools"], {
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            **({"COPILOT_ALLOW_ALL": "true"} if self.trust else {}),  # Exactly "true" trusts the folder.
        }

    def call(self, step: Step) -> Call:
        match step:
            case ["read", path]:
                return "view", {"path": self.path(path)}
            case ["write", path, content]:
                return "create", {"path": self.path(path), "file_text": content}
            case ["edit", path, old, new]:
                return "edit", {"path": self.path(path), "old_str": old, "new_str": new}
            case ["shell", command, *folder]:
                return "bash", {"command": _within(folder, command), "description": "Run"}
        raise ValueError(f"not a step: {step!r}")

    def delegate(self, task: str) -> list[Call]:
        return [("task", {"name": "part", "description": "Part", "prompt": task, "agent_type": "general-purpose"})]


HOSTS = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "opencode": OpenCode,
    "opencode2": OpenCode2,
    "copilot": Copilot,
}


def _id(prefix: str) -> str:
    return f"{prefix}_{next(_ids)}"


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("content") or content.get("encrypted_content"))
    return content or ""


def _within(folder: Sequence[str], command: str) -> str:
    return f"(cd {shlex.quote(folder[0])} && {command})" if folder else command


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
