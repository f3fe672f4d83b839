"""Guarding the gate's own installation, which lies outside what git shows."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mneme.check.moves import text_in
from mneme.model import PolicyChange
from mneme.predict.prediction import Prediction
from mneme.workspace import files
from mneme.workspace.root import is_within

_SWITCHING_OFF = (
    ("mneme", "uninstall"),
    *(("hermes", "plugins", verb, "mneme") for verb in ("disable", "remove", "rm", "uninstall")),
)


class Installation(NamedTuple):
    plugin_folder: str = ""
    host_config: str = ""
    is_enabled_by: Callable[[str], bool] = bool  # Given the text of the host's configuration.

    def _change(self, what: str) -> PolicyChange:
        return PolicyChange("plugin", self.plugin_folder, f"{what}, which may switch the gate off")

    def threatened_by(self, prediction: Prediction) -> Iterator[PolicyChange]:
        for change in prediction.changes if self.plugin_folder else ():
            paths = [path for path in (change.path, change.moved_from) if path and "/__pycache__/" not in path]
            if any(is_within(self.plugin_folder, path) or is_within(path, self.plugin_folder) for path in paths):
                yield self._change("the gate's plugin is changed")
            elif self.host_config in paths and self.is_enabled_by(text_in(change.before)) > self.is_enabled_by(
                text_in(change.after)
            ):
                yield self._change("the gate's entry in the host's configuration is changed")
        for command in prediction.commands:
            if any(command.words[: len(words)] == words for words in _SWITCHING_OFF):
                yield self._change("the gate is uninstalled or disabled")

    def state(self) -> tuple[object, bool]:
        names = files.walk(self.plugin_folder) if self.plugin_folder else ()
        contents = [(name, hash(files.read(os.path.join(self.plugin_folder, name)))) for name in names]
        return contents, self.is_enabled_by(files.read_text(self.host_config))

    def changed_since(self, state: tuple[object, bool]) -> list[PolicyChange]:
        return [self._change("the gate's plugin or its entry in the host's configuration is changed")] * (
            self.state() != state
        )
