"""The Hermes plugin's requests as the gate's events, and the gate's outcomes as replies."""

import inspect
import os
from typing import Any

import msgspec

from mneme.api.tools import TOOL_NAMES, Tools
from mneme.errors import MnemeError
from mneme.gate import events
from mneme.gate.events import MAIN_AGENT, Action, Event, Origin, Outcome
from mneme.gate.keeper import Gatekeeper, Standing
from mneme.gate.storage.journal import digest
from mneme.gate.switches import Switches
from mneme.hosts.hermes import backends, calls
from mneme.hosts.hermes.calls import Place
from mneme.hosts.hooks import tool_use
from mneme.model import ToolUse
from mneme.render.phrases import counted
from mneme.render.questions import closing_report
from mneme.workspace.instructions import Loading
from mneme.workspace.platforms import native

Reply = dict[str, Any]

_ACTIONS = {Action.DENY: "block", Action.ASK: "approve"}
_LOADING = Loading((".hermes.md|HERMES.md|AGENTS.md|CLAUDE.md|.cursorrules",))
_NO_PROJECT = "There is no project here. Run `mneme init` at its top."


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
    can_ask: bool = False
    has_background_work: bool | None = None
    succeeded: bool | None = None


def answer(request: Request, keeper: Gatekeeper, switches: Switches) -> Reply:
    origin = _origin(request)
    if request.event in ("tool", "command"):
        return _consult(request, origin, keeper.standing(origin))
    event = _event(request, origin)
    return _reply(keeper.handle(event, switches)) if event else {}


def _origin(request: Request) -> Origin:
    agent = request.agent if request.is_subagent or not request.agent else MAIN_AGENT
    cwd = native.realpath(backends.folder_here(request.place))
    return Origin(f"hermes:{request.conversation}", cwd, agent, os.environ.get("MNEME_HOOK_MODE", ""))


def _event(request: Request, origin: Origin) -> Event | None:
    match request.event:
        case "turn":
            return events.PromptSubmitted(origin, request.prompt, not request.is_subagent, request.history)
        case "before":
            return _starting(request, origin)
        case "after":
            may_write = calls.may_write(request.tool) and backends.sees_files(request.place)
            return events.CallEnded(origin, request.call, request.tool, may_write, request.succeeded)
        case "compacted":
            return events.ContextCleared(origin)
        case "refused":
            return events.CallRefused(origin, request.call)
        case "verify":
            return events.TurnEnding(origin, reports=False, has_background_work=request.has_background_work)
        case "finish":
            return events.TurnEnding(origin, can_hold=False, has_background_work=request.has_background_work)
        case "release":
            return events.ConversationEnded(origin)
    return None


def _starting(request: Request, origin: Origin) -> events.CallStarting:
    use = tool_use.of(request.tool, request.args)
    return events.CallStarting(
        origin,
        request.call,
        request.tool,
        tool_use.added_to(backends.predict_call(request.tool, request.args, request.place), use, origin.cwd),
        can_ask=request.can_ask,
        loading=_LOADING,
        leaves_work_running=calls.leaves_work_running(request.tool, request.args),
        has_background_work=request.has_background_work,
        caveat=_caveat(request, use),
    )


def _caveat(request: Request, use: ToolUse) -> str:
    if not calls.may_write(request.tool):
        return ""
    if not backends.sees_files(request.place):
        return backends.LEFT_UNCHECKED.format(backend=request.place.backend)
    # Hermes has many tools of its own for browsers, messages and the like, and they are named as a plugin's are.
    return (
        "" if calls.is_known(request.tool) else tool_use.caveat_for_unknown(request.tool, use, is_the_hosts_own=False)
    )


def _reply(outcome: Outcome) -> Reply:
    reply: Reply = {"text": outcome.message or outcome.report, "notices": list(outcome.notices)}
    if outcome.guidance:
        reply["guidance"] = outcome.guidance
    if outcome.action in _ACTIONS:
        # Hermes remembers "always allow" by this key, so it names this question and no other.
        reply |= {"action": _ACTIONS[outcome.action], "key": digest(outcome.message)}
    return reply


def _consult(request: Request, origin: Origin, standing: Standing | None) -> Reply:
    if standing is None:
        return {"result": {"error": _NO_PROJECT}, "text": _NO_PROJECT}
    tools = Tools(
        standing.project,
        native.realpath(backends.folder_here(request.place)),
        standing.mode,
        standing.report.violations,
    )
    if request.event == "tool":
        return {"result": _use(tools, request.tool.removeprefix("mneme_"), request.args)}
    status = tools.status()
    lines = [
        f"mneme, in {status['mode']} mode, at {status['root']}",
        f"{counted(status['in_force'], 'decision')} in force, {status['enforced']} of them enforced",
        *(f"Awaiting a person: {name}" for name in status["proposed"]),
        *status["problems"],
        closing_report(standing.report) or "No open findings.",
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
