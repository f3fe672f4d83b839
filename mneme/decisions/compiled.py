"""What has been read from a project's policy files, kept on disk so that the next process need not parse them.

An entry is found by the whole text that it came from, and the file by the code that wrote it, so it is never stale.
"""

import os
import pickle
import sys
import time
import zlib
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from itertools import chain
from typing import Any, TypeVar, cast

from mneme import limits
from mneme.workspace.platforms import native
from mneme.workspace.root import user_folder
from mneme.workspace.saving import save_private

T = TypeVar("T")

FORMAT = 1
_BATCH = 100

_PACKAGE = os.path.dirname(os.path.dirname(native.abspath(__file__)))
_LAYERS_THAT_READ = ("model", "workspace", "languages", "ecosystems", "commands", "rules", "decisions")


class CompiledPolicy:
    """One load of a project's policy."""

    def __init__(self, root: str) -> None:
        self._folder = native.join(user_folder("XDG_CACHE_HOME"), "policies")
        self._path = f"{self._folder}/{zlib.crc32(os.fsencode(root)):08x}"
        self._known = _load(self._path)
        self._used: dict[Hashable, Any] = {}
        self._has_news = False
        self._saved_at = time.monotonic()

    def read(self, reader: Callable[..., T], *texts: str) -> T:
        """`reader(*texts)`, which must depend on nothing else."""
        key = (reader.__name__, *texts)
        if key not in self._known:
            self._learn(key, reader(*texts))
        self._used[key] = self._known[key]
        return cast(T, self._used[key])

    def read_ahead(self, reader: Callable[..., object], many: Iterable[tuple[str, ...]]) -> None:
        """Read on every core what `read` will be asked for, if much of it is new."""
        new = [texts for texts in many if (reader.__name__, *texts) not in self._known]
        if len(new) < 2 * limits.ADRS_FOR_A_CORE:
            return
        from mneme.workspace import helpers

        others = helpers.cores_for(len(new), limits.ADRS_FOR_A_CORE) - 1
        with helpers.shared_out(partial(_read_each, reader), helpers.batches(new, _BATCH), others) as job:
            for texts, result in zip(new, chain.from_iterable(job.results()), strict=True):
                self._learn((reader.__name__, *texts), result)

    def _learn(self, key: Hashable, result: object) -> None:
        self._known[key] = result
        self._has_news = True
        # A process that is stopped at its deadline then leaves less for the next one to do.
        if time.monotonic() > self._saved_at + limits.COMPILE_SAVE_SECONDS:
            self._write(self._known)

    def save(self) -> None:
        """Some entries that this load did not use are kept too, for another branch's versions."""
        if self._has_news:
            unused = [item for item in self._known.items() if item[0] not in self._used]
            self._write(dict(unused[-limits.COMPILED_SPARE_ENTRIES :]) | self._used)

    def _write(self, entries: dict[Hashable, Any]) -> None:
        with suppress(OSError, pickle.PicklingError):  # Without the cache, the next load is only slower.
            save_private(self._path, pickle.dumps(_code_version()) + pickle.dumps(entries))
            newest_first = sorted(os.scandir(self._folder), key=lambda entry: entry.stat().st_mtime, reverse=True)
            for entry in newest_first[limits.COMPILED_PROJECTS :]:
                os.unlink(entry)
        self._saved_at = time.monotonic()


def _read_each(reader: Callable[..., T], many: Iterable[tuple[str, ...]]) -> list[T]:
    return [reader(*texts) for texts in many]


class _ValuesOnly(pickle.Unpickler):
    """It builds mneme's own plain values, and can call nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        is_own = module.startswith(tuple(f"mneme.{layer}" for layer in _LAYERS_THAT_READ)) and "." not in name
        found = super().find_class(module, name) if is_own else None
        if isinstance(found, type) and (issubclass(found, tuple | Enum) or hasattr(found, "__dataclass_fields__")):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a value")


def _load(path: str) -> dict[Hashable, Any]:
    try:
        with open(path, "rb") as file:
            is_current = _ValuesOnly(file).load() == _code_version()
            return dict(_ValuesOnly(file).load()) if is_current else {}
    except Exception:  # A damaged pickle can raise nearly anything.
        return {}


@cache
def _code_version() -> tuple[int, str, int]:
    """It changes with any of the modules that read a policy, and whenever a library is installed beside them."""
    paths = [f"{_PACKAGE}/limits.py", *(path for path in sys.path if path.endswith("-packages"))]
    for layer in _LAYERS_THAT_READ:
        for folder, subfolders, names in os.walk(f"{_PACKAGE}/{layer}"):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            paths += [f"{folder}/{name}" for name in names]
    changes = sorted((path, native.changed_at(os.stat(path))) for path in paths if os.path.exists(path))
    return FORMAT, sys.version, zlib.crc32(ascii(changes).encode())
