"""Predicting a call that runs in a container, or on another machine, where this machine's folders have other paths."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_MOUNTS: ContextVar[Mapping[str, str] | None] = ContextVar("mounts", default=None)


@contextmanager
def mounted(mounts: Mapping[str, str]) -> Iterator[None]:
    """Within this, a path below one of the keys is taken for the same path below its value."""
    token = _MOUNTS.set(mounts)
    try:
        yield
    finally:
        _MOUNTS.reset(token)


def local_path(path: str) -> str:
    mounts = _MOUNTS.get()
    if not mounts or any(_is_below(here, path) for here in mounts.values()):
        return path
    there = max((folder for folder in mounts if _is_below(folder, path)), key=len, default=None)
    return mounts[there] + path.removeprefix(there) if there else path


def is_elsewhere(path: str) -> bool:
    """Whether this machine's disk says nothing of the path. It is one that `local_path` has given."""
    mounts = _MOUNTS.get()
    return mounts is not None and not any(_is_below(here, path) for here in ("/dev", *mounts.values()))


def _is_below(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
