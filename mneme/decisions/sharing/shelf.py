"""The `shared` folder of a project or a person, which holds a copy of each source."""

import json
import os
import re
import shutil
import tomllib
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.homes import PERSONAL_NAMESPACE, PROJECT_HOME, SHARED_NAME
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import LIBRARY, personal_folder
from mneme.decisions.sharing.sources import Copy
from mneme.decisions.writing.composing import as_loaded
from mneme.errors import MnemeError, did_you_mean
from mneme.workspace import files
from mneme.workspace.root import require_inside
from mneme.workspace.saving import replace_atomically
from mneme.workspace.tree import EmptyTree

RECORD_FORMAT = 1
_RECORD = "source.toml"
_NAME = re.compile(r"\w([\w.-]{0,62}\w)?")


class Record(NamedTuple):
    source: str
    version: str
    checksum: str  # Of the texts as they were copied, by which a person's edits are noticed.


class Shelf:
    def __init__(self, root: str | None) -> None:
        """With no root, the person's."""
        self._root = root
        self.folder = f"{root}/{PROJECT_HOME}/{SHARED_NAME}" if root else f"{personal_folder()}/{SHARED_NAME}"
        if root:
            require_inside(root, f"{PROJECT_HOME}/{SHARED_NAME}")

    def names(self) -> list[str]:
        listed = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        return sorted(name for name in listed if _NAME.fullmatch(name) and os.path.isdir(f"{self.folder}/{name}"))

    def holding(self, name: str) -> str | None:
        """The name as it is spelt here, if there is such a copy."""
        return next((known for known in self.names() if known.lower() == name.lower()), None)

    def find(self, name: str) -> str:
        if known := self.holding(name):
            return known
        elsewhere = "Add --user for your own." if self._root else "Leave --user out for the project's."
        choices = f"{did_you_mean(name, self.names())} " if self.names() else ""
        raise MnemeError(f"nothing called {name!r} has been added here", choices + elsewhere)

    def record(self, name: str) -> Record:
        path = f"{self.folder}/{name}/{_RECORD}"
        text = files.read(path)
        with suppress(tomllib.TOMLDecodeError):
            match tomllib.loads(as_loaded(text)) if isinstance(text, str) else {}:
                case {"format": int(later)} if later > RECORD_FORMAT:
                    raise MnemeError("it was written by a later mneme", "Upgrade mneme.", path=path)
                case {"source": str(source), "version": str(version), "checksum": str(checksum)}:
                    return Record(source, version, checksum)
        remedy = f"Restore it, or run `mneme remove {name}` and add the source again."
        raise MnemeError(f"the record of where {name} came from is missing or damaged", remedy, path=path)

    def texts(self, name: str) -> dict[str, str]:
        folder = self._own_folder(name)
        paths = [path for path in files.walk(folder) if path != _RECORD and not os.path.basename(path).startswith(".")]
        contents = {path: files.read(f"{folder}/{path}") for path in paths}
        return {path: as_loaded(text) for path, text in contents.items() if isinstance(text, str)}

    def is_edited(self, name: str) -> bool:
        return _checksum(self.texts(name)) != self.record(name).checksum

    def put(self, name: str, copy: Copy) -> None:
        """The new copy is written beside the old one, so that a failure leaves that whole."""
        folder = self._own_folder(name)
        new, old = (f"{self.folder}/.{name}.{os.getpid()}.{age}" for age in ("new", "old"))
        os.makedirs(new)
        try:
            for path, text in {**copy.texts, _RECORD: _record_text(copy)}.items():
                replace_atomically(f"{new}/{path}", text)
            if os.path.exists(folder):
                os.rename(folder, old)
            os.rename(new, folder)
        finally:
            shutil.rmtree(new, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)

    def remove(self, name: str) -> None:
        folder = f"{self.folder}/{name}"
        if os.path.islink(folder):
            os.unlink(folder)
        else:
            shutil.rmtree(folder)
        with suppress(OSError):
            os.rmdir(self.folder)

    def _own_folder(self, name: str) -> str:
        folder = f"{self.folder}/{name}"
        if os.path.islink(folder):
            raise MnemeError("it is a link, and not a copy", f"Run `mneme remove {name}` first.", path=folder)
        return folder


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name) or name.lower() == PERSONAL_NAMESPACE:
        raise MnemeError(f"{name!r} cannot be a name", f"Give one word with --as, other than `{PERSONAL_NAMESPACE}`.")


def policy_of(name: str, texts: Mapping[str, str]) -> Corpus:
    """The decisions that a copy would bring, with no project around them."""
    folder = f"{PROJECT_HOME}/{SHARED_NAME}/{name}"
    tree = EmptyTree(f"{personal_folder()}/no project").with_pending({f"{folder}/{p}": t for p, t in texts.items()})
    corpus = load_corpus(PolicyFiles(tree, LIBRARY))
    problems = (problem._replace(path=(problem.path or "").removeprefix(f"{folder}/")) for problem in corpus.problems)
    return replace(corpus, problems=tuple(problems))


def loaded(name: str, copy: Copy) -> Corpus:
    """As `policy_of`, but a copy that does not load is refused."""
    corpus = policy_of(name, copy.texts)
    for error in corpus.errors:
        raise MnemeError(f"it does not load: {error}", "Nothing was changed.", path=copy.source)
    if not corpus.decisions:
        raise MnemeError("it has no decisions", "In a sheet, each starts with `##`.", path=copy.source)
    return corpus


def _record_text(copy: Copy) -> str:
    fields = {
        "format": RECORD_FORMAT,
        "source": copy.source,
        "version": copy.version,
        "checksum": _checksum(copy.texts),
    }
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items()]
    return "# Written by `mneme add`. `mneme update` replaces this folder.\n" + "".join(lines)


def _checksum(texts: Mapping[str, str]) -> str:
    """Blank space is left out, since git and formatters change it."""
    squeezed = sorted((path, "".join(text.split())) for path, text in texts.items())
    return f"{zlib.crc32(ascii(squeezed).encode()):08x}"
