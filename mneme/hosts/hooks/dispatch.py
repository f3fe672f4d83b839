"""From a hook's payload to its reply."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import msgspec

from mneme import hosts
from mneme.errors import MnemeError
from mneme.gate.events import Action, CallStarting, Outcome
from mneme.gate.keeper import Gatekeeper
from mneme.hosts.hooks import replies
from mneme.hosts.hooks.firing import Firing, Json
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.memory import strangers
from mneme.hosts.hooks.memory.duplicates import is_duplicate


class _NotUnderstood(Exception):
    """The payload is no known host's. The text says how it differs."""


def answer(
    keeper: Gatekeeper, arguments: Sequence[str], environment: Mapping[str, str], folder: str, payload: bytes
) -> str:
    """The reply to `mneme-gate-hook HOST [INSTALL [EVENT]]`. A failure is reported, and denies nothing."""
    name, install, event = [*arguments, "", ""][:3]
    host = hosts.load(name) if name in hosts.HOSTS else None
    if not isinstance(host, HookHost):
        return json.dumps(replies.for_the_user(_unchecked(f"this mneme has no hooks for {name!r}", "Upgrade mneme.")))
    fields = _parse(payload)
    firing = Firing(name, event or str(fields.get("hook_event_name", "")), fields, environment, folder)
    try:
        host, firing = _sender_of(firing, host)
        if is_duplicate(host.identity(firing), f"{name} {install}"):
            return "{}"
        outcome = _handle(keeper, host, firing)
    except (_NotUnderstood, msgspec.ValidationError) as error:
        return host.output(firing, _for_a_stranger(firing, str(error)))
    except MnemeError as error:
        outcome = _unchecked(error.message, error.remedy)
    except Exception as error:
        outcome = _unchecked(f"the gate met an error ({type(error).__name__})", "Run `mneme doctor`.")
    return host.output(firing, host.reply(firing, outcome))


def _parse(payload: bytes) -> Json:
    try:
        # Unlike msgspec, json takes the lone surrogates that a model may send.
        fields = json.loads(payload.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _sender_of(firing: Firing, owner: HookHost) -> tuple[HookHost, Firing]:
    """The host that sent the firing, which may have borrowed the owner's entry, and the firing in its terms."""
    if not firing.payload:
        raise _NotUnderstood("its payload is not a JSON object")
    for host in (*_borrowers_of(owner.name), owner):
        if recognized := host.recognize(firing):
            return host, recognized
    raise _NotUnderstood(f"its payload is not like {owner.title}'s")


@cache
def _borrowers_of(name: str) -> tuple[HookHost, ...]:
    loaded = map(hosts.load, hosts.HOSTS)
    return tuple(host for host in loaded if isinstance(host, HookHost) and name in host.borrows)


def _handle(keeper: Gatekeeper, host: HookHost, firing: Firing) -> Outcome:
    """The outcome of the payload's last event, or of the first that is not let through, with the notices of all."""
    outcome, notices = Outcome(), list[str]()
    switches = host.switches(firing)
    for event in host.events(firing):
        if isinstance(event, CallStarting):
            if not event.tool:
                raise _NotUnderstood("its payload names no tool")
            event = replace(event, loading=host.loading)
        outcome = keeper.handle(event, switches)
        notices += outcome.notices
        if outcome.action is not Action.ALLOW:
            break
    return replace(outcome, notices=tuple(notices))


def _for_a_stranger(firing: Firing, cause: str) -> Json:
    if not strangers.is_news(firing, cause):
        return {}
    notice = f"this program runs the gate's hooks and is not understood, so its work goes unchecked: {cause}."
    return replies.for_the_user(Outcome(notices=(f"{notice} {strangers.REMEDY}",)))


def _unchecked(cause: str, remedy: str) -> Outcome:
    return Outcome(notices=(f"a step went unchecked: {cause}. {remedy}",))
