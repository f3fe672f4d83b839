"""Installing and removing the gate in a host that runs hooks."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from typing import NamedTuple

from mneme import hosts, limits
from mneme.errors import MnemeError
from mneme.hosts.hooks.firing import Json, home_in
from mneme.hosts.host import Result
from mneme.hosts.runtime import client
from mneme.hosts.setup import launcher, parts
from mneme.hosts.setup.companion import Companion
from mneme.hosts.setup.launch import Launch, profiles_in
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
    skills: str  # The host's own folder of them.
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
    """What installs a host, given where its files are and what its entries look like."""

    name: str
    title: str
    hooked_events: tuple[str, ...] = ()
    loads_from_subfolders = True  # Whether the project's hooks run when the host is started below its top.
    needs_folder_trust = False  # Whether it skips a project's hooks, unasked, in a folder that is not trusted.
    reads_shared_skills = True  # Those in .agents/skills, so that one copy serves several hosts.
    launch = Launch("")
    reads_a_bom = True  # In its file of hooks.
    advice = ""  # What the user has yet to do after `install`.

    @abstractmethod
    def user_folder(self, environment: Mapping[str, str]) -> str: ...

    @abstractmethod
    def layout(self, root: str | None, environment: Mapping[str, str]) -> Layout: ...

    def read_settings(self, text: str) -> Settings:
        return Settings()

    def settings_files(self, root: str | None, environment: Mapping[str, str]) -> dict[str, Callable[[str], Settings]]:
        """Each file in which the gate can be switched off, and how to read it."""
        readers: dict[str, Callable[[str], Settings]] = {}
        if root is None and self.launch.program:
            readers = dict.fromkeys(profiles_in(home_in(environment)), self._read_profile)
        return readers | dict.fromkeys(self.layout(root, environment).settings, self.read_settings)

    def _read_profile(self, text: str) -> Settings:
        return Settings(off_switches=self.launch.switches_in_profile(text))

    def obstacle_in(self, text: str) -> Result | None:
        """What a file of hooks holds that keeps the host from loading any of them."""
        if not self.reads_a_bom and text.startswith("\ufeff"):
            return Result("a byte order mark", "Save it as UTF-8 without one.")
        return None

    def obstacles(self, path: str) -> Iterator[Result]:
        if obstacle := self.obstacle_in(files.read_text(path)):
            yield Result(f"{path} has {obstacle.text}, so {self.title} does not load it", obstacle.remedy)

    def command(self, install: str, event: str) -> str:
        """The line that the host runs on this system."""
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
        return any(map(has_entries, layout.hook_files)) or self._has_plugin(layout)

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
        wanted: list[Part] = [layout.hooks, self._skill(root)]
        if layout.mcp and has_mcp:
            wanted.append(layout.mcp)
        if root:
            parts.require_in_project(root, wanted)
        parts.require_writable(launcher.script_path())
        changed = parts.apply(wanted, present=True, top=self._top(root), private=root is None)
        launcher.acquire(layout.hooks.path)
        if self.reads_shared_skills:  # A copy in the host's own folder would only repeat the shared one.
            self._remove([skill_in(layout.skills)], root)
        lines = [f"Wrote {path}." for path in changed] or [f"{layout.hooks.path} is up to date."]
        lines += parts.left_as_edited(wanted, parts.TO_RENEW)
        lines += [f"The gate is off: {fault.text}. {fault.remedy}" for fault in self.obstacles(layout.hooks.path)]
        if not has_mcp:
            lines.append(INSTALL_MCP)
        if root and not self.loads_from_subfolders:
            lines += self._cover_subfolders(root)
        if root is None:
            self._companion().forget()
        if root and self.needs_folder_trust:
            lines.append(f"{self.title} skips these hooks until you trust the folder. Start it here, and say yes.")
        return [*lines, self.advice] if self.advice else lines

    def _cover_subfolders(self, root: str) -> list[str]:
        if self.is_installed(None) and not self._companion().exists():
            return []
        hooks = self.layout(None, os.environ).hooks
        try:
            changed = parts.apply([hooks], present=True, top=self._top(None), private=True)
        except MnemeError as error:
            return [f"Start {self.title} in {root}, since a subfolder is not covered: {error}"]
        launcher.acquire(hooks.path)
        self._companion().add(root)
        return [f"Wrote {path} too, since {self.title} skips a project's hooks in a subfolder." for path in changed]

    def uninstall(self, root: str | None) -> list[str]:
        root = self.scope(root)
        layout = self.layout(root, os.environ)
        unwanted = [part for part in (*layout.hook_files, skill_in(layout.skills), layout.mcp) if part]
        if self.reads_shared_skills and not self._is_skill_used_by_another(root):
            unwanted.append(self._skill(root))
        if root is None:
            self._companion().forget()
        changed = self._remove(unwanted, root)
        launcher.release(layout.hooks.path)
        if root and self._companion().release(root):
            users = self.layout(None, os.environ).hooks
            self._companion().forget()
            changed += self._remove([users], None)
            launcher.release(users.path)
        lines = [f"Removed the gate from {path}." for path in changed]
        lines += parts.left_as_edited(unwanted, parts.TO_REMOVE)
        lines = lines or [f"There was no gate in {layout.hooks.path}."]
        if self._has_plugin(layout):
            lines.append(f"The plugin from a marketplace is still enabled. Remove it with `{self.name} plugin`.")
        return lines

    def _remove(self, unwanted: list[Part], root: str | None) -> list[str]:
        if root:  # What lies behind a link may be the user's own install.
            unwanted = [part for part in unwanted if is_within(root, native.realpath(part.path))]
        return parts.apply(unwanted, present=False, top=self._top(root))

    def _skill(self, root: str | None) -> OwnFile:
        shared = f"{root or home_in(os.environ)}/.agents/skills"
        return skill_in(shared if self.reads_shared_skills else self.layout(root, os.environ).skills)

    def _is_skill_used_by_another(self, root: str | None) -> bool:
        others = [host for host in map(hosts.load, hosts.HOSTS) if isinstance(host, Installable) and host is not self]
        return any(host.reads_shared_skills and host.scope(root) == root and host.is_installed(root) for host in others)

    def _companion(self) -> Companion:
        return Companion(self.user_folder(os.environ))

    def _top(self, root: str | None) -> str:
        return root or home_in(os.environ)


def has_entries(hooks: JsonHooks | OwnFile) -> bool:
    text = files.read_text(hooks.path)
    try:
        return launcher.HOOK in text and (isinstance(hooks, OwnFile) or hooks.removed_from(text) != text)
    except MnemeError:
        return True  # It names the gate, and `doctor` says what is wrong with it.
