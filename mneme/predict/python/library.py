"""What the functions and methods that scripts edit files with would do."""

import os
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.overlay import Overlay
from mneme.workspace import files

NOT_FOLLOWED = "the Python does something that is not followed"


class Stops(Exception):
    """The script exits or raises."""

    def __init__(self, succeeds: bool = False) -> None:
        self.succeeds = succeeds


@dataclass(frozen=True)
class Named:
    """A module, or something in one, by its dotted name."""

    name: str


@dataclass(eq=False)
class Handle:
    path: str
    mode: str
    keeps_endings: bool
    is_binary: bool = False
    used: bool = False
    overwritten: str | None = None  # In `r+` mode, what has been written since `seek(0)`.


_PURE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pathlib.Path": PurePosixPath,
    "os.path.join": os.path.join,
    "os.path.dirname": os.path.dirname,
    "os.path.basename": os.path.basename,
    "textwrap.dedent": textwrap.dedent,
    "len": len,
    "str": str,
    "list": list,
    "enumerate": lambda *args: list(enumerate(*args)),
}
_PURE_METHODS: dict[type, str] = {
    str: "replace join split rsplit splitlines strip lstrip rstrip startswith endswith count find rfind index lower "
    "upper partition removeprefix removesuffix",
    list: "append extend insert pop index count remove",
    dict: "items keys values",
    PurePosixPath: "joinpath with_suffix with_name",
}
# Calls that touch no file, but whose result is not worked out.
_HARMLESS = re.compile(
    r"(datetime|time|math|random|uuid|re|base64|hashlib|textwrap|string)\..+|json\.(dumps|loads)|codecs\.(de|en)code"
    r"|os\.(getenv|environ\.get)|sys\.std(out|err)\.(write|flush)|repr|int|sorted|sum|min|max|any|all"
    r"|ast\.parse|compile|py_compile\.compile|os\.(listdir|stat|path\.\w+)"
)


def is_unknown(value: object) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(is_unknown, value.items() if isinstance(value, dict) else value))
    return UNKNOWN in str(value) if isinstance(value, str | PurePosixPath) else isinstance(value, Named)


def size_of(value: object) -> int:
    return (
        len(value)
        if isinstance(value, str)
        else sum(size_of(v) + 1 for v in value)
        if isinstance(value, list | tuple)
        else 1
    )


def purely(function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    """Apply one of our own operations to plain values."""
    values = [*args, *keywords.values()]
    if not all(
        isinstance(value, str | int | list | tuple | dict | slice | PurePosixPath | Named | None) for value in values
    ):
        raise CannotTell(NOT_FOLLOWED)
    if any(map(is_unknown, values)):
        return UNKNOWN
    try:
        result = function(*args, **keywords)
    except (TypeError, ValueError, LookupError) as error:
        raise Stops from error
    bounded(size_of(result))
    return result


class Library:
    def __init__(self, overlay: Overlay, cwd: str | None, argv: list[str]) -> None:
        self.overlay, self.cwd, self.argv = overlay, cwd, argv
        self.unflushed: list[Handle] = []

    def _path(self, name: object, follow: bool = True) -> str:
        if not isinstance(name, str | PurePosixPath) or (self.cwd is None and not str(name).startswith("/")):
            raise CannotTell(NOT_FOLLOWED)
        return self.overlay.resolve(os.path.join(self.cwd or "/", name), follow)

    def function(self, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        match name, args:
            case "open" | "io.open", [path, *rest]:
                return self._open(path, *rest, **keywords)
            case "print", _ if isinstance(handle := keywords.get("file"), Handle):
                texts = [value if isinstance(value, str) else purely(str, value) for value in args]
                return self._write(handle, keywords.get("sep", " ").join(texts) + keywords.get("end", "\n"))
            case "print", _:
                return None
            case "sys.exit" | "exit" | "quit" | "SystemExit", _:
                raise Stops(succeeds=args in ([], [0], [None]))
            case "os.makedirs", [path]:
                return self._path_method(path, "mkdir", [], {**keywords, "parents": True})
            case "os.remove" | "os.unlink", [path]:
                return self._path_method(path, "unlink", [], keywords)
            case "os.path.exists", [path]:
                return self._path_method(path, "exists", [], keywords)
            case "pathlib.Path.cwd" | "os.getcwd", []:
                return PurePosixPath(self._path(".")) if name.startswith("pathlib") else self._path(".")
            case "shutil.copy" | "shutil.copy2" | "shutil.copyfile" | "shutil.move" | "os.rename" | "os.replace", [
                old,
                new,
            ]:
                return self._transfer(self._path(old), self._path(new, follow=False), moves="copy" not in name)
            case "os.chdir", [path]:
                self.cwd = self._path(path)
                return None
        if name in _PURE_FUNCTIONS:
            return purely(_PURE_FUNCTIONS[name], *args, **keywords)
        if _HARMLESS.fullmatch(name):
            return purely(lambda *_, **__: UNKNOWN, *args, **keywords)
        raise CannotTell(NOT_FOLLOWED)

    def method(self, receiver: Any, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(receiver, Handle):
            return self._handle_method(receiver, name, args)
        if name in _PURE_METHODS.get(type(receiver), "").split():
            if isinstance(receiver, list) and name in ("append", "insert") and args and isinstance(args[-1], str):
                return purely(lambda *at: getattr(receiver, name)(*at, args[-1]), *args[:-1])
            if isinstance(receiver, list) and is_unknown([receiver, args]):
                raise CannotTell(NOT_FOLLOWED)
            if name == "replace" and [type(value) for value in args[:2]] == [str, str]:
                bounded(receiver.count(args[0]) * len(args[1]))
            if name == "join" and args and isinstance(args[0], str | list | tuple):
                bounded(len(receiver) * len(args[0]))
            if isinstance(receiver, dict):
                return list(getattr(receiver, name)())
            return purely(getattr(type(receiver), name), receiver, *args, **keywords)
        if isinstance(receiver, PurePosixPath):
            return self._path_method(receiver, name, args, keywords)
        if isinstance(receiver, str) and name in ("format", "strftime", "isoformat", "decode", "encode", "hexdigest"):
            return UNKNOWN
        raise CannotTell(NOT_FOLLOWED)

    def _transfer(self, source: str, target: str, moves: bool) -> str:
        kinds = [self.overlay.kind(path) for path in (source, os.path.dirname(target), target)]
        if kinds not in (["file", "folder", None], ["file", "folder", "file"]) or source == target or self.unflushed:
            raise CannotTell(NOT_FOLLOWED)
        self.overlay.put(target, self.overlay.entry(source))
        if moves:
            self.overlay.remove(source)
        return UNKNOWN

    def _path_method(self, name: object, method: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        path, overlay = self._path(name, follow=method != "unlink"), self.overlay
        match method, args:
            case "open", _:
                return self._open(path, *args, **keywords)
            case "read_text", [*encoding]:
                return self._read(self._open(path, "r", -1, *encoding, **keywords))
            case "write_text", [str(text), *encoding]:
                return self._write(self._open(path, "w", -1, *encoding, **keywords), text)
            case "write_bytes", [bytes(data)]:
                return self._write(self._open(path, "w"), files.decode_text(data))
            case "resolve" | "absolute", []:
                return PurePosixPath(path)
            case "exists", []:
                return bool(overlay.kind(path)) if overlay.knows(path) else UNKNOWN
            case "mkdir", [] if keywords.get("exist_ok") or not overlay.kind(path):
                return overlay.make_folders(path)
            case "unlink", [] if overlay.kind(path) in ("file", "link"):
                return overlay.remove(path)
        raise CannotTell(NOT_FOLLOWED)

    def _open(
        self, name: object, mode: Any = "r", buffering: Any = -1, encoding: Any = None, *rest: Any, **more: Any
    ) -> Handle:
        path, newline = self._path(name), more.pop("newline", None)
        usual = mode in ("r", "rt", "r+", "w", "wt", "wb", "a", "at", "ab") and str(encoding).lower() in (
            "none",
            "utf-8",
            "utf8",
        )
        if not usual or rest or more or newline not in (None, "", "\n") or any(h.path == path for h in self.unflushed):
            raise CannotTell(NOT_FOLLOWED)
        needed, kind = (path, "file") if mode[0] == "r" else (os.path.dirname(path), "folder")
        if self.overlay.kind(path) == "folder" or (self.overlay.kind(needed) != kind and self.overlay.knows(needed)):
            raise Stops
        if mode[0] == "w":
            self.overlay.write(path, "")
        elif mode[0] == "a":
            self.overlay.edit(path, str)
        return Handle(path, mode.rstrip("tb"), keeps_endings=newline is not None, is_binary="b" in mode)

    def _handle_method(self, handle: Handle, name: str, args: list[Any]) -> Any:
        match name, args:
            case "read", []:
                return self._read(handle)
            case "readlines", []:
                return purely(re.findall, r"[^\n]*\n|[^\n]+", self._read(handle))
            case "write", [str(text)] if not handle.is_binary:
                return self._write(handle, text)
            case "write", [bytes(data)] if handle.is_binary:
                return self._write(handle, files.decode_text(data))
            case "seek", [0] if handle.mode == "r+" and handle.overwritten is None:
                handle.overwritten = ""
                return 0
            case "truncate", [] | [0] if handle.overwritten is not None and not (args and handle.overwritten):
                self.overlay.write(handle.path, handle.overwritten)
                handle.mode, handle.overwritten = "w", None
                return 0
            case "writelines", [list(lines)] if all(isinstance(line, str) for line in lines):
                return self._write(handle, "".join(lines))
            case "close", []:
                return self.close(handle)
        raise CannotTell(NOT_FOLLOWED)

    def close(self, handle: Handle) -> None:
        handle.mode = ""
        self.unflushed = [other for other in self.unflushed if other is not handle]

    def _read(self, handle: Handle) -> str:
        text = self.overlay.read(handle.path) or ""
        if handle.mode not in ("r", "r+") or handle.used or re.search("[\udc80-\udcff]", text):
            raise CannotTell(NOT_FOLLOWED)
        handle.used = True
        return text if handle.keeps_endings else re.sub(r"\r\n?", "\n", text)

    def _write(self, handle: Handle, text: str) -> str:
        if handle.overwritten is not None:
            handle.overwritten += text
            old, new = files.encode((self.overlay.read(handle.path) or "").replace(UNKNOWN, "")), handle.overwritten
            if UNKNOWN in new or not self.overlay.knows(handle.path):
                raise CannotTell(NOT_FOLLOWED)
            self.overlay.write(handle.path, new + files.decode_text(old[len(files.encode(new)) :]))
            return UNKNOWN
        if handle.mode not in ("w", "a"):
            raise CannotTell(NOT_FOLLOWED)
        self.overlay.edit(handle.path, lambda old: old + text)
        return UNKNOWN
