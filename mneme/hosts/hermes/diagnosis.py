"""Checking each link between Hermes and a block."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mneme import limits
from mneme.errors import MnemeError
from mneme.hosts.hermes import config, install
from mneme.hosts.host import Result
from mneme.hosts.setup.json_text import value_at
from mneme.hosts.setup.launch import is_true, profiles_in
from mneme.workspace import files
from mneme.workspace.platforms import IS_WINDOWS, PROGRAM_SUFFIX
from mneme.workspace.programs import find_program
from mneme.workspace.saving import replace_atomically

_PROBE_ADR = "# 1. The doctor's decision\n\n## Constraints\n\n- FORBID_LITERAL: forbidden_by_the_doctor\n"
_INSTALL = "Run `mneme install hermes`."
# A launcher names its interpreter on its first line or, if it is a shell script, names the program that it becomes.
_LAUNCHED = re.compile(r"""(?m)(?:\A#!|\bexec'?\s+["']?)(/[^\s"']*/)(?:python[\d.]*|hermes)\b""")


def diagnose(root: str | None) -> Iterator[Result]:
    environment = hermes_environment()
    yield from _settings(environment)
    in_project, for_user = install.plugin_folder(root), install.plugin_folder(None)
    loads_project_plugins = is_true(environment.get("HERMES_ENABLE_PROJECT_PLUGINS"))
    folder = in_project if in_project.is_dir() and (loads_project_plugins or not for_user.is_dir()) else for_user
    if not folder.is_dir():
        yield Result("the plugin is not installed", _INSTALL)
        return
    if not for_user.is_dir() and loads_project_plugins:
        yield Result("it skips this project's plugin when it is started in a subfolder", _INSTALL)
    elif not for_user.is_dir():
        yield Result("HERMES_ENABLE_PROJECT_PLUGINS is not set, so Hermes skips this project's plugin", _INSTALL)
    if install.contents(folder).items() >= install.contents(install.plugin_source()).items():
        yield Result(f"the plugin in {folder} is current")
    else:
        remedy = "Run `mneme install hermes --user`." if folder == for_user else _INSTALL
        yield Result(f"the plugin in {folder} is stale: it differs from this version's", remedy)
    yield from _results_of(_run_probe(folder, environment))


def hermes_environment() -> dict[str, str]:
    """The variables that Hermes would have, with those of its .env that matter here."""
    from dotenv import dotenv_values

    written = dotenv_values(install.hermes_home() / ".env", encoding="utf-8-sig")
    settings = {
        name: value or "" for name, value in written.items() if name.startswith(("HERMES_", "MNEME_", "TERMINAL_"))
    }
    return {**os.environ, **settings}


def _settings(environment: dict[str, str]) -> Iterator[Result]:
    text, path = install.read_config()
    try:
        settings = config.load(text, path)
    except MnemeError as error:
        yield Result(f"{path}: {error.message}", error.remedy)
        return
    if config.NAME in config.listed(settings, "disabled"):
        yield Result(f"the plugin is not enabled: {path} has it under plugins.disabled", _INSTALL)
    elif config.NAME not in config.listed(settings, "enabled"):
        yield Result(f"the plugin is not enabled: {path} lacks it under plugins.enabled", _INSTALL)
    else:
        yield Result(f"the plugin is enabled in {path}")
    yield from config.LAUNCH.diagnose(environment)
    for profile in profiles_in(str(Path.home())):
        for switch, is_used in config.LAUNCH.switches_in_profile(files.read_text(profile)).items():
            if is_used:
                yield Result(f"{profile} has {switch}, so nothing is blocked", "Take that out.")
    if (settings.get("plugins") or {}).get("isolation") == "host":
        yield Result("plugins.isolation is host, so the plugin cannot see the agent's folder", "Remove that setting.")
    yield from _backend(settings.get("terminal"), environment)


def _backend(terminal: object, environment: dict[str, str]) -> Iterator[Result]:
    def setting(name: str, variable: str) -> Any:
        return value_at(terminal, name) or environment.get(variable)

    backend = str(setting("backend", "TERMINAL_ENV") or "local")
    is_mounted = is_true(setting("docker_mount_cwd_to_workspace", "TERMINAL_DOCKER_MOUNT_CWD_TO_WORKSPACE"))
    has_volumes = ":" in str(setting("docker_volumes", "TERMINAL_DOCKER_VOLUMES"))  # For none, Hermes exports `[]`.
    if backend == "docker" and (is_mounted or has_volumes):
        yield Result("the terminal backend is docker; the gate sees the project's files if a mount holds them")
    elif backend != "local":
        text = f"the terminal backend is {backend}, so the gate sees only commands, tools and the text of a write"
        remedy = "Use the local backend, or docker with terminal.docker_mount_cwd_to_workspace, or rely on CI."
        yield Result(text, remedy)


def _hermes_python() -> list[str]:
    """Hermes's own interpreter, or else one that, like it, cannot import mneme."""
    launcher = find_program("hermes") or os.devnull
    own_environment = f"{install.hermes_home()}/hermes-agent/venv"
    if IS_WINDOWS:  # There the launcher is an .exe, beside the Python that it starts.
        folders = [f"{os.path.dirname(launcher)}/", f"{own_environment}/Scripts/"]
    else:
        folders = [*_LAUNCHED.findall(files.read_text(launcher)), f"{own_environment}/bin/"]
    for python in (folder + name + PROGRAM_SUFFIX for folder in folders for name in ("python", "python3")):
        if os.access(python, os.X_OK):
            return [python, "-P"]
    return [sys.executable, "-I", "-S"]


def _run_probe(folder: Path, environment: dict[str, str]) -> dict[str, Any]:
    command = [*_hermes_python(), "-B", str(Path(__file__).with_name("probe.py")), str(folder)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = f"{scratch}/project"
        replace_atomically(f"{project}/adrs/0001-doctor.md", _PROBE_ADR)
        os.mkdir(f"{project}/.mneme")
        settings = {
            "HERMES_HOME": str(install.hermes_home()),
            "MNEME_HOOK_MODE": "strict",
            "MNEME_STATE_DIR": f"{scratch}/state",
            "TERMINAL_ENV": "local",
            "TERMINAL_CWD": project,
        }
        try:
            done = subprocess.run(
                command,
                env=environment | settings,
                cwd=project,
                input=b"",
                capture_output=True,
                timeout=limits.PROBE_SECONDS,
            )
            return dict(json.loads(done.stdout.splitlines()[-1]))
        except (OSError, subprocess.TimeoutExpired, IndexError, ValueError):
            return {}


def _results_of(probe: dict[str, Any]) -> Iterator[Result]:
    if probe.get("shadowed"):
        yield Result("a package in Hermes's environment has a plugin called mneme, which wins", "Uninstall it there.")
    for failed in probe.get("failed_lookups", ()):
        remedy = "Upgrade mneme and install the plugin again. Until then, some writes are caught only afterwards."
        yield Result(f"this Hermes does not tell the plugin {failed}", remedy)
    if probe and not probe["has_hermes"]:
        yield Result("Hermes's own Python was not found, so what the plugin looks up in Hermes was not tried")
    if "ADR-0001" in probe.get("violating", "") and not probe.get("harmless"):
        yield Result("through the plugin, a violating write was blocked and a harmless one passed")
    else:
        outage = re.search(r"went unchecked: (.*?)\. ", probe.get("told", ""))
        remedy = "Run `mneme install hermes` again. If MNEME_BIN is set, unset it or point it at this mneme."
        yield Result(
            f"the plugin did not block a violating write: {outage[1] if outage else 'it did not load'}", remedy
        )
