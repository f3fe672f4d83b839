"""Hermes's hooks, as requests to the worker. No exception gets out, since later Hermes versions block on one."""

import functools
import json
import logging
import os
from collections.abc import Callable
from typing import Any

from . import host, limits, messages, payloads
from .client import Client, Reply
from .process import DOCTOR, Unavailable
from .sessions import Conversation, Sessions

Payload = dict[str, Any]

_LOG = logging.getLogger(__name__)
_CHECK = "`mneme check` shows where things stand."
_LOOKS = ("turn", "after", "finish")  # What these find is worth telling late. A call that has run needs no refusal.


def _safely(hook: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(hook)
    def guarded(self: "Hooks", *args: Any, **payload: Any) -> Any:
        try:
            return hook(self, *args, **payload)
        except Exception as error:
            _LOG.warning("mneme's %s failed", hook.__name__, exc_info=True)
            cause = f"the plugin met an error ({type(error).__name__})"
            self.sessions.latest.say_once(f"mneme: a call went unchecked: {cause}. {DOCTOR} {_CHECK}")
            return None

    return guarded


class Hooks:
    def __init__(self, is_in_hermes: bool = False) -> None:
        self.client, self.sessions = Client(), Sessions()
        self._is_in_hermes = is_in_hermes
        self._held_context: dict[str, str] = {}

    def _identify(self, payload: Payload) -> tuple[Conversation, bool]:
        return self.sessions.find(*(str(payload.get(key) or "") for key in ("session_id", "task_id", "turn_id")))

    def _ask(self, event: str, payload: Payload, **fields: Any) -> Reply:
        """The worker's reply, or {} after telling the user why there is none."""
        conversation, is_subagent = self._identify(payload)
        place = host.place(str(payload.get("task_id") or conversation.task_id))
        # After 0.19.0, `execute_code` keeps its folder from one call to the next.
        may_have_moved = conversation.has_run_code and host.is_later_version()
        place["code_cwd_is_known"] = not (may_have_moved or conversation.has_changed_folder_in_code)
        request = {
            "event": event,
            "conversation": conversation.id,
            "agent": str(payload.get("session_id") or ""),
            "is_subagent": is_subagent,
            "place": place,
            **fields,
        }
        args = payload.get("args")
        target = os.path.join(place["cwd"], str(args.get("path") or "") if isinstance(args, dict) else "")
        on_late_reply = functools.partial(_keep_late_reply, conversation, event)
        try:
            reply = self.client.ask(request, host.project_root(target) or "", on_late_reply)
        except Unavailable as error:
            if host.governed_root(place["cwd"]) or host.governed_root(target):
                _LOG.warning("mneme: %s", error.cause)
                conversation.report_outage(
                    f"mneme: some tool calls went unchecked: {error.cause}. {error.remedy} {_CHECK}"
                )
            return {}
        if event == "before":
            conversation.outages.clear()
            self._note_failed_lookups(conversation, place["cwd"])
        _keep_notices(conversation, reply)
        return reply

    def _note_failed_lookups(self, conversation: Conversation, cwd: str) -> None:
        failed = host.failed_lookups(tools_are_loaded=self._is_in_hermes)
        if failed and host.governed_root(cwd):
            conversation.say_once(
                f"mneme: this Hermes does not tell the plugin {'; '.join(failed)}. Some writes may be caught only "
                "afterwards. Upgrade mneme and run `mneme install hermes` again, and leave plugins.isolation off."
            )

    @_safely
    def pre_llm_call(self, **payload: Any) -> dict[str, str] | None:
        conversation, is_subagent = self._identify(payload)
        if not is_subagent:
            conversation.finished = False
        message = payload.get("user_message")
        prompt = messages.text_of(message)[: limits.PROMPT_CHARS]
        history = messages.injected(payload.get("conversation_history") or [])
        context = self._ask("turn", payload, prompt=prompt, history=history).get("text")
        session = str(payload.get("session_id"))
        self._held_context.pop(session, None)
        if context and isinstance(message, list):  # Hermes drops the context of a multimodal turn.
            self._held_context = dict([*self._held_context.items(), (session, context)][-limits.SESSIONS :])
        return {"context": context} if context else None

    @_safely
    def llm_request(self, **payload: Any) -> dict[str, Any] | None:
        self._note_compaction(payload)
        context = self._held_context.get(str(payload.get("session_id")))
        request = messages.with_context(payload["request"], context) if context else None
        return {"request": request} if request else None

    def _note_compaction(self, payload: Payload) -> None:
        """Hermes has no hook for a compaction, but the next request holds a new summary."""
        summary = messages.summary_in(payload["request"])
        if not summary:
            return
        conversation, _ = self._identify(payload)
        if hash(summary) not in conversation.summaries:
            conversation.summaries.add(hash(summary))
            self._ask("compacted", payload)

    @_safely
    def pre_tool_call(self, **payload: Any) -> dict[str, str] | None:
        call = payloads.call_in(payload)
        reply = self._ask(
            "before", payload, **call, can_ask=host.asks_a_person(), has_background_work=host.has_background_processes()
        )
        action, message = reply.get("action"), reply.get("text")
        if action == "block" and message:
            return {"action": action, "message": message}
        if call["tool"] == "execute_code":
            conversation, _ = self._identify(payload)
            conversation.has_run_code = True
            conversation.has_changed_folder_in_code |= "chdir" in str(call["args"])
        if action == "approve" and message:
            return {"action": action, "message": message, "rule_key": f"mneme:{reply.get('key')}"}
        return None

    @_safely
    def post_tool_call(self, **payload: Any) -> None:
        """A call that ran is seen by `transform_tool_result`. This hears of one that a person or a plugin refused."""
        if payload.get("status") == "blocked":
            self._ask("refused", payload, **payloads.call_in(payload) | {"args": None})

    @_safely
    def transform_tool_result(self, **payload: Any) -> str | None:
        call = payloads.call_in(payload) | {"args": None}
        reply = self._ask("after", payload, **call, succeeded=payloads.has_succeeded(payload))
        conversation, _ = self._identify(payload)
        late = conversation.take_for_model() if payload.get("session_id") else []
        warning = "\n\n".join(filter(None, [*late, reply.get("text")]))
        notes = {name: text for name, text in (("mneme", warning), ("mneme_rules", reply.get("guidance"))) if text}
        return payloads.with_notes(payload.get("result"), notes) if notes else None

    @_safely
    def pre_verify(self, **payload: Any) -> dict[str, str] | None:
        message = self._ask("verify", payload, has_background_work=host.has_background_processes()).get("text")
        return {"action": "continue", "message": message} if message else None

    @_safely
    def transform_llm_output(self, **payload: Any) -> str | None:
        conversation, is_subagent = self._identify(payload)
        if is_subagent:  # Its answer goes to its parent, not to the user.
            added = self._ask("finish", payload).get("text")
        else:
            added = self._closing_words(conversation, payload)
            if added and host.show_after_streamed_answer(added):
                return None
        return "\n\n".join(filter(None, [payload.get("response_text"), added])) if added else None

    def _closing_words(self, conversation: Conversation, payload: Payload) -> str:
        report = self._ask("finish", payload, has_background_work=host.has_background_processes()).get("text")
        conversation.finished = True
        return "\n\n".join(filter(None, [report, *conversation.take_for_user()]))

    @_safely
    def on_session_end(self, **payload: Any) -> None:
        """Fired after every turn. One that was interrupted has had no last look, and has no answer to add to."""
        conversation, is_subagent = self._identify(payload)
        if is_subagent or conversation.finished:
            return
        words = self._closing_words(conversation, payload)
        if words and not host.show_now(words):
            conversation.tell_user(words)

    @_safely
    def subagent_start(self, **payload: Any) -> None:
        parent, _ = self.sessions.find(str(payload.get("parent_session_id") or ""))
        self.sessions.adopt(str(payload.get("child_session_id")), parent)

    @_safely
    def on_session_finalize(self, **payload: Any) -> None:
        conversation, is_subagent = self._identify(payload)
        if is_subagent:
            return
        if conversation.task_id:  # Otherwise the worker has never heard of it.
            self._ask("release", payload)
        self.sessions.release(conversation)

    def on_session_reset(self, **payload: Any) -> None:
        self.on_session_finalize(session_id=payload.get("old_session_id") or payload.get("session_id"))

    @_safely
    def offers_tools(self) -> bool:
        return host.governed_root(host.place("")["cwd"]) is not None

    def tool(self, name: str) -> Callable[..., str]:
        def handle(args: Any = None, **payload: Any) -> str:
            return json.dumps(self._use(name, args, payload) or {"error": f"mneme did not answer. {DOCTOR}"})

        return handle

    @_safely
    def _use(self, name: str, args: Any, payload: Payload) -> Any:
        return self._ask("tool", payload, tool=name, args=args or {}).get("result")

    @_safely
    def command(self, _arguments: str = "") -> str:
        latest = self.sessions.latest
        text = self._ask("command", {"session_id": latest.id}).get("text") or f"mneme did not answer. {DOCTOR}"
        return "\n".join([text, *latest.take_for_user()])


def _keep_notices(conversation: Conversation, reply: Reply) -> None:
    for notice in reply.get("notices", ()):
        conversation.tell_user(f"mneme: {notice}")


def _keep_late_reply(conversation: Conversation, event: str, reply: Reply) -> None:
    """A look that missed its deadline reports with a later call, or a later answer."""
    _keep_notices(conversation, reply)
    text = reply.get("text") if event in _LOOKS else None
    if text and event == "finish":
        conversation.tell_user(text)
    elif text:
        conversation.for_model.append(text)
