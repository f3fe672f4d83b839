"""What `doctor` checks in a host that runs hooks."""

import os
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

from mneme.errors import MnemeError
from mneme.hosts.hooks import probe
from mneme.hosts.hooks.firing import Json
from mneme.hosts.hooks.installable import Installable, has_entries, install_name
from mneme.hosts.host import Result
from mneme.hosts.runtime import address
from mneme.hosts.setup import launcher
from mneme.hosts.setup.parts import JsonHooks, OwnFile
from mneme.workspace import files
from mneme.workspace.platforms import native


class Diagnosable(Installable):
    @abstractmethod
    def sample_write(self, path: str, content: str) -> tuple[str, Json]:
        """The event and the payload with which this host would announce a write, for `doctor`."""

    def diagnose(self, root: str | None) -> Iterator[Result]:
        installed = self.installed_scopes(root)
        if not installed:
            yield Result("the gate is not installed", f"Run `mneme install {self.name}`.")
            return
        for scope in dict.fromkeys([self.scope(root), None]):
            yield from self._diagnose_files(scope)
        yield from self.launch.diagnose(os.environ)
        if None not in installed and not self.loads_from_subfolders:
            # Where the host is absent, the entries are a teammate's.
            remedy = f"Run `mneme install {self.name}`." if self.is_present() else ""
            yield Result("it skips the project's hooks when it is started in a subfolder", remedy)
        if None not in installed and self.needs_folder_trust:
            yield Result("it runs these hooks only once you have trusted the folder; --user needs no trust")
        if launcher.starts_another_mneme():
            remedy = f"Run `mneme install {self.name}` again."
            yield Result(f"{launcher.script_path()} starts another mneme than this one", remedy)
        if address.of_server(native.getcwd()) is None:
            remedy = "Remove mneme's folder there, or set XDG_RUNTIME_DIR to a folder of your own."
            yield Result("the temporary folder has no private place for the server, so each hook is slow", remedy)
        yield probe.prove(self.sample_write, partial(self.command, install_name(installed[0])))

    def _diagnose_files(self, root: str | None) -> Iterator[Result]:
        layout = self.layout(root, os.environ)
        for hooks in filter(has_entries, layout.hook_files):
            command = f"mneme install {self.name}{'' if root else ' --user'}"
            if hooks in layout.moved_hooks:
                command = f"mneme uninstall {self.name} && {command}"
            yield _currency(hooks, command)
            yield from self.obstacles(hooks.path)
        for path, read in self.settings_files(root, os.environ).items():
            settings = read(files.read_text(path))
            if settings.has_plugin:
                yield Result(f"the plugin is enabled in {path}")
            for switch, is_used in settings.off_switches.items():
                if is_used:
                    yield Result(f"{path} has {switch}, so nothing is blocked", "Take that out.")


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
