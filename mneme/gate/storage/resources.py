"""What a process keeps in memory between events. It is only a cache: losing it changes no answer."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from mneme import limits
from mneme.gate.storage.journal import Recorder
from mneme.gate.storage.store import Store

T = TypeVar("T")


class Memory:
    """The most recently used values of one sort. Threads may share it, and none waits for another's work."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T], is_current: Callable[[T], bool] = lambda _: True) -> T:
        with self._lock:
            value = self._values.get(key)
        if value is None or not is_current(value):
            value = make()
            with self._lock:
                self._values[key] = value
        return cast(T, value)


class Resources:
    def __init__(self, store: Store, recorder: Recorder) -> None:
        self.store, self.recorder = store, recorder
        self.projects = Memory(limits.CACHED_PROJECTS)
        self.policies = Memory(limits.CACHED_PROJECTS)
        self.baselines = Memory(limits.CACHED_BASELINES)
        self.commits = Memory(limits.CACHED_BASELINES)
        self.reports = Memory(limits.CACHED_BASELINES)
