"""`.mneme/config.toml`."""

import re
from dataclasses import dataclass, fields
from typing import Any

from mneme import limits
from mneme.errors import MnemeError, did_you_mean
from mneme.workspace.platforms import native

CONFIG_FILE = ".mneme/config.toml"
MODES = ("strict", "warn")


@dataclass(frozen=True)
class Folder:
    path: str
    namespace: str = ""


@dataclass(frozen=True)
class ContextSettings:
    max_chars: int = 4000
    min_score: float = 0.0
    semantic: bool | None = None  # Unset: on where the extra is installed.
    model: str = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Config:
    mode: str = "strict"
    adr_dirs: tuple[Folder, ...] = ()
    context: ContextSettings = ContextSettings()


def read_config(text: str) -> Config:
    import msgspec

    data = _parsed(text)
    _reject_unknown_settings(text, data, Config)
    _reject_unknown_settings(text, data.get("context"), ContextSettings)
    for entry in data["adr_dirs"]:
        _reject_unknown_settings(text, entry, Folder)
    if data["mode"] not in MODES:
        raise _error(text, "mode", f"mode cannot be {data['mode']!r}", did_you_mean(data["mode"], MODES))
    try:
        config = msgspec.convert(data, Config)
    except msgspec.ValidationError as cause:
        key = re.findall(r"[a-z_]+", str(cause))[-1]
        raise _error(text, key, f"a setting is not valid ({cause})", "Give it a value of that type.") from cause
    is_in_range = 0 <= config.context.max_chars <= limits.CONTEXT_CHARS and config.context.min_score >= 0
    if not is_in_range:
        most = limits.CONTEXT_CHARS
        remedy = f"Keep min_score at 0 or more, and max_chars from 0 to {most}, past which hosts cut the text."
        raise _error(text, "context", "a context setting is out of range", remedy)
    for folder in config.adr_dirs:
        if not folder.path or "\0" in folder.path or re.search(r"[^\w.-]", folder.namespace):
            remedy = "Give it a path, and a namespace of one word."
            raise _error(text, "adr_dirs", "an entry of adr_dirs is not valid", remedy)
    return config


def _parsed(text: str) -> dict[str, Any]:
    """The settings, with the mode and the folders each in one form."""
    import tomllib

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        place = re.search(r"at line (\d+)", str(cause))
        line = int(place[1]) if place else None
        remedy = 'Write each setting as `name = "value"`, once.'
        raise MnemeError(f"the TOML is not valid ({cause})", remedy, path=CONFIG_FILE, line=line) from cause
    written = data.get("adr_dirs", [])
    entries = written if isinstance(written, list) else [written]
    data["adr_dirs"] = [{"path": entry} if isinstance(entry, str) else entry for entry in entries]
    data["mode"] = str(data.get("mode", "strict")).strip().lower()
    return data


def _reject_unknown_settings(text: str, table: object, shape: type) -> None:
    if not isinstance(table, dict):
        return
    known = [field.name for field in fields(shape)]
    for key in table:
        if key not in known:
            raise _error(text, key, f"there is no setting {key!r} here", did_you_mean(key, known))


def _error(text: str, key: str, message: str, remedy: str) -> MnemeError:
    """An error at the first line that has the key."""
    found = re.search(rf"(?m)^[^#\n]*(?<!\w){re.escape(key)}(?!\w)", text)
    line = text.count("\n", 0, found.start()) + 1 if found else None
    return MnemeError(message, remedy, path=CONFIG_FILE, line=line)


def default_namespace(path: str) -> str:
    """For a folder outside the project, the last name in its path that is more than a word for ADRs."""
    usual = ("", ".", "..", "~", "adr", "adrs", "doc", "docs", "decisions", "architecture")
    names = [name for name in native.normpath(path).split("/") if name.lower() not in usual]
    return re.sub(r"[^\w.-]", "-", names[-1]) if names else "shared"
