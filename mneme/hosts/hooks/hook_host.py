"""The base of the hosts that run a command for each event."""

import json
import re
from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial

from mneme import hosts
from mneme.gate.events import Event, Outcome
from mneme.gate.switches import SettingsFile, Switches
from mneme.hosts.hooks.diagnosable import Diagnosable
from mneme.hosts.hooks.firing import Firing, Json
from mneme.hosts.hooks.installable import Settings
from mneme.hosts.setup import launcher
from mneme.hosts.setup.parts import JsonHooks, OwnFile
from mneme.workspace.instructions import NO_LOADING
from mneme.workspace.platforms import PROGRAM_SUFFIX, native
from mneme.workspace.root import find_root, git_top

# Events that a person may well have given the gate too. They announce no work.
_OF_NO_CONCERN = re.compile(r"(?i)session(start|end)|subagent(start|stop)|cwdchanged|(pre|post)compact|notification")


class HookHost(Diagnosable):
    """A translator from a host's payloads to the gate's events, and from outcomes to its replies."""

    conversation_field = "session_id"
    borrows: tuple[str, ...] = ()
    loading = NO_LOADING
    off_commands: tuple[tuple[str, ...], ...] = ()

    @abstractmethod
    def events(self, firing: Firing) -> list[Event]:
        """What a payload means. The reply is made from the last event's outcome."""

    @abstractmethod
    def reply(self, firing: Firing, outcome: Outcome) -> Json: ...

    def output(self, firing: Firing, reply: Json) -> str:
        """What the hook prints."""
        return json.dumps(reply)

    def recognize(self, firing: Firing) -> Firing | None:
        """The firing in this host's own terms, or None if this host did not send it."""
        is_known = firing.event in self.hooked_events or _OF_NO_CONCERN.fullmatch(firing.event)
        return firing if is_known and self.conversation_field in firing.payload else None

    def identity(self, firing: Firing) -> str:
        """What the firings of two installs for one event have in common."""
        fields = {name: value for name, value in firing.payload.items() if name != "timestamp"}
        return json.dumps([self.name, firing.event, fields], sort_keys=True)

    def switches(self, firing: Firing) -> Switches:
        start = firing.environment.get("CLAUDE_PROJECT_DIR") or firing.folder  # Three hosts set it.
        script = OwnFile(launcher.script_path(firing.home), text="", marker="mneme")
        guarded = [SettingsFile(script.path, script.provides)]
        programs = (script.path,) if PROGRAM_SUFFIX else ()  # There it has no text to go by.
        for root in dict.fromkeys([None, start, find_root(start), git_top(start), find_root(firing.folder)]):
            guarded += self.switches_in(root, firing.environment)
        return Switches(programs, _joined(guarded), self.off_commands, is_ungated=self.launch.is_ungated)

    def switches_in(self, root: str | None, environment: Mapping[str, str]) -> list[SettingsFile]:
        layout = self.layout(root, environment)
        entries = [SettingsFile(part.path, partial(self._loaded, part)) for part in layout.hook_files]
        for lender in map(hosts.load, self.borrows):
            if isinstance(lender, HookHost):
                entries += [
                    SettingsFile(part.path, part.provides) for part in lender.layout(root, environment).hook_files
                ]
        readers = self.settings_files(root, environment)
        return entries + [SettingsFile(path, partial(_left_on, read)) for path, read in readers.items()]

    def _loaded(self, part: JsonHooks | OwnFile, text: str) -> frozenset[str]:
        return frozenset() if self.obstacle_in(text) else part.provides(text)


def _left_on(read: Callable[[str], Settings], text: str) -> frozenset[str]:
    settings = read(text)
    switches = {**settings.off_switches, **settings.choices}
    unused = {f"no {switch}" for switch, is_used in switches.items() if not is_used}
    return frozenset(unused | {"the plugin"} if settings.has_plugin else unused)


def _joined(switches: list[SettingsFile]) -> tuple[SettingsFile, ...]:
    """One entry for each file, with its links resolved."""
    by_path: dict[str, list[SettingsFile]] = {}
    for switch in switches:
        by_path.setdefault(native.realpath(switch.path), []).append(switch)
    return tuple(SettingsFile(path, partial(_provided, shared)) for path, shared in by_path.items())


def _provided(switches: list[SettingsFile], text: str) -> frozenset[str]:
    return frozenset(item for switch in switches for item in switch.provides(text))
