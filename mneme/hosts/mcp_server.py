"""The agent's tools, served over the Model Context Protocol."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from mneme.api.tools import TOOL_NAMES, Tools
from mneme.check.judge import judge
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Finding
from mneme.version import VERSION
from mneme.workspace.git import revisions


def serve(project: Project | None, port: int | None) -> None:
    """With no project it offers no tools: a user's install has the host start it in every folder."""
    server = MCPServer("mneme", version=VERSION, log_level="WARNING")
    if project:
        _add_tools(server, project)
    if port is None:
        server.run("stdio")
    else:
        server.run("streamable-http", host="127.0.0.1", port=port)


def _add_tools(server: MCPServer, project: Project) -> None:
    lock = threading.Lock()
    open_findings: list[Finding] = []
    tools = Tools(project, project.root, findings=open_findings)

    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(**args: Any) -> Any:
            try:
                with lock:
                    if method == tools.status:
                        open_findings[:] = _uncommitted_findings(project)
                    return method(**args)
            except (MnemeError, OSError) as error:
                raise ToolError(str(error)) from error

        return call

    for name in TOOL_NAMES:
        # Without these, Codex wants a person's approval for each call.
        hints = ToolAnnotations(read_only_hint=name != "propose", destructive_hint=False, open_world_hint=False)
        server.add_tool(guarded(getattr(tools, name)), name=f"mneme_{name}", annotations=hints)


def _uncommitted_findings(project: Project) -> tuple[Finding, ...]:
    """What stands for the open findings here, since an MCP server is not told which conversation calls it."""
    repository = project.repository
    if repository is None:
        return ()
    comparison = revisions.working_tree_against(project.disk(), repository, repository.commit_id("HEAD"))
    return judge(project.corpus, comparison, policy_tree=comparison.after).violations
