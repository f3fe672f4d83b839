"""What the functions and methods that scripts edit files with would do."""

import os
import re
import textwrap
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.overlay import Overlay
from mneme.predict.python.open_files import OpenFiles
from mneme.predict.python.values import (
    NOT_FOLLOWED,
    OpenFile,
    ScriptEnds,
    as_text,
    computed,
    is_unknown,
    require_plain,
)
from mneme.workspace import files
from mneme.workspace.platforms import native

_PURE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pathlib.Path": PurePosixPath,
    "os.path.join": native.join,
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
_HARMLESS_FUNCTIONS = re.compile(
    r"(datetime|time|math|random|uuid|re|base64|hashlib|textwrap|string)\..+|json\.(dumps|loads)|codecs\.(de|en)code"
    r"|os\.(getenv|environ\.get)|sys\.std(out|err)\.(write|flush)|repr|int|sorted|sum|min|max|any|all"
    r"|ast\.parse|compile|py_compile\.compile|os\.(listdir|stat|path\.\w+)"
)
_HARMLESS_METHODS = ("format", "strftime", "isoformat", "decode", "encode", "hexdigest")


class Library:
    """The standard library, as it acts on an overlay."""

    def __init__(self, overlay: Overlay, cwd: str | None, argv: list[str]) -> None:
        self.overlay, self.cwd, self.argv = overlay, cwd, argv
        self.files = OpenFiles(overlay)

    def _path(self, name: object, follow: bool = True) -> str:
        if not isinstance(name, str | PurePosixPath):
            raise CannotTell(NOT_FOLLOWED)
        if self.cwd is None and not native.isabs(str(name)):
            raise CannotTell("the working directory is not known")
        return self.overlay.resolve(native.join(self.cwd or "/", name), follow)

    def function(self, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        match name, args:
            case "open" | "io.open", [path, *rest]:
                return self._path_method(path, "open", rest, keywords)
            case "print", _:
                return self._print(args, keywords)
            case "sys.exit" | "exit" | "quit" | "SystemExit", _:
                raise ScriptEnds(succeeds=args in ([], [0], [None]))
            case "os.makedirs", [path]:
                return self._path_method(path, "mkdir", [], keywords)
            case "os.remove" | "os.unlink", [path]:
                return self._path_method(path, "unlink", [], keywords)
            case "os.path.exists", [path]:
                return self._path_method(path, "exists", [], keywords)
            case "os.getcwd", []:
                return self._path(".")
            case "pathlib.Path.cwd", []:
                return PurePosixPath(self._path("."))
            case "shutil.copy" | "shutil.copy2" | "shutil.copyfile", [source, target]:
                self.overlay.note_read(self.cwd, str(source))
                return self._copy(self._path(source), self._path(target, follow=False))
            case "shutil.move" | "os.rename" | "os.replace", [source, target]:
                self._copy(self._path(source), self._path(target, follow=False))
                self.overlay.remove(self._path(source))
                return UNKNOWN
            case "os.chdir", [path]:
                self.cwd = self._path(path)
                return None
        if name in _PURE_FUNCTIONS:
            return computed(_PURE_FUNCTIONS[name], *args, **keywords)
        if _HARMLESS_FUNCTIONS.fullmatch(name):
            require_plain([*args, *keywords.values()])
            return UNKNOWN
        raise CannotTell(NOT_FOLLOWED)

    def method(self, receiver: Any, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(receiver, OpenFile):
            return self.files.method(receiver, name, args)
        if name in _PURE_METHODS.get(type(receiver), "").split():
            return _pure_method(receiver, name, args, keywords)
        if isinstance(receiver, PurePosixPath):
            return self._path_method(receiver, name, args, keywords)
        if isinstance(receiver, str) and name in _HARMLESS_METHODS:
            return UNKNOWN
        raise CannotTell(NOT_FOLLOWED)

    def _print(self, args: list[Any], keywords: dict[str, Any]) -> None:
        file = keywords.get("file")
        if not isinstance(file, OpenFile):
            return
        separator, end = keywords.get("sep", " "), keywords.get("end", "\n")
        if not isinstance(separator, str) or not isinstance(end, str):
            raise CannotTell(NOT_FOLLOWED)
        self.files.write(file, separator.join(map(as_text, args)) + end)

    def _copy(self, source: str, target: str) -> str:
        """Only the plain case is followed: one file, to a file's name in a folder that exists."""
        kind = self.overlay.kind
        is_plain = kind(source) == "file" and kind(os.path.dirname(target)) == "folder"
        if not is_plain or kind(target) not in ("file", None) or source == target or self.files.unflushed:
            raise CannotTell(NOT_FOLLOWED)
        self.overlay.put(target, self.overlay.entry(source))
        return UNKNOWN

    def _path_method(self, name: object, method: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        path = self._path(name, follow=method != "unlink")
        overlay = self.overlay
        mode = args[0] if args else keywords.get("mode", "r")
        if method in ("read_text", "read_bytes") or (method == "open" and str(mode).startswith("r")):
            overlay.note_read(self.cwd, str(name))
        match method, args:
            case "open", _:
                return self.files.open(path, *args, **keywords)
            case "read_text", [*encoding]:
                return self.files.read(self.files.open(path, "r", -1, *encoding, **keywords))
            case "write_text", [str(text), *encoding]:
                return self.files.write(self.files.open(path, "w", -1, *encoding, **keywords), text)
            case "write_bytes", [bytes(data)]:
                return self.files.write(self.files.open(path, "w"), files.decode_text(data))
            case "resolve" | "absolute", []:
                return PurePosixPath(path)
            case "exists", []:
                return bool(overlay.kind(path)) if overlay.knows(path) else UNKNOWN
            case "mkdir", [] if keywords.get("exist_ok") or not overlay.kind(path):
                return overlay.make_folders(path)
            case "unlink", [] if overlay.kind(path) in ("file", "link"):
                return overlay.remove(path)
        raise CannotTell(NOT_FOLLOWED)


def _pure_method(receiver: Any, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
    match receiver, name, args:
        case dict(), _, _:
            return list(getattr(receiver, name)())
        # A list can take a text that is only partly known.
        case list(), "append", [str(text)]:
            return receiver.append(text)
        case list(), "insert", [int(index), str(text)]:
            return receiver.insert(index, text)
        case list(), _, _ if is_unknown([receiver, args]):
            raise CannotTell(NOT_FOLLOWED)
        # The size of these results is checked before they are built.
        case str(), "replace", [str(old), str(new), *_]:
            bounded(receiver.count(old) * len(new))
        case str(), "join", [str() | list() | tuple() as items]:
            bounded(len(receiver) * len(items))
    return computed(getattr(type(receiver), name), receiver, *args, **keywords)
