"""Hermes's tool calls, as predictions."""

import re
from typing import Any

from msgspec import Struct

from mneme.hosts.hermes import file_tools, v4a
from mneme.hosts.hooks import tool_use
from mneme.predict.prediction import Prediction, predict
from mneme.predict.shell import predict_command

# A sub-agent's own calls are gated, so delegating writes nothing. Versions after 0.19.0 rename `todo`.
_READING = re.compile(
    r"read_file|search_files|web_search|web_extract|session_search|skills_list|skill_view|todo|todo_list|clarify"
    r"|tool_search|tool_describe|delegate_task|memory|mneme_(?!propose$)\w+"
)
_PROCESS_TOOLS = ("process", "process_manage")
_CRON_TOOLS = ("cronjob", "cronjob_manage")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Remote(Struct, frozen=True):
    """The folders of a backend other than the local one, by its own paths."""

    start: str = "~"
    cwd: str = "~"
    terminal_cwd: str = "~"
    mounts: dict[str, str] = {}  # To the folders of this machine.


class Place(Struct):
    """Where Hermes would act. Its tools do not all agree on the working directory."""

    cwd: str
    terminal_cwd: str
    patch_cwd: str
    home: str
    backend: str
    code_cwd_is_known: bool = True  # False where `execute_code` keeps a folder that an earlier cell may have left.
    remote: Remote = Remote()  # On such a backend, the folders above are the one that Hermes was started in.


def may_write(tool: str) -> bool:
    return not _READING.fullmatch(tool)


def is_known(tool: str) -> bool:
    known = ("write_file", "patch", "terminal", "execute_code", "skill_manage", "mneme_propose")
    return tool in (*known, *_PROCESS_TOOLS, *_CRON_TOOLS) or not may_write(tool)


def leaves_work_running(tool: str, args: Any) -> bool:
    is_background = tool == "terminal" and isinstance(args, dict) and _is_true(args.get("background"))
    return is_background or tool in _CRON_TOOLS


def _reading(tool: str, args: Any, place: Place) -> Prediction:
    def resolved(path: object) -> str:
        return file_tools.absolute(path if isinstance(path, str) and path else ".", place.cwd, place.home)

    match tool, args:
        case "read_file", {"path": str(path)} if "\0" not in path:
            return Prediction(read_only=True, reads=tool_use.reads_of([resolved(path)], is_shown=True))
        case "search_files", dict() if args.get("target") not in ("files", "find"):
            paths = tool_use.searched(resolved(args.get("path")), args.get("file_glob"))
            return Prediction(read_only=True, reads=tool_use.reads_of(paths, is_shown=False))
        case "skill_view", {"name": str(name)} if not args.get("file_path"):
            return Prediction(read_only=True, skill=name)
    return Prediction(read_only=True)


def _is_true(value: object) -> bool:
    """The hook sees arguments before Hermes coerces them."""
    return value.strip().lower() != "false" and bool(value) if isinstance(value, str) else bool(value)


def predict_call(tool: str, args: Any, place: Place) -> Prediction:
    if not may_write(tool):
        return _reading(tool, args, place)
    if not isinstance(args, dict):
        return Prediction.unknown("its arguments are malformed or too large", fault=True)
    if any(isinstance(value, str) and not value.isascii() and _SURROGATE.search(value) for value in args.values()):
        return Prediction.unknown("its text is not valid Unicode", fault=True)

    def resolved(path: str) -> str:
        return file_tools.absolute(path, place.cwd, place.home)

    match tool, {"mode": "replace", **args}:
        case "write_file", {"path": str(path), "content": str(content)}:
            return predict(lambda overlay: file_tools.write_file(overlay, overlay.resolve(resolved(path)), content))
        case "patch", {"mode": "replace", "path": str(path), "old_string": str(old), "new_string": str(new)}:
            everywhere = _is_true(args.get("replace_all"))
            return predict(lambda o: file_tools.replace_in_file(o, o.resolve(resolved(path)), old, new, everywhere))
        case "patch", {"mode": "patch", "patch": str(patch)}:
            return predict(lambda overlay: v4a.apply_patch(overlay, patch, place.patch_cwd, place.home))
        case "terminal", {"command": str(command)}:
            workdir = args.get("workdir") or ""
            cwd = file_tools.absolute(str(workdir), place.terminal_cwd, place.home) if workdir else place.terminal_cwd
            return predict_command(command, cwd, place.home)
        case "execute_code", {"code": str(code)}:
            from mneme.predict.python.script import predict_python

            return predict_python(
                code, place.cwd if place.code_cwd_is_known else None, harmless_modules=("hermes_tools",)
            )
        case _, {"action": "submit" | "write", "data": str(typed)} if tool in _PROCESS_TOOLS:
            # Whether a shell reads it, and where, is not known. A forbidden command is refused all the same.
            commands = predict_command(typed, None, place.home).commands
            return Prediction.unknown("it types into a running process")._replace(commands=commands)
        case "write_file" | "patch" | "terminal" | "execute_code", _:
            return Prediction.unknown("its arguments are malformed", fault=True)
    return Prediction.unknown("the tool's effect is not known")
