"""The agent's tools, served over the Model Context Protocol."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.gate.tools import TOOL_NAMES, Tools
from mneme.version import VERSION


def serve(project: Project | None, port: int | None) -> None:
    """With no project it offers no tools: a user's install has the host start it in every folder."""
    server = MCPServer("mneme", version=VERSION, log_level="WARNING")
    if project:
        _add_tools(server, Tools(project, project.root))
    if port is None:
        server.run("stdio")
    else:
        server.run("streamable-http", host="127.0.0.1", port=port)


def _add_tools(server: MCPServer, tools: Tools) -> None:
    lock = threading.Lock()

    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(**args: Any) -> Any:
            try:
                with lock:
                    return method(**args)
            except (MnemeError, OSError) as error:
                raise ToolError(str(error)) from error

        return call

    for name in TOOL_NAMES:
        # Without these, Codex wants a person's approval for each call.
        hints = ToolAnnotations(read_only_hint=name != "propose", destructive_hint=False, open_world_hint=False)
        server.add_tool(guarded(getattr(tools, name)), name=f"mneme_{name}", annotations=hints)
