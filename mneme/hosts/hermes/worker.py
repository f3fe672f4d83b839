"""The long-lived process behind the Hermes plugin: one JSON line in, one JSON line out."""

import json
import math
import os
import sys
import threading
import time
import traceback

import msgspec

from mneme.gate.switches import SettingsFile, Switches
from mneme.hosts.hermes.config import LAUNCH, is_enabled_by
from mneme.hosts.hermes.requests import Reply, Request, answer
from mneme.hosts.runtime.resident import ResidentKeeper
from mneme.hosts.setup.launch import profiles_in
from mneme.version import VERSION
from mneme.workspace.platforms import native
from mneme.workspace.platforms.processes import wait_for_the_parent_to_end

PROTOCOL = 1


def serve(plugin_folder: str, host_config: str) -> None:
    # Replies keep the real standard output to themselves, whatever a library prints.
    replies = os.fdopen(os.dup(1), "w", encoding="ascii", newline="\n")
    os.dup2(2, 1)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    keeper = ResidentKeeper(keeps_late_outcomes=False)  # The plugin keeps them, since any worker may get the next call.
    switches = _switches(plugin_folder, host_config)
    print(json.dumps({"worker": "mneme-gate", "protocol": PROTOCOL, "version": VERSION}), file=replies, flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(_reply(line, keeper, switches)), file=replies, flush=True)
        keeper.work_ahead()
    keeper.close()
    os._exit(0)  # A thread that is still building vectors must not hold the exit up.


def _switches(plugin_folder: str, host_config: str) -> Switches:
    def provides(config: str) -> frozenset[str]:
        return frozenset(["enabled"] if is_enabled_by(config) else [])

    def left_on(profile: str) -> frozenset[str]:
        return frozenset(switch for switch, is_used in LAUNCH.switches_in_profile(profile).items() if not is_used)

    settings = [SettingsFile(native.realpath(path), left_on) for path in profiles_in(native.expanduser("~"))]
    if host_config:
        settings.append(SettingsFile(native.realpath(host_config), provides))
        settings.append(SettingsFile(native.realpath(native.join(os.path.dirname(host_config), ".env")), left_on))
    return Switches(
        plugins=(plugin_folder,) if plugin_folder else (),
        settings=tuple(settings),
        commands=tuple(("hermes", "plugins", verb, "mneme") for verb in ("disable", "remove", "rm", "uninstall")),
        is_ungated=LAUNCH.is_ungated,
    )


def _reply(line: bytes, keeper: ResidentKeeper, switches: Switches) -> Reply:
    message: Reply = {}
    try:
        message = dict(json.loads(line))  # Unlike msgspec, json takes the lone surrogates that a model may send.
        with keeper.awaited_until(message.get("ends", math.inf), is_behind=bool(message.get("is_behind"))):
            return {"id": message.get("id"), **answer(msgspec.convert(message, Request), keeper, switches)}
    except Exception as error:
        traceback.print_exc()
        return {"id": message.get("id"), "failure": f"the worker met an error ({type(error).__name__})"}


def _end_with_the_parent() -> None:
    """The end of input is not enough: the worker may be busy, or a child of Hermes may hold the pipe open."""
    wait_for_the_parent_to_end()
    time.sleep(0.1)  # Lets the journal catch up.
    os._exit(0)
