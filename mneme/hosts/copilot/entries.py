"""Copilot's format of entry, which VS Code reads too."""

from mneme import limits
from mneme.hosts.hooks.firing import Json
from mneme.hosts.hooks.hook_host import HookHost
from mneme.hosts.hooks.installable import install_name
from mneme.hosts.setup import launcher
from mneme.hosts.setup.parts import UngroupedHooks
from mneme.workspace.platforms import IS_WINDOWS


class CopilotEntries(HookHost):
    needs_folder_trust = True

    def command(self, install: str, event: str) -> str:
        return str(self.hook(install, event)["powershell" if IS_WINDOWS else "bash"])

    def hook(self, install: str, event: str) -> Json:
        arguments = (self.name, install, event)  # Copilot's payloads do not name the event.
        return {
            "type": "command",
            "bash": launcher.sh_command(*arguments),
            "powershell": launcher.powershell_command(*arguments),
            "timeoutSec": limits.HOOK_ENTRY_SECONDS,
        }

    def file_of_entries(self, path: str, root: str | None) -> UngroupedHooks:
        return UngroupedHooks(path, {event: self.hook(install_name(root), event) for event in self.hooked_events})
