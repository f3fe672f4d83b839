"""A host's tool in the one spelling that rules use, and the files that its reading tools name."""

import glob
import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from mneme import limits
from mneme.commands.reading import files_read_by_tool
from mneme.model import Read, ToolUse
from mneme.predict.prediction import Prediction
from mneme.workspace.platforms import native

_MCP = "mcp__"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_READING_WORDS = {"get", "list", "read", "search", "find", "view", "fetch", "query", "show", "stop", "wait", "memory"}
_WRITING_WORDS = {"write", "edit", "patch", "replace", "create", "delete", "move", "rename", "run", "exec", "apply"}
_ASKING_WORDS = {"get", "list", "read", "search", "find", "view", "show"}
_MORE_THAN_ASKING = _WRITING_WORDS | {"and", "or"}
_PATH_OR_CODE = re.compile(r"(?i)path|file|dir|destination|^(command|cmd|code|script|patch|diff)$")


def of(tool: str, arguments: Any, separator: str = "") -> ToolUse:
    """`separator` is for a tool of an MCP server, in a host that puts no prefix before the server's name."""
    given = arguments if isinstance(arguments, dict) else {"input": arguments}
    if tool.startswith(_MCP):
        server, _, name = tool.removeprefix(_MCP).partition("__")
        # A plugin's server is `plugin_PLUGIN_SERVER`.
        inner = [end for _, end in _splits(server, "_")] if server.startswith("plugin_") else []
        return ToolUse(tuple(f"{each}/{name}" for each in (server, *inner)), given)
    if tool.startswith("MCP:"):  # The server is not named.
        return ToolUse(("/" + tool.removeprefix("MCP:"),), given)
    if tool.startswith("mcp_"):
        tool, separator = tool.removeprefix("mcp_"), "_"
    names = [f"{server}/{name}" for server, name in _splits(tool, separator)] if separator else []
    return ToolUse(tuple(names) or (tool,), given)


def _splits(text: str, separator: str) -> list[tuple[str, str]]:
    pieces = text.split(separator)
    return [(separator.join(pieces[:end]), separator.join(pieces[end:])) for end in range(1, len(pieces))]


def added_to(prediction: Prediction, use: ToolUse, cwd: str) -> Prediction:
    """The prediction with its tool, and with the files that an MCP server's tool for reading names."""
    names = (native.expanduser("~") + name[1:] if name.startswith("~/") else name for name in files_read_by_tool(use))
    reads = reads_of((native.join(cwd, name) for name in names), is_shown=True)
    if not (prediction.changes or prediction.commands) and _only_asks_a_service(use):
        prediction = Prediction(read_only=True)  # To look at the project before and after it would be wasted.
    return prediction._replace(tool=use, reads=(*prediction.reads, *reads))


def _only_asks_a_service(use: ToolUse) -> bool:
    """Whether this is an MCP tool such as `github/list_issues`, which is given no path and no code."""
    server, _, name = use.names[0].rpartition("/")
    words = [word.lower() for word in _WORD.findall(name)]
    is_a_question = bool(server and words) and words[0] in _ASKING_WORDS and _MORE_THAN_ASKING.isdisjoint(words)
    return is_a_question and not any(_PATH_OR_CODE.search(str(argument)) for argument in use.arguments)


def reads_of(paths: Iterable[str], is_shown: bool) -> tuple[Read, ...]:
    """The paths are absolute."""
    usable = (path for path in paths if "\0" not in path and path == path.encode(errors="replace").decode())
    return tuple(Read(native.normpath(path), native.realpath(path), is_shown) for path in usable)


def searched(folder: str, pattern: object) -> list[str]:
    """What a search names: its file or folder, and the files directly in that folder that its glob picks."""
    if not isinstance(pattern, str) or not pattern or "\0" in folder + pattern or not os.path.isdir(folder):
        return [folder]
    return [folder, *expanded(folder, pattern.removeprefix("**/"))]


def expanded(folder: str, pattern: str) -> list[str]:
    """No folder is walked for `**`, which may take long."""
    names = islice(glob.iglob(pattern, root_dir=folder), limits.FILES_READ) if "\0" not in pattern else ()
    return [native.join(folder, name) for name in names]


def caveat_for_unknown(tool: str, use: ToolUse, is_the_hosts_own: bool = True) -> str:
    """What the person is told of a tool that is not predicted, or "" if it does not look as if it writes files.

    Most tools of a server or a plugin act on some service, so those count only if they are given a path or code.
    """
    words = {word.lower() for word in _WORD.findall(use.names[-1].rpartition("/")[2])}
    if words & _READING_WORDS and not words & _WRITING_WORDS:
        return ""
    is_added = "/" in use.names[-1] or not is_the_hosts_own
    if is_added and not any(_PATH_OR_CODE.search(str(name)) for name in use.arguments):
        return ""
    return f"the tool {tool} is not known to the gate, so what it writes is not prevented, only found afterwards."
