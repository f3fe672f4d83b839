"""Hermes, as a row in the table of hosts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from mneme.hosts.hermes import diagnosis
from mneme.hosts.hermes import install as plugin
from mneme.hosts.host import Result
from mneme.hosts.setup import parts
from mneme.hosts.setup.companion import Companion
from mneme.hosts.setup.skill import skill_in
from mneme.workspace.programs import find_program

_DEFAULT_SECONDS, _LONGEST_SECONDS = 5.0, 600.0  # As in the plugin, which cannot be imported from here.


class Hermes:
    name, title = "hermes", "Hermes"
    borrows: tuple[str, ...] = ()

    def is_present(self) -> bool:
        return bool(find_program(self.name)) or plugin.hermes_home().is_dir()

    def is_installed(self, root: str | None) -> bool:
        return plugin.plugin_folder(root).is_dir()

    def install(self, root: str | None) -> list[str]:
        lines = [f"Installed the plugin in {plugin.install(root)}."]
        if root is None:
            _companion().forget()
        elif _companion().exists() or not self.is_installed(None):
            lines.append(f"Installed it in {plugin.install(None)} too, since Hermes skips a project's in a subfolder.")
            _companion().add(root)
        return [
            *lines,
            f"It is enabled in {plugin.hermes_home() / 'config.yaml'}.",
            *(f"Wrote {path}." for path in _set_skill(present=True)),
            *parts.left_as_edited([_skill()], parts.TO_RENEW),
        ]

    def uninstall(self, root: str | None) -> list[str]:
        removed = plugin.uninstall(root)
        lines = [f"{'Removed' if removed else 'There was no plugin in'} {plugin.plugin_folder(root)}."]
        if root and _companion().release(root):
            lines += self.uninstall(None)
        if not self.is_installed(None):
            _companion().forget()
            _set_skill(present=False)
        return lines

    def diagnose(self, root: str | None) -> Iterator[Result]:
        return diagnosis.diagnose(root)

    def environment(self) -> Mapping[str, str]:
        return diagnosis.hermes_environment()

    def deadline(self) -> float:
        with suppress(KeyError, ValueError):
            seconds = float(self.environment()["MNEME_TIMEOUT"])
            if 0 < seconds <= _LONGEST_SECONDS:
                return seconds
        return _DEFAULT_SECONDS


def _companion() -> Companion:
    return Companion(str(plugin.hermes_home()))


def _skill() -> parts.OwnFile:
    """Hermes reads skills only from its home, whichever scope the plugin is in."""
    return skill_in(str(plugin.hermes_home() / "skills"))


def _set_skill(present: bool) -> list[str]:
    return parts.apply([_skill()], present, top=str(plugin.hermes_home()))


HOST = Hermes()
