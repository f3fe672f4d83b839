"""An agent's calls, sent through real Hermes dispatch in this process."""

import itertools
import json

_NUMBERS = itertools.count()


class Agent:
    def __init__(self, root, parent=None):
        from hermes_cli.plugins import invoke_hook
        from tools.terminal_tool import record_session_cwd

        self.ids = dict.fromkeys(("session_id", "task_id"), f"agent{next(_NUMBERS)}")
        record_session_cwd(self.ids["task_id"], str(root))
        if parent:
            child = self.ids["session_id"]
            invoke_hook("subagent_start", parent_session_id=parent.ids["session_id"], child_session_id=child)

    def _hook(self, name, **payload):
        from hermes_cli.plugins import invoke_hook

        return next(iter(invoke_hook(name, **payload)), None)

    def turn(self, prompt="go on", history=()):
        """Begin a turn, and return the injected context."""
        self.ids["turn_id"] = f"turn{next(_NUMBERS)}"
        answer = self._hook("pre_llm_call", user_message=prompt, conversation_history=list(history), **self.ids)
        return answer["context"] if answer else ""

    def directive(self, tool, call_id=None, **args):
        """What the gate says before a call, which is not run."""
        call_id = call_id or f"call{next(_NUMBERS)}"
        return self._hook("pre_tool_call", tool_name=tool, args=args, tool_call_id=call_id, **self.ids) or {}

    def call(self, tool, approving=False, **args):
        """("block" | "approve" | "catch" | "allow", what the model reads)."""
        from model_tools import handle_function_call

        call_id = f"call{next(_NUMBERS)}"
        directive = self.directive(tool, call_id, **args)
        if directive and not (approving and directive["action"] == "approve"):
            return directive["action"], directive["message"]
        result = handle_function_call(tool, args, tool_call_id=call_id, skip_pre_tool_call_hook=True, **self.ids)
        note = json.loads(result).get("mneme")
        return ("catch", note) if note else ("allow", result)

    def sh(self, command, **args):
        return self.call("terminal", command=command, **args)[0]

    def write(self, path, content, **options):
        return self.call("write_file", path=path, content=content, **options)[0]

    def held(self):
        return (self._hook("pre_verify", session_id=self.ids["session_id"], attempt=0) or {}).get("message", "")

    def finish(self):
        """End the turn, and return what is added to the final answer."""
        answer = self._hook("transform_llm_output", response_text="Done.", session_id=self.ids["session_id"])
        self._hook("on_session_end", **self.ids)
        return (answer or "Done.").removeprefix("Done.").strip()

    def leave(self):
        self._hook("on_session_finalize", session_id=self.ids["session_id"])


def hidden(text, path, append=False):
    """A command that writes the text in a way that cannot be predicted."""
    return f"echo '{text.strip()[::-1]}' | rev {'>>' if append else '>'} {path}"
