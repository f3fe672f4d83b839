"""Answering the Hermes plugin's requests."""

import inspect
import os
from typing import Any

import msgspec

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate.conversation import Conversation
from mneme.gate.installation import Installation
from mneme.gate.journal import Recorder, digest
from mneme.gate.ledger import Call
from mneme.gate.project import Projects
from mneme.gate.tools import TOOL_NAMES, Tools
from mneme.hosts.hermes import calls as hermes_calls
from mneme.hosts.hermes.calls import Place
from mneme.render import messages
from mneme.render.phrases import counted, one_line

Reply = dict[str, Any]


class Request(msgspec.Struct):
    event: str
    conversation: str
    place: Place
    agent: str = ""
    is_subagent: bool = False
    call: str = ""
    tool: str = ""
    args: Any = None
    prompt: str = ""
    history: str = ""


class Host:
    def __init__(self, installation: Installation) -> None:
        self.recorder = Recorder()
        self._installation, self._projects = installation, Projects()
        self._mode = os.environ.get("MNEME_HOOK_MODE", "")
        self._conversations: dict[str, Conversation] = {}

    def answer(self, request: Request) -> Reply:
        conversation = self._conversations.pop(request.conversation, None)
        if request.event == "release":
            return {}
        conversation = conversation or Conversation(self._projects, self.recorder, self._installation, self._mode)
        self._conversations[request.conversation] = conversation
        if len(self._conversations) > limits.CONVERSATIONS:
            del self._conversations[next(iter(self._conversations))]
        call = Call(
            f"{request.conversation}:{request.call}", request.tool, request.agent, os.path.realpath(request.place.cwd)
        )
        try:
            reply = self._dispatch(request, conversation, call)
        except MnemeError as error:
            reply = {}
            conversation.notices.append(f"calls went unchecked: {error}")
        notices, conversation.notices = dict.fromkeys(conversation.notices), []
        return {**reply, "notices": [one_line(notice.replace("\n", " "), 800) for notice in notices]}

    def _dispatch(self, request: Request, conversation: Conversation, call: Call) -> Reply:
        is_local = request.place.backend == "local"
        match request.event:
            case "turn":
                if is_local and not request.is_subagent:
                    conversation.begin_turn(call.cwd)
                return {"text": conversation.guidance_for(request.prompt, call.cwd, request.history)}
            case "before" if is_local:
                prediction = hermes_calls.predict_call(request.tool, request.args, request.place)
                directive = conversation.before_call(call, prediction)
                conversation.has_background_work |= hermes_calls.leaves_work_running(request.tool, request.args)
                if directive:
                    # Hermes remembers "always allow" by this key, so it names this loss and no other.
                    return {"action": directive.action, "text": directive.message, "key": digest(directive.message)}
            case "before" if hermes_calls.may_write(request.tool):
                reason = f"the {request.place.backend} terminal backend keeps its files where the gate cannot see them"
                conversation.pass_unchecked(
                    call, reason, "Use the local backend, or run `mneme check` there and in CI."
                )
            case "after" if is_local:
                return {"text": conversation.after_call(call, hermes_calls.may_write(request.tool))}
            case "verify" if is_local:
                return {"text": conversation.holding_message(call)}
            case "finish" if is_local:
                return {"text": conversation.closing_message(call)}
            case "tool" | "command":
                return self._consult(request, conversation, call)
        return {}

    def _consult(self, request: Request, conversation: Conversation, call: Call) -> Reply:
        project = self._projects.owning(call.cwd)
        if project is None:
            problem = "There is no project here. Run `mneme init` at its top."
            return {"result": {"error": problem}, "text": problem}
        watch = conversation.watches.get(project.root)
        tools = Tools(
            project, call.cwd, conversation.mode(watch.policy if watch else project.corpus), conversation.findings
        )
        if request.event == "tool":
            return {"result": _use(tools, request.tool.removeprefix("mneme_"), request.args)}
        status = tools.status()
        lines = [
            f"mneme, in {status['mode']} mode, at {status['root']}",
            f"{counted(status['in_force'], 'decision')} in force, {status['enforced']} of them enforced",
            *(f"Awaiting a person: {name}" for name in status["proposed"]),
            *status["problems"],
            messages.for_the_user(conversation.findings, conversation.weakenings) or "No open findings.",
        ]
        return {"text": "\n".join(lines)}


def _use(tools: Tools, name: str, args: Any) -> Any:
    if name not in TOOL_NAMES or not isinstance(args, dict):
        return {"error": "There is no such tool, or its arguments are not an object."}
    method = getattr(tools, name)
    signature = inspect.signature(method)
    try:
        given = signature.bind(**args).arguments
        typed = {k: msgspec.convert(v, signature.parameters[k].annotation, strict=False) for k, v in given.items()}
    except (TypeError, msgspec.ValidationError, UnicodeError) as error:
        return {"error": f"The arguments are not valid ({error}). It takes: {', '.join(signature.parameters)}."}
    try:
        return method(**typed)
    except (MnemeError, OSError, ValueError) as error:
        return {"error": str(error)}
