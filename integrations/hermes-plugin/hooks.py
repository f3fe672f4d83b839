"""Hermes's hooks, as requests to the worker. No exception gets out, since later Hermes versions block on one."""

import functools
import hashlib
import json
import logging
import os
from collections.abc import Callable
from typing import Any

from . import host, messages
from .client import Client
from .process import Unavailable
from .sessions import Sessions

_LOG = logging.getLogger(__name__)
_LARGEST_ARGUMENT = 32 * 1024 * 1024
_LONGEST_PROMPT, _MOST_HELD = 100_000, 64
_REMEDY = "Run `mneme doctor` to mend it, and `mneme check` to check the changes."


def _safely(hook: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(hook)
    def guarded(self: "Hooks", *args: Any, **payload: Any) -> Any:
        try:
            return hook(self, *args, **payload)
        except Exception as error:
            _LOG.warning("mneme's %s failed", hook.__name__, exc_info=True)
            self.sessions.latest.note(
                f"a call went unchecked: the plugin met an error ({type(error).__name__}). {_REMEDY}"
            )
            return None

    return guarded


def _call(payload: dict[str, Any]) -> dict[str, Any]:
    args = payload.get("args")
    if isinstance(args, dict) and sum(len(v) for v in args.values() if isinstance(v, str)) > _LARGEST_ARGUMENT:
        args = None
    # A script's calls have no id. Hermes coerces arguments between the hooks, so only those that stay are used.
    lasting = (
        [args.get(k) for k in ("path", "content", "command", "code", "patch", "new_string")]
        if isinstance(args, dict)
        else ()
    )
    digest = hashlib.sha256(ascii(lasting).encode()).hexdigest()[:16]
    return {
        "tool": str(payload.get("tool_name")),
        "args": args,
        "call": f"{payload.get('tool_call_id') or ''}:{digest}",
    }


class Hooks:
    def __init__(self) -> None:
        self.client, self.sessions = Client(), Sessions()
        self._held_context: dict[str, str] = {}

    def _identify(self, payload: dict[str, Any]) -> Any:
        return self.sessions.find(*(str(payload.get(key) or "") for key in ("session_id", "task_id", "turn_id")))

    def _ask(self, event: str, payload: dict[str, Any], **fields: Any) -> dict[str, Any]:
        conversation, is_subagent = self._identify(payload)
        place = host.place(str(payload.get("task_id") or conversation.task_id))
        who = {"conversation": conversation.id, "agent": str(payload.get("session_id") or "")}
        restarts, reply = self.client.restarts, {}
        try:
            reply = self.client.ask({"event": event, **who, "is_subagent": is_subagent, "place": place, **fields})
            trouble = "the worker had stopped, and what it had seen is lost" * (self.client.restarts > restarts)
        except Unavailable as error:
            trouble = str(error)
        args = fields.get("args")
        target = os.path.join(place["cwd"], str(args.get("path") or "") if isinstance(args, dict) else "")
        if trouble and (host.governed_root(place["cwd"]) or host.governed_root(target)):
            _LOG.warning("mneme: %s", trouble)
            conversation.note(f"some tool calls went unchecked: {trouble}. {_REMEDY}")
        for notice in reply.get("notices", ()):
            conversation.note(str(notice))
        return reply

    @_safely
    def pre_llm_call(self, **payload: Any) -> dict[str, str] | None:
        conversation, is_subagent = self._identify(payload)
        conversation.finished &= is_subagent
        message, history = payload.get("user_message"), payload.get("conversation_history") or []
        context = self._ask(
            "turn", payload, prompt=messages.text_of(message)[:_LONGEST_PROMPT], history=messages.injected(history)
        ).get("text")
        session = str(payload.get("session_id"))
        self._held_context = dict([item for item in self._held_context.items() if item[0] != session][-_MOST_HELD:])
        if context and isinstance(message, list):  # Hermes drops the context of a multimodal turn.
            self._held_context[session] = context
        return {"context": context} if context else None

    @_safely
    def llm_request(self, **payload: Any) -> dict[str, Any] | None:
        context = self._held_context.get(str(payload.get("session_id")))
        request = messages.with_context(payload["request"], context) if context else None
        return {"request": request} if request else None

    @_safely
    def pre_tool_call(self, **payload: Any) -> dict[str, str] | None:
        reply = self._ask("before", payload, **_call(payload))
        if reply.get("action") not in ("block", "approve") or not reply.get("text"):
            return None
        approval = {"rule_key": f"mneme:{reply.get('key')}"} if reply["action"] == "approve" else {}
        return {"action": reply["action"], "message": reply["text"], **approval}

    @_safely
    def transform_tool_result(self, **payload: Any) -> str | None:
        if not (note := self._ask("after", payload, **{**_call(payload), "args": None}).get("text")):
            return None
        # The result must stay JSON, or Hermes takes the write for one that did not land.
        result = payload.get("result")
        try:
            parsed = json.loads(result or "")
        except (TypeError, ValueError):
            parsed = result
        fields = parsed if isinstance(parsed, dict) else {"result": parsed}
        return json.dumps({"mneme": note, **fields} | {"mneme": note}, ensure_ascii=False)

    @_safely
    def pre_verify(self, **payload: Any) -> dict[str, str] | None:
        message = self._ask("verify", payload, **self._turn_end(payload)).get("text")
        return {"action": "continue", "message": message} if message else None

    @_safely
    def transform_llm_output(self, **payload: Any) -> str | None:
        conversation, is_subagent = self._identify(payload)
        parts = [self._ask("finish", payload, **self._turn_end(payload)).get("text")]
        if not is_subagent:  # A sub-agent's answer goes to its parent, not to the user.
            conversation.finished = True
            parts += [f"mneme: {notice}" for notice in conversation.unshown()]
        return "\n\n".join(filter(None, [payload.get("response_text"), *parts])) if any(parts) else None

    def _turn_end(self, payload: dict[str, Any]) -> dict[str, str]:
        return {"tool": "end of turn", "call": self._identify(payload)[0].turn_id}

    @_safely
    def on_session_end(self, **payload: Any) -> None:
        """Fired after every turn. One that was interrupted has had no last look."""
        conversation, is_subagent = self._identify(payload)
        if not is_subagent and not conversation.finished and self.client.is_running:
            self._ask("finish", payload, **self._turn_end(payload))
            conversation.finished = True

    @_safely
    def subagent_start(self, **payload: Any) -> None:
        parent, _ = self.sessions.find(str(payload.get("parent_session_id") or ""))
        self.sessions.adopt(str(payload.get("child_session_id")), parent)

    @_safely
    def on_session_finalize(self, **payload: Any) -> None:
        conversation, is_subagent = self._identify(payload)
        if not is_subagent:
            if self.client.is_running:
                self._ask("release", payload)
            self.sessions.release(conversation)

    def on_session_reset(self, **payload: Any) -> None:
        self.on_session_finalize(session_id=payload.get("old_session_id") or payload.get("session_id"))

    @_safely
    def offers_tools(self) -> bool:
        return host.governed_root(host.place("")["cwd"]) is not None

    def tool(self, name: str) -> Callable[..., str]:
        def handle(args: Any = None, **payload: Any) -> str:
            return json.dumps(self._use(name, args, payload) or {"error": f"mneme did not answer. {_REMEDY}"})

        return handle

    @_safely
    def _use(self, name: str, args: Any, payload: dict[str, Any]) -> Any:
        return self._ask("tool", payload, tool=name, args=args or {}).get("result")

    @_safely
    def command(self, _arguments: str = "") -> str:
        latest = self.sessions.latest
        text = self._ask("command", {"session_id": latest.id}).get("text") or f"mneme did not answer. {_REMEDY}"
        return "\n".join([text, *latest.notices])
