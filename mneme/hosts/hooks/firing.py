"""One run of a hook."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from mneme.gate.events import Origin
from mneme.gate.storage.journal import digest
from mneme.render.messages import HOLD_HEADING
from mneme.workspace.platforms import HOME_VARIABLE, native

Json = dict[str, Any]
_Shape = TypeVar("_Shape")


@dataclass(frozen=True)
class Firing:
    entry: str  # The host whose entry ran. Another may have borrowed it.
    event: str  # In the host's own spelling.
    payload: Json
    environment: Mapping[str, str]  # The hook's, which is not the server's.
    folder: str  # Where the hook was started.

    def read_as(self, shape: type[_Shape]) -> _Shape:
        given = {name: value for name, value in self.payload.items() if value is not None}
        return msgspec.convert(given, shape)

    @property
    def home(self) -> str:
        return home_in(self.environment)

    def origin(self, conversation: str, cwd: str, agent: str | None = None) -> Origin:
        folder = native.realpath(native.join(self.folder, cwd))
        return Origin(conversation, folder, agent or "main", self.environment.get("MNEME_HOOK_MODE", ""))


def home_in(environment: Mapping[str, str]) -> str:
    return native.spelt(environment.get(HOME_VARIABLE) or native.expanduser("~"))


def call_id_of(*parts: object) -> str:
    """An id for a host that gives its calls none."""
    return digest(json.dumps(parts, sort_keys=True))


def is_held_turn(prompt: str) -> bool:
    """Whether a prompt is the gate's own reason for holding the turn, which some hosts submit as if it were new."""
    return HOLD_HEADING in prompt  # Not just any line of the gate's: a user may well paste its report into a prompt.
