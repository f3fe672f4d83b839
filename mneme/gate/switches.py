"""Guarding what switches the gate on in a host. Much of that lies outside what git shows."""

import os
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mneme.check.guarding import guarded
from mneme.model import Command, Content, PartialText, PolicyChange
from mneme.predict.prediction import Prediction
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within

_UNINSTALL = ("mneme", "uninstall")


class SettingsFile(NamedTuple):
    """A file of the host's that other settings share."""

    path: str  # Absolute, with links resolved. It need not exist.
    # What a text of that file does for the gate, such as each hook that it has. Losing any of it needs a person.
    provides: Callable[[str], frozenset[str]]


class Switches(NamedTuple):
    plugins: tuple[str, ...] = ()  # The gate's own files or folders, to which any change needs a person.
    settings: tuple[SettingsFile, ...] = ()
    commands: tuple[tuple[str, ...], ...] = ()  # The first words of the host's commands that switch the gate off.
    is_ungated: Callable[[Command], bool] = lambda _: False  # Whether a command starts the host without the gate.

    def threatened_by(self, prediction: Prediction) -> Iterator[PolicyChange]:
        for change in prediction.changes:
            paths = [path for path in (change.path, change.moved_from) if path and "/__pycache__/" not in path]
            for plugin in self.plugins:
                if any(is_within(plugin, path) or is_within(path, plugin) for path in paths):
                    yield _plugin_changed(plugin)
            for file in self.settings:
                after = change.after if file.path == change.path else None
                if file.path in paths and _would_lose(file, after):
                    yield _settings_changed(file.path)
        for command in prediction.commands:
            if any(command.words[: len(words)] == words for words in (_UNINSTALL, *self.commands)):
                yield PolicyChange("plugin", "", "the gate is uninstalled or disabled")
            elif self.is_ungated(command):
                yield PolicyChange("plugin", "", "an agent is started without the gate")
        yield from guarded.threatened_by(prediction)

    def positions(self) -> dict[str, list[str]]:
        """What each switch provides now, by its path."""
        positions = {plugin: _checksums(plugin) for plugin in self.plugins}
        return positions | {file.path: sorted(file.provides(files.read_text(file.path))) for file in self.settings}

    def changed_since(self, earlier: dict[str, list[str]]) -> Iterator[PolicyChange]:
        for path, now in self.positions().items():
            if path in self.plugins and earlier.get(path) and earlier[path] != now:
                yield _plugin_changed(path)
            elif not set(earlier.get(path, ())) <= set(now):
                yield _settings_changed(path)


def _would_lose(file: SettingsFile, after: Content | None) -> bool:
    if isinstance(after, PartialText):
        return False  # It is left to the look afterwards.
    now = file.provides(files.read_text(file.path))
    return not now <= file.provides(after if isinstance(after, str) else "")


def _checksums(plugin: str) -> list[str]:
    paths = [plugin] if os.path.isfile(plugin) else [native.join(plugin, name) for name in files.walk(plugin)]
    return [f"{path}:{zlib.crc32(files.encode(files.read_text(path)))}" for path in paths]


def _plugin_changed(path: str) -> PolicyChange:
    return PolicyChange("plugin", path, "the gate's plugin is changed, which may switch the gate off")


def _settings_changed(path: str) -> PolicyChange:
    return PolicyChange("plugin", path, f"the gate's entry in {path} is changed, which may switch the gate off")
