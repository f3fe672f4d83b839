"""Where conversations are saved: a private folder of the user's, apart from the journal.

conversations/ID/state       the conversation's state
conversations/ID/lock        held while an event is handled
conversations/ID/DIGEST      a large part that seldom changes, such as a snapshot
checkouts/ID/CONVERSATION    what one conversation tells the others that work in a checkout
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

import msgspec

from mneme import limits
from mneme.gate.storage.journal import digest, state_folder
from mneme.workspace.saving import locked, make_private_folder, save_private

T = TypeVar("T")


def encode(value: object) -> bytes:
    # Unlike msgspec's own encoder, json takes the lone surrogates of a file name that is not UTF-8.
    return json.dumps(msgspec.to_builtins(value)).encode()


def decode(data: bytes | None, shape: type[T]) -> T | None:
    """None for what is missing or damaged."""
    try:
        return msgspec.convert(json.loads(data), shape) if data else None
    except (ValueError, msgspec.ValidationError):
        return None


def read_file(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def id_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Store:
    """What cannot be written is kept in memory, so that a full or read-only disk changes no verdict."""

    def __init__(self, folder: str | None = None) -> None:
        self.folder = folder or state_folder()
        self.failure = ""
        self._unwritten: dict[str, bytes] = {}

    def conversation_folder(self, conversation: str) -> str:
        return f"{self.folder}/conversations/{digest(conversation)}"

    def checkout_folder(self, root: str) -> str:
        return f"{self.folder}/checkouts/{digest(root)}"

    def read(self, path: str) -> bytes | None:
        return self._unwritten[path] if path in self._unwritten else read_file(path)

    def has(self, path: str) -> bool:
        return path in self._unwritten or os.path.exists(path)

    def write(self, path: str, data: bytes) -> None:
        """A reader sees the old data or the new, even if this process is killed."""
        try:
            save_private(path, data)
        except OSError as error:
            self.failure = error.strerror or str(error)
            self._unwritten[path] = data
        else:
            self._unwritten.pop(path, None)

    def write_part(self, folder: str, part: object) -> str:
        """Save a value under its id, which is returned."""
        data = encode(part)
        part_id = id_of(data)
        if self.read(f"{folder}/{part_id}") != data:
            self.write(f"{folder}/{part_id}", data)
        return part_id

    @contextmanager
    def lock(self, folder: str, seconds: float) -> Iterator[bool]:
        """Gives whether the lock was had in time."""
        with ExitStack() as stack:
            try:
                make_private_folder(folder)
                is_locked = stack.enter_context(locked(f"{folder}/lock", seconds))
            except OSError:
                is_locked = True  # Nothing can be saved there, so there is nothing to share.
            yield is_locked

    def keep_only(self, folder: str, names: Collection[str]) -> None:
        for path in [path for path in self._unwritten if os.path.dirname(path) == folder]:
            if os.path.basename(path) not in names:
                del self._unwritten[path]
        for entry in entries_in(folder):
            if entry.name not in names:
                with suppress(OSError):
                    os.unlink(entry)

    def remove(self, folder: str) -> None:
        self.keep_only(folder, ())
        shutil.rmtree(folder, ignore_errors=True)

    def tidy(self) -> None:
        """Drop conversations that are too old and, past the bounds on number and size, the least recent."""
        oldest = time.time() - limits.SAVED_DAYS * 24 * 3600
        conversations = sorted(entries_in(f"{self.folder}/conversations"), key=modified, reverse=True)
        total_bytes = 0
        for rank, conversation in enumerate(conversations):
            total_bytes += sum(map(_size, entries_in(conversation.path)))
            is_over = rank >= limits.SAVED_CONVERSATIONS or total_bytes > limits.SAVED_BYTES
            if is_over or modified(conversation) < oldest:
                self.remove(conversation.path)
        for checkout in entries_in(f"{self.folder}/checkouts"):
            recent = [entry.name for entry in entries_in(checkout.path) if modified(entry) >= oldest]
            self.keep_only(checkout.path, recent)
            if not recent:
                with suppress(OSError):
                    os.rmdir(checkout)


def entries_in(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def modified(entry: os.DirEntry[str]) -> float:
    """Another process may have removed the entry since it was listed."""
    try:
        return entry.stat().st_mtime
    except OSError:
        return 0.0


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat().st_size
    except OSError:
        return 0
