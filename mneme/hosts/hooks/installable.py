"""Installing, removing and diagnosing the gate in a host that runs hooks."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.hosts.hooks import probe
from mneme.hosts.hooks.firing import Json
from mneme.hosts.host import Result
from mneme.hosts.runtime import address, client
from mneme.hosts.setup import launcher, parts
from mneme.hosts.setup.parts import JsonHooks, OwnFile, Part
from mneme.hosts.setup.skill import skill_in
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program
from mneme.workspace.root import is_within

INSTALL_MCP = "For the agent's own tools, install mneme with its `mcp` extra, and run this command again."


class Layout(NamedTuple):
    """A host's files in one scope."""

    hooks: JsonHooks | OwnFile
    skills: str
    mcp: Part | None
    settings: tuple[str, ...] = ()  # Those in which the host's hooks can be switched off.
    moved_hooks: tuple[JsonHooks, ...] = ()  # Where else the host reads the entries, should a person move them.

    @property
    def hook_files(self) -> tuple[JsonHooks | OwnFile, ...]:
        return (self.hooks, *self.moved_hooks)


class Settings(NamedTuple):
    """What one of a host's settings files says about the gate."""

    off_switches: Mapping[str, bool] = {}  # Each way to switch the hooks off, and whether the file uses it.
    choices: Mapping[str, bool] = {}  # The same for what a person may well choose, but the agent may not.
    has_plugin: bool = False  # Whether it enables the gate as a plugin from a marketplace.


def install_name(root: str | None) -> str:
    """What tells the hooks of two installs apart."""
    return "project" if root else "user"


class Installable(ABC):
    """A `Host`, given where its files are and what its entries look like."""

    name: str
    title: str
    hooked_events: tuple[str, ...] = ()
    loads_from_subfolders = True  # Whether the project's hooks run when the host is started below its top.
    needs_folder_trust = False  # Whether it skips a project's hooks, unasked, in a folder that is not trusted.
    reads_a_bom = True  # In its file of hooks.
    advice = ""  # What the user has yet to do after `install`.

    @abstractmethod
    def user_folder(self, environment: Mapping[str, str]) -> str: ...

    @abstractmethod
    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout: ...

    @abstractmethod
    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        """The event and the payload with which this host would announce a write, for `doctor`."""

    def read_settings(self, text: str) -> Settings:
        return Settings()

    def obstacle_in(self, text: str) -> Result | None:
        """What a file of hooks holds that keeps the host from loading any of them."""
        if not self.reads_a_bom and text.startswith("\ufeff"):
            return Result("a byte order mark", "Save it as UTF-8 without one.")
        return None

    def _obstacles(self, path: str) -> Iterator[Result]:
        if obstacle := self.obstacle_in(files.read_text(path)):
            yield Result(f"{path} has {obstacle.text}, so {self.title} does not load it", obstacle.remedy)

    def command(self, install: str, event: str) -> str:
        return launcher.hook_command(self.name, install, says_if_absent=event == "SessionStart")

    def hook(self, install: str, event: str) -> Json:
        return {"type": "command", "command": self.command(install, event), "timeout": limits.HOOK_ENTRY_SECONDS}

    def groups(self, install: str) -> dict[str, Json]:
        """The entry for each event. It must never change, since Codex ties trust to its text."""
        return {event: {"hooks": [self.hook(install, event)]} for event in self.hooked_events}

    def environment(self) -> Mapping[str, str]:
        return os.environ

    def deadline(self) -> float:
        return client.deadline()

    def is_present(self) -> bool:
        return bool(find_program(self.name)) or os.path.isdir(self.user_folder(os.environ))

    def is_installed(self, root: str | None) -> bool:
        layout = self.layout(self.scope(root), os.environ)
        return any(map(_has_entries, layout.hook_files)) or self._has_plugin(layout)

    def installed_scopes(self, root: str | None) -> list[str | None]:
        return [scope for scope in dict.fromkeys([self.scope(root), None]) if self.is_installed(scope)]

    def _has_plugin(self, layout: Layout) -> bool:
        return any(self.read_settings(files.read_text(path)).has_plugin for path in layout.settings)

    def scope(self, root: str | None) -> str | None:
        """Where the host looks for a project's hooks. A home that is kept in git has only the user's."""
        own, users = (native.realpath(self.layout(scope, os.environ).hooks.path) for scope in (root, None))
        return None if own == users else root

    def install(self, root: str | None) -> list[str]:
        root = self.scope(root)
        layout = self.layout(root, os.environ)
        has_mcp = find_spec("mcp") is not None
        wanted: list[Part] = [layout.hooks, skill_in(layout.skills)]
        if layout.mcp and has_mcp:
            wanted.append(layout.mcp)
        if root:
            parts.require_in_project(root, wanted)
        parts.require_writable(launcher.script_path())
        changed = parts.apply(wanted, present=True, top=self._top(root), private=root is None)
        launcher.acquire(layout.hooks.path)
        lines = [f"Wrote {path}." for path in changed] or [f"{layout.hooks.path} is up to date."]
        lines += parts.left_as_edited(wanted, parts.TO_RENEW)
        lines += [f"The gate is off: {fault.text}. {fault.remedy}" for fault in self._obstacles(layout.hooks.path)]
        if not has_mcp:
            lines.append(INSTALL_MCP)
        if root and not self.loads_from_subfolders:
            lines.append(f"Start {self.title} in {root}: in a subfolder it skips these hooks. (--user covers both.)")
        if root and self.needs_folder_trust:
            lines.append(f"{self.title} skips these hooks until you trust the folder. Start it here, and say yes.")
        return [*lines, self.advice] if self.advice else lines

    def uninstall(self, root: str | None) -> list[str]:
        root = self.scope(root)
        layout = self.layout(root, os.environ)
        unwanted = [part for part in (*layout.hook_files, skill_in(layout.skills), layout.mcp) if part]
        if root:  # What lies behind a link may be the user's own install.
            unwanted = [part for part in unwanted if is_within(root, native.realpath(part.path))]
        changed = parts.apply(unwanted, present=False, top=self._top(root))
        launcher.release(layout.hooks.path)
        lines = [f"Removed the gate from {path}." for path in changed]
        lines += parts.left_as_edited(unwanted, parts.TO_REMOVE)
        lines = lines or [f"There was no gate in {layout.hooks.path}."]
        if self._has_plugin(layout):
            lines.append(f"The plugin from a marketplace is still enabled. Remove it with `{self.name} plugin`.")
        return lines

    def _top(self, root: str | None) -> str:
        return root or self.user_folder(os.environ)

    def diagnose(self, root: str | None) -> Iterator[Result]:
        installed = self.installed_scopes(root)
        if not installed:
            yield Result("the gate is not installed", f"Run `mneme install {self.name}`.")
            return
        for scope in dict.fromkeys([self.scope(root), None]):
            yield from self._diagnose_files(scope)
        if None not in installed and not self.loads_from_subfolders:
            yield Result(f"it runs these hooks only when it is started in {root}; --user would cover subfolders")
        if None not in installed and self.needs_folder_trust:
            yield Result("it runs these hooks only once you have trusted the folder; --user needs no trust")
        script = launcher.script_path()
        if files.read_text(script) not in ("", launcher.scripts()[launcher.HOOK]):
            yield Result(f"{script} starts another mneme than this one", f"Run `mneme install {self.name}` again.")
        if address.of_server(native.getcwd()) is None:
            remedy = "Remove mneme's folder there, or set XDG_RUNTIME_DIR to a folder of your own."
            yield Result("the temporary folder has no private place for the server, so each hook is slow", remedy)
        yield probe.prove(self.sample_write, partial(self.command, install_name(installed[0])))

    def _diagnose_files(self, root: str | None) -> Iterator[Result]:
        layout = self.layout(root, os.environ)
        for hooks in filter(_has_entries, layout.hook_files):
            command = f"mneme install {self.name}{'' if root else ' --user'}"
            if hooks in layout.moved_hooks:
                command = f"mneme uninstall {self.name} && {command}"
            yield _currency(hooks, command)
            yield from self._obstacles(hooks.path)
        for path in layout.settings:
            settings = self.read_settings(files.read_text(path))
            if settings.has_plugin:
                yield Result(f"the plugin is enabled in {path}")
            for switch, is_used in settings.off_switches.items():
                if is_used:
                    yield Result(f"{path} has {switch}, so nothing is blocked", "Take that out.")


def _has_entries(hooks: JsonHooks | OwnFile) -> bool:
    text = files.read_text(hooks.path)
    try:
        return launcher.HOOK in text and (isinstance(hooks, OwnFile) or hooks.removed_from(text) != text)
    except MnemeError:
        return True  # It names the gate, and `doctor` says what is wrong with it.


def _currency(hooks: JsonHooks | OwnFile, command: str) -> Result:
    text = files.read_text(hooks.path)
    if isinstance(hooks, OwnFile) and hooks.is_edited(text):
        return Result(f"{hooks.path} has been edited, so it may not run the gate", f"Delete it, and run `{command}`.")
    try:
        is_current = hooks.added_to(text) == text
    except MnemeError as error:
        return Result(f"{hooks.path} cannot be read: {error.message}", error.remedy)
    if is_current:
        return Result(f"the hooks in {hooks.path} are current")
    return Result(f"the hooks in {hooks.path} are stale: they differ from this version's", f"Run `{command}`.")
