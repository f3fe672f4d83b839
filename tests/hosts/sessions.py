"""A conversation in each host, as the payloads that the host was recorded to send, and what it makes of a reply."""

import itertools
import json
import os
import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

from mneme import hosts
from mneme.gate.keeper import Gatekeeper
from mneme.hosts.hooks.dispatch import answer
from mneme.workspace.platforms.processes import in_the_usual_shell

NAMES = ["claude", "codex", "gemini", "copilot", "opencode", "vscode", "cursor"]


def recorded(host):
    lines = (Path(__file__).parent / "payloads" / f"{host}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


class Heard(NamedTuple):
    """What the host would take a reply to mean."""

    action: str  # "allow", "deny", "ask" or "hold".
    model: str
    user: str


class Session:
    def __init__(self, root, through_the_shell=False):
        self.root, self.id = root, str(uuid.uuid4())
        self._through_the_shell, self._keeper, self._calls = through_the_shell, Gatekeeper(), itertools.count()

    def borrowing(self, entry):
        """Send every event through another host's entry."""
        self.name = entry
        return self

    def fire(self, event, payload, install="user"):
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        if not self._through_the_shell:
            arguments = [self.name, install, event] if self.name in ("copilot", "vscode") else [self.name, install]
            return json.loads(answer(self._keeper, arguments, dict(os.environ), str(self.root), data).splitlines()[-1])
        command = hosts.load(self.name).command(install, event)
        done = subprocess.run(in_the_usual_shell(command), input=data, cwd=self.root, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads((done.stdout or b"{}").splitlines()[-1])

    def send(self, event, fields, install="user"):
        reply = self.fire(event, self.payload(event, fields), install)
        return Heard(*self.meaning(event, reply), reply.get("systemMessage", ""))

    def prompt(self, text="Go on."):
        return self.send(self.events[0], {"prompt": text})

    def stop(self, install="user"):
        return self.send(self.events[3], {}, install)

    def call(self, tool, arguments):
        return self.call_fields(tool, arguments, f"call-{next(self._calls)}")

    def before(self, call, install="user"):
        return self.send(self.events[1], call, install)

    def after(self, call, status=0):
        return self.send(self.events[2], call | self.result(status))

    def write(self, path, content):
        return self.before(self.writing(str(self.root / path), content))

    def run(self, command):
        """Run a command, if the gate lets it, and return the last reply."""
        call = self.running(command)
        heard = self.before(call)
        if heard.action != "allow":
            return heard
        return self.after(call, subprocess.run(["bash", "-c", command], cwd=self.root, capture_output=True).returncode)


class Claude(Session):
    name, events = "claude", ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")

    def payload(self, event, fields):
        common = {"session_id": self.id, "cwd": str(self.root), "permission_mode": "default"}
        return {**common, "hook_event_name": event, **fields}

    def call_fields(self, tool, arguments, call_id):
        return {"tool_name": tool, "tool_input": arguments, "tool_use_id": call_id}

    def writing(self, path, content):
        return self.call("Write", {"file_path": path, "content": content})

    def running(self, command):
        return self.call("Bash", {"command": command})

    def after(self, call, status=0):
        return self.send("PostToolUseFailure" if status else "PostToolUse", call)

    def meaning(self, event, reply):
        specific = reply.get("hookSpecificOutput", {"hookEventName": event})
        assert specific["hookEventName"] == event
        assert reply.keys() <= {"hookSpecificOutput", "decision", "reason", "systemMessage"}
        if "permissionDecision" in specific:
            assert specific["permissionDecision"] != "allow"  # It would skip the user's own prompt.
            return specific["permissionDecision"], specific["permissionDecisionReason"]
        return ("hold", reply["reason"]) if reply.get("decision") else ("allow", specific.get("additionalContext", ""))


class Codex(Claude):
    name = "codex"

    def writing(self, path, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        return self.call("apply_patch", {"command": f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"})

    def after(self, call, status=0):
        item = {"type": "CommandExecution", "id": call["tool_use_id"], "exit_code": status}
        transcript = self.root.parent / f"{self.id}.jsonl"
        with transcript.open("a") as file:
            print(json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}), file=file)
        return self.send("PostToolUse", call | {"tool_response": "", "transcript_path": str(transcript)})


class Gemini(Session):
    name, events = "gemini", ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
    payload = Claude.payload

    def call_fields(self, tool, arguments, call_id):
        return {"tool_name": tool, "tool_input": arguments}

    def writing(self, path, content):
        return self.call("write_file", {"file_path": path, "content": content})

    def running(self, command):
        return self.call("run_shell_command", {"command": command})

    def result(self, status):
        failure = f"Exit Code: {status}\n" if status else ""
        text = f"<untrusted_context>\nOutput: Exit Code: 9\n{failure}Process Group PGID: 1\n</untrusted_context>"
        return {"tool_response": {"llmContent": text}}

    def meaning(self, event, reply):
        if reply.get("decision") == "block":
            return "hold" if event == "AfterAgent" else "deny", reply["reason"]
        return "allow", reply.get("hookSpecificOutput", {}).get("additionalContext", "")


class Copilot(Session):
    name, events = "copilot", ("userPromptSubmitted", "preToolUse", "postToolUse", "agentStop")

    def payload(self, event, fields):
        return {"sessionId": self.id, "timestamp": next(self._calls), "cwd": str(self.root), **fields}

    def call_fields(self, tool, arguments, call_id):
        return {"toolName": tool, "toolArgs": arguments}

    def writing(self, path, content):
        if os.path.exists(path):
            return self.call("edit", {"path": path, "old_str": Path(path).read_text(), "new_str": content})
        return self.call("create", {"path": path, "file_text": content})

    def running(self, command):
        return self.call("bash", {"command": command, "description": "Run"})

    def result(self, status):
        return {"toolResult": {"textResultForLlm": f"\n<shellId: 0 completed with exit code {status}>"}}

    def meaning(self, event, reply):
        if "permissionDecision" in reply:
            return reply["permissionDecision"], reply["permissionDecisionReason"]
        return ("hold", reply["reason"]) if reply.get("decision") else ("allow", reply.get("additionalContext", ""))


class OpenCode(Session):
    """These payloads are those of mneme's own plugin."""

    name, events = "opencode", ("prompt", "before", "after", "idle")

    def payload(self, event, fields):
        return {"hook_event_name": event, "session": self.id, "cwd": str(self.root), **fields}

    def call_fields(self, tool, arguments, call_id):
        return {"tool": tool, "args": arguments, "call": call_id}

    def writing(self, path, content):
        return self.call("write", {"filePath": path, "content": content})

    def running(self, command):
        return self.call("bash", {"command": command})

    def result(self, status):
        return {"exit": status}

    def meaning(self, event, reply):
        if "hold" in reply:
            return "hold", reply["hold"]
        return ("deny", reply["deny"]) if "deny" in reply else ("allow", reply.get("context", ""))


VS_CODE_EVENTS = dict(zip(Copilot.events, Claude.events, strict=True))


class VSCode(Session):
    """Built from the source of Copilot Chat, and not recorded. Its entries name each event as Copilot CLI does."""

    name, events = "vscode", Copilot.events
    call_fields = Claude.call_fields

    def payload(self, event, fields):
        common = {"timestamp": f"2026-01-01T00:00:00.{next(self._calls):03}Z", "session_id": self.id}
        return {**common, "hook_event_name": VS_CODE_EVENTS.get(event, event), "cwd": str(self.root), **fields}

    def writing(self, path, content):
        if os.path.exists(path):
            edit = {"filePath": path, "oldString": Path(path).read_text(), "newString": content}
            return self.call("replace_string_in_file", edit)
        return self.call("create_file", {"filePath": path, "content": content})

    def running(self, command):
        return self.call("run_in_terminal", {"command": command, "explanation": "Run", "isBackground": False})

    def result(self, status):
        return {"tool_response": f"Output\n\nCommand exited with code {status}" if status else "Output"}

    def meaning(self, event, reply):
        specific = reply.get("hookSpecificOutput", {})
        if specific.get("hookEventName") != VS_CODE_EVENTS.get(event, event):
            return "allow", ""
        if "permissionDecision" in specific:
            return specific["permissionDecision"], specific["permissionDecisionReason"]
        if specific.get("decision") == "block":
            return "hold", specific["reason"]
        return "allow", specific["additionalContext"]


class Cursor(Session):
    """Built from Cursor's docs and from reports of its payloads, and not recorded."""

    name, events = "cursor", ("beforeSubmitPrompt", "preToolUse", "postToolUse", "stop")
    call_fields = Claude.call_fields

    def payload(self, event, fields):
        common = {"conversation_id": self.id, "session_id": self.id, "generation_id": "g", "cursor_version": "3.11.25"}
        return {**common, "hook_event_name": event, "workspace_roots": [str(self.root)], "cwd": "", **fields}

    def writing(self, path, content):
        return self.call("Write", {"file_path": path, "content": content})

    def running(self, command):
        return self.call("Shell", {"command": command})

    def result(self, status):
        return {"tool_output": json.dumps({"exitCode": status, "stdout": ""})}

    def meaning(self, event, reply):
        if "followup_message" in reply:
            return "hold", reply["followup_message"]
        if "permission" in reply:
            assert (reply["permission"], reply["user_message"]) == ("deny", reply["agent_message"])
            return "deny", reply["agent_message"]
        return "allow", reply.get("additional_context", "")


SESSIONS = {session.name: session for session in (Claude, Codex, Gemini, Copilot, OpenCode, VSCode, Cursor)}
