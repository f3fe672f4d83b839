"""Serve the agent's tools over MCP, on standard input and output or on loopback HTTP."""

import argparse
import os
import secrets

from mneme.errors import MnemeError
from mneme.gate.project import Project
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--http", action="store_true", help="serve http://127.0.0.1:PORT/mcp, with a token that it prints"
    )
    parser.add_argument("--port", type=int, help="implies --http (default: 8765)")
    parser.add_argument("--root", metavar="DIR", help="the project (default: the one here)")
    parser.add_argument("--anywhere", action="store_true", help="outside a project, offer no tools rather than fail")


def run(args: argparse.Namespace) -> int:
    try:
        from mneme.hosts.mcp_server import serve_http, serve_stdio
    except ImportError as error:
        raise MnemeError("the MCP SDK, version 2, is not installed", "Install mneme-gate[mcp].") from error
    if args.port is not None and not 0 < args.port < 65536:
        raise MnemeError(f"{args.port} is not a port", "Give one from 1 to 65535.")
    is_outside = args.anywhere and not args.root and find_root(native.getcwd()) is None
    project = None if is_outside else Project.around(args.root or ".")
    if args.http or args.port:
        port = args.port or 8765
        serve_http(project, port, _announced_token(port))
    else:
        serve_stdio(project)
    return 0


def _announced_token(port: int) -> str:
    chosen = os.environ.get("MNEME_MCP_TOKEN", "").strip()
    token = chosen or secrets.token_urlsafe(32)
    print(f"Serving http://127.0.0.1:{port}/mcp. Each request needs this header:")
    print(f"Authorization: Bearer {'$MNEME_MCP_TOKEN' if chosen else token}", flush=True)
    return token
