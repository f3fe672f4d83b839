"""The MCP server that the agent starts. It notes each call in a file, from which mneme shows the progress."""

import functools
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.hosts.drafter.tools import TOOL_NAMES, DraftingTools
from mneme.render.phrases import one_line
from mneme.version import VERSION

_DOING = {
    "files": "listing {glob}",
    "read": "reading {path}",
    "grep": "searching for {pattern}",
    "reference": "reading the kinds of rule",
    "try": "trying {rule}",
    "propose": "proposing {title}",
}


def serve(root: str, progress_file: str) -> None:
    class Server(MCPServer):
        async def list_tools(self) -> list[Tool]:
            Path(progress_file).with_name("listed").touch()
            return await super().list_tools()

    server = Server("mneme", version=VERSION, log_level="WARNING")
    tools = DraftingTools(Project(root))
    lock = threading.Lock()

    def noted(name: str) -> Callable[..., Any]:
        method = getattr(tools, name)

        @functools.wraps(method)
        def call(**arguments: Any) -> Any:
            with lock:
                with open(progress_file, "a", encoding="utf-8") as progress:
                    print(one_line(" ".join(_DOING[name].format(**arguments).split()), 60), file=progress)
                try:
                    return method(**arguments)
                except (MnemeError, OSError) as error:
                    raise ToolError(str(error)) from error

        return call

    for name in TOOL_NAMES:
        # Without these, Codex wants a person's approval for each call.
        hints = ToolAnnotations(read_only_hint=name != "propose", destructive_hint=False, open_world_hint=False)
        server.add_tool(noted(name), name=f"mneme_{name}", annotations=hints, structured_output=False)
    server.run("stdio")


if __name__ == "__main__":
    serve(*sys.argv[1:])
