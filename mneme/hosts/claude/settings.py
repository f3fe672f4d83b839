"""What in Claude Code's settings switches the gate off."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from glob import escape, glob

from mneme import limits
from mneme.hosts.hooks.installable import Settings
from mneme.hosts.host import Result
from mneme.hosts.setup import launcher
from mneme.hosts.setup.json_text import load_or_empty, value_at
from mneme.hosts.setup.launch import Launch, is_true
from mneme.workspace.programs import find_program

LAUNCH = Launch(
    "claude",
    variables=("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"),
    flags=(
        "--safe-mode",
        "--bare",
        "--setting-sources=(?!.*(user|project)).*",
        r"--settings=.*disableAllHooks\W+true.*",
    ),
)
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED_FOLDER = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")

# The settings that are edited most. One of another type makes Claude Code skip the whole file.
_TYPES = {
    "model": (str, "a string"),
    "env": (dict, "an object"),
    "permissions": (dict, "an object"),
    "permissions.allow": (list, "an array"),
    "permissions.ask": (list, "an array"),
    "permissions.deny": (list, "an array"),
}
_SKIPS_ONLY_THE_SETTING = re.compile(r"\b(was|were) (skipped|ignored|dropped)\b")


def read(text: str) -> Settings:
    settings = load_or_empty(text)
    plugins = settings.get("enabledPlugins")
    ours = [on for name, on in plugins.items() if name.startswith("mneme@")] if isinstance(plugins, dict) else []
    mode = str(value_at(settings, "env", "MNEME_HOOK_MODE")).strip().lower()
    return Settings(
        off_switches={"disableAllHooks": settings.get("disableAllHooks") is True},
        choices={"MNEME_HOOK_MODE=warn": mode == "warn", "the plugin disabled": False in ours},
        has_plugin=any(ours),
    )


def read_users(text: str) -> Settings:
    """Claude Code takes these variables only from the user's own file, and from an administrator's."""
    settings, added = read(text), load_or_empty(text).get("env")
    variables = {f"{name} in `env`": is_true(value_at(added, name)) for name in LAUNCH.variables}
    return settings._replace(off_switches={**settings.off_switches, **variables})


def read_managed(text: str) -> Settings:
    settings = read_users(text)
    bars_the_gate = load_or_empty(text).get("allowManagedHooksOnly") is True and launcher.HOOK not in text
    return settings._replace(off_switches={**settings.off_switches, "allowManagedHooksOnly": bars_the_gate})


def managed_files() -> list[str]:
    drop_ins = sorted(glob(f"{escape(MANAGED_FOLDER)}/managed-settings.d/*.json"))
    return [f"{MANAGED_FOLDER}/managed-settings.json", *drop_ins]


def wrong_type_in(text: str) -> Result | None:
    settings = load_or_empty(text)
    for name, (wanted, in_words) in _TYPES.items():
        value = value_at(settings, *name.split("."))
        if value is not None and not isinstance(value, wanted):
            return Result(f"a `{name}` that is not {in_words}", "Mend that setting.")
    return None


def diagnose(folder: str, hook_files: Sequence[str]) -> Iterator[Result]:
    """Ask Claude Code whether it takes the files that hold the gate's entries. Only it knows every setting."""
    program = find_program("claude")
    if program is None:
        yield Result("there is no `claude` on PATH to ask whether it finds its settings valid")
        return
    report = _report_of(program, folder)
    if report is None:
        yield Result(f"whether its settings are valid is not known: {program} did not say", "Run `claude doctor`.")
        return
    lines = [line.removeprefix("- ") for line in report.splitlines()]
    complaints = [line for line in lines if line.startswith(tuple(hook_files))]
    fatal = [line for line in complaints if not _SKIPS_ONLY_THE_SETTING.search(line)]
    for complaint in fatal:
        yield Result(f"it skips a whole file of hooks, and says: {complaint}", "Mend that setting.")
    if not fatal:
        yield Result("it finds the files of its hooks valid")


def _report_of(program: str, folder: str) -> str | None:
    offline = {**os.environ, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    try:
        done = subprocess.run(
            [program, "doctor"], cwd=folder, env=offline, input=b"", capture_output=True, timeout=limits.PROBE_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode("utf-8", "replace").replace("\\", "/") if done.stdout else None
