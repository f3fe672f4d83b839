"""What the cache file holds: the text that each version of a file has, each text's imports, and each file's node."""

import hashlib
import os
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cache
from typing import TypeVar

import msgspec

from mneme import languages
from mneme.index import store
from mneme.index.nodes import Node
from mneme.index.parsing import Parsed
from mneme.languages import table
from mneme.languages.source import Source
from mneme.version import VERSION
from mneme.workspace.platforms import native

T = TypeVar("T")
_KEY_BYTES = 20


def text_id(source: Source) -> str:
    """For a plain file it is git's id of the blob, so a commit's files are found in the index without being read."""
    data = source.data
    if source.unknowns or source.code != data:
        data = b"\0".join((ascii(source.unknowns).encode(), data, source.code))
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def text_ids(root: str, versions: Mapping[str, Hashable]) -> dict[str, str]:
    """Of those versions that have been read before. Here and below, every mapping is by path."""
    return _read({path: _key(root, path, version) for path, version in versions.items()}, str)


def parsed(ids: Mapping[str, str]) -> dict[str, Parsed]:
    return _read({path: _parsed_key(path, text) for path, text in ids.items()}, Parsed)


def nodes(ids: Mapping[str, str]) -> dict[str, Node]:
    return _read({path: _key(path, text) for path, text in ids.items()}, Node)


def save_text_ids(root: str, versions: Mapping[str, Hashable], ids: Mapping[str, str]) -> None:
    _write({_key(root, path, version): ids[path] for path, version in versions.items()})


def save(ids: Mapping[str, str], new_parsed: Mapping[str, Parsed], new_nodes: Mapping[str, Node]) -> None:
    values: dict[bytes, object] = {_parsed_key(path, ids[path]): each for path, each in new_parsed.items()}
    values |= {_key(path, ids[path]): node for path, node in new_nodes.items()}
    _write(values)


def _parsed_key(path: str, text: str) -> bytes:
    """A text's imports are the same wherever it lies."""
    language = table.language_of(path)
    return _key("parsed", language.name if language else "", table.extension(path), text)


def _key(*parts: Hashable) -> bytes:
    return hashlib.sha256(_readers_digest() + ascii(parts).encode()).digest()[:_KEY_BYTES]


@cache
def _readers_digest() -> bytes:
    """It changes with the code that reads and resolves imports, so nothing that other code stored is ever found."""
    digest = hashlib.sha256(VERSION.encode())
    for package in (os.path.dirname(languages.__file__), os.path.dirname(__file__)):
        paths = [native.join(folder, name) for folder, _, names in os.walk(package) for name in names]
        for path in sorted(path for path in paths if path.endswith(".py")):
            with open(path, "rb") as file:
                digest.update(file.read())
    return digest.digest()


def _read(keys: Mapping[str, bytes], shape: type[T]) -> dict[str, T]:
    stored, decoder = store.read(keys.values()), msgspec.msgpack.Decoder(shape)
    return {path: decoder.decode(stored[key]) for path, key in keys.items() if key in stored}


def _write(values: Mapping[bytes, object]) -> None:
    encoded = {}
    for key, value in values.items():
        with suppress(UnicodeEncodeError):  # A path need not be UTF-8.
            encoded[key] = msgspec.msgpack.encode(value)
    store.write(encoded)
