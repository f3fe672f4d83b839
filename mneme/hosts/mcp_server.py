"""The agent's tools, served over the Model Context Protocol."""

import functools
import hmac
import threading
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mneme.api.tools import TOOL_NAMES, Tools
from mneme.check.judge import judge
from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.model import Finding
from mneme.version import VERSION
from mneme.workspace.git import revisions

_LOOPBACK = "127.0.0.1"
_NO_TOKEN = "Send the header `Authorization: Bearer TOKEN`, with the token that `mneme mcp` printed.\n"


def serve_stdio(project: Project | None) -> None:
    _server(project).run("stdio")


def serve_http(project: Project | None, port: int, token: str) -> None:
    """Every user of the machine can reach a loopback port, so each request must bear the token."""
    import uvicorn

    app = _server(project).streamable_http_app(host=_LOOPBACK)
    uvicorn.run(_requiring(token, app), host=_LOOPBACK, port=port, log_level="warning")


def _server(project: Project | None) -> MCPServer:
    """With no project it offers no tools: a user's install has the host start it in every folder."""
    server = MCPServer("mneme", version=VERSION, log_level="WARNING")
    if project:
        _add_tools(server, project)
    return server


def _requiring(token: str, app: ASGIApp) -> ASGIApp:
    refusal = PlainTextResponse(_NO_TOKEN, status_code=401, headers={"WWW-Authenticate": "Bearer"})

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = dict(scope.get("headers", ())).get(b"authorization", b"").partition(b" ")
        has_token = scheme.lower() == b"bearer" and hmac.compare_digest(given.strip(), token.encode())
        await (app if has_token or scope["type"] == "lifespan" else refusal)(scope, receive, send)

    return guarded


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
