"""Checking each link between Hermes and a block."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.hosts.hermes import config as hermes_config
from mneme.hosts.hermes import install as hermes_install
from mneme.render.phrases import counted
from mneme.workspace import files
from mneme.workspace.programs import find_program
from mneme.workspace.root import find_root

_PROBE_ADR = "# 1. The doctor's decision\n\n## Constraints\n\n- FORBID_LITERAL: forbidden_by_the_doctor\n"
_TRUE = ("1", "true", "yes", "on")
_SECONDS = 30


class Result(NamedTuple):
    text: str
    remedy: str = ""  # Only a fault has one.


def diagnose() -> Iterator[Result]:
    root, environment = find_root(os.getcwd()), _hermes_environment()
    yield from _policy(root, environment)
    yield from _hermes_settings(environment)
    yield from _command_on_path()
    own, users = hermes_install.plugin_folder(root), hermes_install.plugin_folder(None)
    opted_in = environment.get("HERMES_ENABLE_PROJECT_PLUGINS", "").strip().lower() in _TRUE
    folder = own if own.is_dir() and (opted_in or not users.is_dir()) else users
    if not folder.is_dir():
        yield Result("the plugin is not installed", "Run `mneme install hermes`.")
        return
    if folder != users and not opted_in:
        remedy = "Run `export HERMES_ENABLE_PROJECT_PLUGINS=true`, or `mneme install hermes --user`."
        yield Result("HERMES_ENABLE_PROJECT_PLUGINS is not set, so Hermes skips this project's plugin", remedy)
    if hermes_install.contents(folder).items() >= hermes_install.contents(hermes_install.plugin_source()).items():
        yield Result(f"the plugin in {folder} is current")
    else:
        remedy = f"Run `mneme install hermes{' --user' * (folder == users)}`."
        yield Result(f"the plugin in {folder} is stale: it differs from this version's", remedy)
    yield from _probe(folder, environment)


def _hermes_environment() -> dict[str, str]:
    """The variables that Hermes would have, with those of its .env that matter here."""
    dotenv = files.read_text(str(hermes_install.hermes_home() / ".env"))
    settings = re.findall(
        r"""(?m)^\W*?(?<!#)(?<!# )(?:export )?((?:HERMES|MNEME|TERMINAL)_\w+) ?= ?["']?([^"'\r\n#]*)""", dotenv
    )
    return {**os.environ, **{name: value.strip() for name, value in settings}}


def _policy(root: str | None, environment: dict[str, str]) -> Iterator[Result]:
    if root is None:
        yield Result("there is no project here", "Run `mneme init` at the top of one.")
        return
    corpus = Project(root).corpus
    yield from (Result(str(problem._replace(remedy="")), problem.remedy) for problem in corpus.errors)
    mode = environment.get("MNEME_HOOK_MODE", "").strip().lower() or corpus.config.mode
    if corpus.rules:
        yield Result(
            f"{counted(len(corpus.rules), 'rule')} in force, in {mode} mode" + ", which never blocks" * (mode == "warn")
        )
    else:
        remedy = "Under `## Constraints` in an accepted ADR, add a bullet such as `- FORBID_DEPENDENCY: requests`."
        yield Result("there is no enforceable rule, so nothing can be blocked", remedy)


def _hermes_settings(environment: dict[str, str]) -> Iterator[Result]:
    text, path = hermes_install.read_config()
    try:
        config = hermes_config.load(text, path)
    except MnemeError as error:
        yield Result(f"{path}: {error.message}", error.remedy)
        return
    if "mneme" in hermes_config.listed(config, "disabled"):
        yield Result(f"the plugin is not enabled: {path} has it under plugins.disabled", "Run `mneme install hermes`.")
    elif "mneme" not in hermes_config.listed(config, "enabled"):
        yield Result(f"the plugin is not enabled: {path} lacks it under plugins.enabled", "Run `mneme install hermes`.")
    else:
        yield Result(f"the plugin is enabled in {path}")
    if environment.get("HERMES_SAFE_MODE", "").lower() in _TRUE:
        yield Result("HERMES_SAFE_MODE is set, so Hermes loads no plugin", "Unset it.")
    terminal = config.get("terminal")
    configured = terminal.get("backend") if isinstance(terminal, dict) else None
    for backend in sorted({str(configured or "local"), environment.get("TERMINAL_ENV") or "local"} - {"local"}):
        remedy = "Set terminal.backend (and TERMINAL_ENV) to local, or rely on `mneme check` in CI."
        yield Result(f"the terminal backend is {backend}, whose files the gate cannot see", remedy)


def _command_on_path() -> Iterator[Result]:
    if (program := find_program("mneme")) and not _output([program, "--version"], dict(os.environ), "/").startswith(
        "mneme-gate"
    ):
        remedy = "Uninstall it (it may be mneme-hq's), or put mneme-gate's folder earlier on PATH."
        yield Result(f"the first `mneme` on PATH, {program}, is another program", remedy)


def _output(command: list[str], environment: dict[str, str], cwd: str) -> str:
    try:
        done = subprocess.run(command, env=environment, cwd=cwd, input=b"", capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")


def _hermes_python() -> list[str]:
    """Hermes's own interpreter, or else one that, like it, cannot import mneme."""
    launcher = files.read_text(find_program("hermes") or os.devnull)
    named = re.match(r"#!(/\S*/python[\d.]*)\s", launcher)
    return [named[1], "-P"] if named and os.access(named[1], os.X_OK) else [sys.executable, "-I", "-S"]


def _probe(folder: Path, environment: dict[str, str]) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        files.replace_atomically(f"{scratch}/adrs/0001-doctor.md", _PROBE_ADR)
        os.mkdir(f"{scratch}/.mneme")
        settings = {"MNEME_HOOK_MODE": "strict", "TERMINAL_ENV": "local", "TERMINAL_CWD": scratch}
        settings |= {"MNEME_STATE_DIR": f"{scratch}/.mneme", "HERMES_HOME": str(hermes_install.hermes_home())}
        command = [*_hermes_python(), "-B", str(Path(__file__).with_name("probe.py")), str(folder)]
        answer = json.loads(_output(command, environment | settings, scratch).strip().rpartition("\n")[2] or "{}")
    if answer.get("shadowed"):
        yield Result("a package in Hermes's environment has a plugin called mneme, which wins", "Uninstall it there.")
    if "ADR-0001" in answer.get("violating", "") and not answer.get("harmless"):
        yield Result("through the plugin, a violating write was blocked and a harmless one passed")
    else:
        cause = answer.get("told", "").partition(" Run `mneme doctor`")[0].removeprefix("mneme: ") or "it did not load"
        remedy = "Run `mneme install hermes` again. If MNEME_BIN is set, unset it or point it at this mneme."
        yield Result(f"the plugin did not block a violating write: {cause}", remedy)
