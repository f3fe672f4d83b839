"""From a hook's payload to its reply."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from mneme import hosts
from mneme.errors import MnemeError
from mneme.gate.events import Outcome
from mneme.gate.keeper import Gatekeeper
from mneme.hosts.hooks import replies
from mneme.hosts.hooks.duplicates import is_duplicate
from mneme.hosts.hooks.firing import Firing, Json
from mneme.hosts.hooks.hook_host import HookHost


def answer(
    keeper: Gatekeeper, arguments: Sequence[str], environment: Mapping[str, str], folder: str, payload: bytes
) -> str:
    """The reply to `mneme-gate-hook HOST [INSTALL [EVENT]]`. A failure is reported, and denies nothing."""
    name, install, event = [*arguments, "", ""][:3]
    host = hosts.load(name) if name in hosts.HOSTS else None
    if not isinstance(host, HookHost):
        return json.dumps(replies.for_the_user(_unchecked(f"this mneme has no hooks for {name!r}", "Upgrade mneme.")))
    fields = _parse(payload)
    firing = Firing(event or str(fields.get("hook_event_name", "")), fields, environment, folder)
    try:
        if not fields:
            raise MnemeError("its payload is not a JSON object", "Run `mneme doctor`.")
        host, firing = host.translator_for(firing)
        if is_duplicate(host.identity(firing), f"{name} {install}"):
            return "{}"
        outcome = _handle(keeper, host, firing)
    except MnemeError as error:
        outcome = _unchecked(error.message, error.remedy)
    except msgspec.ValidationError as error:
        outcome = _unchecked(f"its payload is not as expected ({error})", f"Upgrade mneme or {host.title}.")
    except Exception as error:
        outcome = _unchecked(f"the gate met an error ({type(error).__name__})", "Run `mneme doctor`.")
    return host.output(host.reply(firing, outcome))


def _parse(payload: bytes) -> Json:
    try:
        # Unlike msgspec, json takes the lone surrogates that a model may send.
        fields = json.loads(payload.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _handle(keeper: Gatekeeper, host: HookHost, firing: Firing) -> Outcome:
    """The outcome of the payload's last event, with the notices of all."""
    outcome, notices = Outcome(), list[str]()
    switches = host.switches(firing)
    for event in host.events(firing):
        outcome = keeper.handle(event, switches)
        notices += outcome.notices
    return replace(outcome, notices=tuple(notices))


def _unchecked(cause: str, remedy: str) -> Outcome:
    return Outcome(notices=(f"a step went unchecked: {cause}. {remedy}",))
