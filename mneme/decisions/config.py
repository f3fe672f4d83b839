"""`.mneme/config.toml`."""

import os
import re
from dataclasses import dataclass, fields
from typing import Any

from mneme.errors import MnemeError, did_you_mean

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
    import tomllib

    import msgspec

    def error(message: str, remedy: str, key: str) -> MnemeError:
        found = re.search(rf"(?m)^[^#\n]*(?<!\w){re.escape(key)}(?!\w)", text) if key else None
        return MnemeError(message, remedy, path=CONFIG_FILE, line=found and text.count("\n", 0, found.start()) + 1)

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as cause:
        line = re.search(r"at line (\d+)", str(cause))
        remedy = 'Write each setting as `name = "value"`, once.'
        raise MnemeError(
            f"the TOML is not valid ({cause})", remedy, path=CONFIG_FILE, line=line and int(line[1])
        ) from cause
    entries = data.get("adr_dirs", [])
    entries = entries if isinstance(entries, list) else [entries]
    data["adr_dirs"] = [{"path": entry} if isinstance(entry, str) else entry for entry in entries]
    tables: list[tuple[Any, type]] = [(data, Config), (data.get("context"), ContextSettings)]
    for table, shape in (*tables, *((entry, Folder) for entry in data["adr_dirs"])):
        known = [field.name for field in fields(shape)]
        for key in table if isinstance(table, dict) else ():
            if key not in known:
                raise error(f"there is no setting {key!r} here", did_you_mean(key, known), key)
    data["mode"] = str(data.get("mode", "strict")).strip().lower()
    if data["mode"] not in MODES:
        raise error(f"mode cannot be {data['mode']!r}", did_you_mean(data["mode"], MODES), "mode")
    try:
        config = msgspec.convert(data, Config)
    except msgspec.ValidationError as cause:
        key = re.findall(r"[a-z_]+", str(cause))[-1]
        raise error(f"a setting is not valid ({cause})", "Give it a value of that type.", key) from cause
    if not 0 <= config.context.max_chars <= 10_000 or not config.context.min_score >= 0:
        remedy = "Keep min_score at 0 or more, and max_chars from 0 to 10000, past which hosts cut the text."
        raise error("a context setting is out of range", remedy, "context")
    if any(
        not folder.path or "\0" in folder.path or re.search(r"[^\w.-]", folder.namespace) for folder in config.adr_dirs
    ):
        raise error("an entry of adr_dirs is not valid", "Give it a path, and a namespace of one word.", "adr_dirs")
    return config


def default_namespace(path: str) -> str:
    """For a folder outside the project, the last name in its path that is more than a word for ADRs."""
    usual = ("", ".", "..", "~", "adr", "adrs", "doc", "docs", "decisions", "architecture")
    names = [name for name in os.path.normpath(path).split("/") if name.lower() not in usual]
    return re.sub(r"[^\w.-]", "-", names[-1]) if names else "shared"
