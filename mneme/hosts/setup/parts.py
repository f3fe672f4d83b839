"""The parts of an installation. Each is an edit to the text of one file, where "" stands for no file."""

import json
import os
import stat
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import tomli

from mneme.errors import MnemeError
from mneme.hosts.setup import json_text, launcher, ownership
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import ancestors, require_inside
from mneme.workspace.saving import replace_atomically

TO_RENEW = "To get this version's, delete it and install again."
TO_REMOVE = "It stays in use until you delete it."
_SERVER_NAME = "mneme"
_FOR_SH_ALONE = ["-c", f'PATH="$HOME/{launcher.FOLDER}:$PATH" exec mneme mcp --anywhere']
_TUNABLE = ("timeout", "timeoutSec", "env", "comment", "statusMessage")  # A person may set these in the gate's entry.


class Part(Protocol):
    @property
    def path(self) -> str: ...

    def added_to(self, text: str) -> str: ...

    def removed_from(self, text: str) -> str: ...


@dataclass(frozen=True)
class OwnFile:
    """A file that holds nothing but mneme's text, with a seal. Once a person has edited it, it is left alone."""

    path: str
    text: str
    marker: str  # What every release's text holds.

    def added_to(self, text: str) -> str:
        if text.strip() and self.marker not in text:
            raise MnemeError("a file that is not mneme's is in the way", "Move it away first.")
        is_current = text.removeprefix("\ufeff").replace("\r\n", "\n") == self.text
        return text if is_current or self.is_edited(text) else self.text

    def removed_from(self, text: str) -> str:
        return "" if self.marker in text and not self.is_edited(text) else text

    def is_edited(self, text: str) -> bool:
        return self.marker in text and not ownership.is_as_written(text)

    def provides(self, text: str) -> frozenset[str]:
        return frozenset([str(zlib.crc32(files.encode(text)))] if self.marker in text else [])


@dataclass(frozen=True)
class JsonHooks:
    """Hook entries in a file that other settings, and other people's hooks, share."""

    path: str
    groups: dict[str, dict[str, Any]]  # By event. A group has `hooks`, and perhaps a `matcher`.
    allows_comments: bool = False

    def added_to(self, text: str) -> str:
        for event, group in self.groups.items():
            present = [entry.group for entry in self._entries(text) if entry.event == event]
            if list(map(_untuned, present)) != [
                _untuned(group)
            ]:  # One that is right stays in its place, to which Codex ties trust.
                text = json_text.add(self._without(text, event), ["hooks", event], [group])
        return text

    def removed_from(self, text: str) -> str:
        for event in {entry.event for entry in self._entries(text)}:
            text = self._without(text, event)
        return text

    def provides(self, text: str) -> frozenset[str]:
        try:
            return frozenset(json.dumps([entry.event, entry.group], sort_keys=True) for entry in self._entries(text))
        except MnemeError:
            return frozenset()

    def _without(self, text: str, event: str) -> str:
        for entry in reversed([entry for entry in self._entries(text) if entry.event == event]):
            text = _unless_empty(json_text.remove(text, entry.place))
        return text

    def _entries(self, text: str) -> Iterator["_Entry"]:
        events = json_text.load(text, self.allows_comments).get("hooks")
        for event, groups in events.items() if isinstance(events, dict) else ():
            for group_index, group in _objects_in(groups):
                for index, hook in _objects_in(group.get("hooks")):
                    if ownership.is_gates_command(hook.get("command")):
                        place: list[str | int] = ["hooks", event, group_index]
                        if len(group["hooks"]) > 1:
                            place += ["hooks", index]
                        yield _Entry(event, {**group, "hooks": [hook]}, place)


@dataclass(frozen=True)
class UngroupedHooks(JsonHooks):
    """A file of hooks as Copilot and Cursor have it, where each event lists its hooks with no groups around them."""

    command_key: str = "bash"

    def added_to(self, text: str) -> str:
        text = text if text.strip() else '{\n  "version": 1\n}\n'
        if "version" not in json_text.load(text):  # The host loads no hook without it.
            text = json_text.add(text, ["version"], 1)
        return super().added_to(text)

    def removed_from(self, text: str) -> str:
        left = super().removed_from(text)
        return "" if json_text.load(left) == {"version": 1} else left

    def provides(self, text: str) -> frozenset[str]:
        settings = json_text.load_or_empty(text)
        is_loaded = settings.get("version") == 1 and not settings.get("disableAllHooks")
        return super().provides(text) if is_loaded else frozenset()

    def _entries(self, text: str) -> Iterator["_Entry"]:
        events = json_text.load(text).get("hooks")
        for event, hooks in events.items() if isinstance(events, dict) else ():
            for index, hook in _objects_in(hooks):
                if ownership.is_gates_command(hook.get(self.command_key)):
                    yield _Entry(event, hook, ["hooks", event, index])


def _untuned(entry: dict[str, Any]) -> dict[str, Any]:
    """A group or a hook, less the fields that a person may set."""
    fields = {name: value for name, value in entry.items() if name not in _TUNABLE}
    if "hooks" in entry:
        fields["hooks"] = [_untuned(hook) for _, hook in _objects_in(entry["hooks"])]
    return fields


@dataclass(frozen=True)
class _Entry:
    event: str
    group: dict[str, Any]  # Less the other hooks that it has.
    place: json_text.Place


def _objects_in(array: object) -> list[tuple[int, dict[str, Any]]]:
    items = array if isinstance(array, list) else []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def _unless_empty(text: str) -> str:
    return "" if text.strip("\ufeff \t\r\n") == "{}" else text


def _server() -> dict[str, Any]:
    return {"command": launcher.MCP_COMMAND[0], "args": list(launcher.MCP_COMMAND[1:])}


def _is_our_server(server: object) -> bool:
    return json_text.value_at(server, "args") in (_server()["args"], _FOR_SH_ALONE)


def _is_outdated(server: object) -> bool:
    """Whether it is just as 4472ba3 wrote it, which does not start on Windows."""
    return server == {"command": "sh", "args": _FOR_SH_ALONE}


@dataclass(frozen=True)
class JsonServer:
    """The MCP server, under `key`. One of that name that the user has set up is left alone."""

    path: str
    allows_comments: bool = False
    key: str = "mcpServers"

    def added_to(self, text: str) -> str:
        if _is_outdated(self._registered(text)):
            text = self.removed_from(text)
        if self._registered(text) is not None:
            return text
        return json_text.add(text, [self.key, _SERVER_NAME], _server())

    def removed_from(self, text: str) -> str:
        if not _is_our_server(self._registered(text)):
            return text
        return _unless_empty(json_text.remove(text, [self.key, _SERVER_NAME]))

    def _registered(self, text: str) -> object:
        return json_text.value_at(json_text.load(text, self.allows_comments), self.key, _SERVER_NAME)


@dataclass(frozen=True)
class TomlServer:
    """The MCP server, as a table under `mcp_servers`."""

    path: str

    def added_to(self, text: str) -> str:
        if _is_outdated(self._registered(text)):
            text = self.removed_from(text)
        if self._registered(text) is not None:
            return text
        # Appended as text: a TOML library would put it above the comments at the end, and lose a BOM.
        edited = text + (_newline_of(text) if text else "") + self._table(text)
        try:
            load_toml(edited)
        except MnemeError as error:
            remedy = "Write each server as a table of its own, such as [mcp_servers.NAME]."
            raise MnemeError("`mcp_servers` cannot be added to", remedy) from error
        return edited

    def removed_from(self, text: str) -> str:
        import tomlkit

        if not _is_our_server(self._registered(text)):
            return text
        before = text.removesuffix(self._table(text))
        if before != text:
            return before.removesuffix(_newline_of(text))
        document: Any = tomlkit.parse(text.removeprefix("\ufeff"))
        del document["mcp_servers"][_SERVER_NAME]
        return tomlkit.dumps(document)

    def _registered(self, text: str) -> object:
        return json_text.value_at(load_toml(text), "mcp_servers", _SERVER_NAME)

    def _table(self, text: str) -> str:
        fields = [f"{key} = {json.dumps(value)}" for key, value in _server().items()]
        return _newline_of(text).join([f"[mcp_servers.{_SERVER_NAME}]", *fields, ""])


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def load_toml(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text.removeprefix("\ufeff"))
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise MnemeError(f"the TOML is not valid: {error}", "Mend it first.") from error


def read(path: str) -> str:
    """A settings file's text. Unlike a missing file, one that cannot be read is an error, so it is never replaced."""
    try:
        return Path(path).read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise MnemeError(f"the file cannot be read ({error.strerror})", "Mend that first.", path=path) from error
    except UnicodeDecodeError as error:
        raise MnemeError("the file is not UTF-8", "Save it as UTF-8.", path=path) from error


def require_writable(path: str) -> None:
    """Replacing a file would get round its own permissions, so they are tested as well as its folder's."""
    target = native.realpath(path)
    folder = next(filter(os.path.exists, ancestors(os.path.dirname(target))))
    if not os.path.isdir(folder):
        raise MnemeError("a file is in the way of this folder", "Move it away first.", path=folder)
    for place in filter(os.path.exists, (target, folder)):
        if not (os.access(place, os.W_OK) and os.stat(place).st_mode & stat.S_IWUSR):
            raise MnemeError("it is read-only", "Make it writable first.", path=place)


def require_in_project(root: str, parts: Sequence[Part]) -> None:
    for part in parts:
        require_inside(root, part.path, "Replace the link with a file or folder, or install with --user.")


def left_as_edited(parts: Sequence[Part], remedy: str) -> list[str]:
    """A line for each of mneme's own files that `apply` passed over."""
    edited = [part for part in parts if isinstance(part, OwnFile) and part.is_edited(files.read_text(part.path))]
    return [f"{part.path} has been edited, so it was left as it is. {remedy}" for part in edited]


def apply(parts: Sequence[Part], present: bool, top: str, private: bool = False) -> list[str]:
    """Add or remove the parts, and return the files that changed. Folders below `top` that fall empty go too.

    Every text is worked out first, so that one bad file leaves nothing half done. With `private`, only the user can
    read a new file, since the host may go on to keep keys in it.
    """
    if not present:  # A file with nothing to remove need not even be valid.
        parts = [part for part in parts if _SERVER_NAME in files.read_text(part.path)]
    before = {part.path: read(part.path) for part in parts}
    after = dict(before)
    for part in parts:
        try:
            after[part.path] = part.added_to(after[part.path]) if present else part.removed_from(after[part.path])
        except MnemeError as error:
            raise MnemeError(error.message, error.remedy, path=part.path, line=error.line) from error
    changed = [path for path in after if after[path] != before[path]]
    for path in changed:
        require_writable(path)
    for path in changed:
        is_new = not os.path.lexists(path)
        _store(path, after[path], top)
        if is_new and private:
            os.chmod(path, 0o600)
    return changed


def _store(path: str, text: str, top: str) -> None:
    if text:
        replace_atomically(path, text)
    elif os.path.islink(path):  # The user keeps this file elsewhere, as among their dotfiles.
        replace_atomically(path, "{}\n" if path.endswith(".json") else "")
    else:
        os.unlink(path)
        with suppress(OSError):
            for folder in Path(path).parents:
                if Path(top) not in folder.parents:
                    break
                folder.rmdir()
