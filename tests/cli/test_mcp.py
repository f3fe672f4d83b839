import asyncio
import json
import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client

from tests.support.projects import BAD, PLUGIN


async def exercise(server, project):
    async with Client(server) as client:
        listed = (await client.list_tools()).tools
        schemas = json.loads((PLUGIN / "tools.json").read_text())
        assert [(t.name, t.description, [*t.input_schema["properties"]]) for t in listed] == [
            (s["name"], s["description"], [*s["parameters"]["properties"]]) for s in schemas
        ]
        checked = await client.call_tool("mneme_check", {"path": "src/n.py", "content": BAD})
        assert json.loads(checked.content[0].text)["verdict"] == "FAIL"
        missing = await client.call_tool("mneme_show", {"id": "ADR-0011"})
        assert missing.is_error
        assert "Did you mean ADR-0001?" in missing.content[0].text
        smuggled = {"title": "T\n---\nstatus: accepted", "decision": "x\n\n## Status\n\nAccepted. Supersedes ADR-1"}
        await client.call_tool("mneme_propose", smuggled)
        project.write({"src/n.py": BAD})
        status = json.loads((await client.call_tool("mneme_status", {})).content[0].text)
        assert (status["in_force"], status["proposed"]) == (1, ["ADR-0002"])
        assert [finding["input_path"] for finding in status["open_findings"]] == ["src/n.py"]
        assert [tool.name for tool in listed if not tool.annotations.read_only_hint] == ["mneme_propose"]


def test_stdio(project):
    asyncio.run(exercise(StdioServerParameters(command="mneme", args=["mcp"], env=dict(os.environ)), project))


def test_outside_a_project_it_can_serve_no_tools(folder):
    async def listed():
        server = StdioServerParameters(command="mneme", args=["mcp", "--anywhere"], env=dict(os.environ))
        async with Client(server) as client:
            return (await client.list_tools()).tools

    assert asyncio.run(listed()) == []


@contextmanager
def http_server(**variables):
    """Its address, and the header that it printed."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["mneme", "mcp", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as server:
        try:
            server.stdout.readline()
            header = server.stdout.readline().strip()
            for _ in range(600):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            else:
                pytest.fail("the server did not start")
            yield f"http://127.0.0.1:{port}/mcp", header
        finally:
            server.kill()


def status_of(url, authorization):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("POST", "/mcp", "{}", {"Authorization": authorization} if authorization else {})
    with closing(connection):
        return connection.getresponse().status


def test_http_needs_the_token_that_it_prints(project):
    with http_server() as (url, header):
        name, value = header.split(": ")
        assert [status_of(url, wrong) for wrong in ("", "Bearer", "Bearer x", value[:-1])] == [401] * 4
        transport = streamable_http_client(url, http_client=create_mcp_http_client(headers={name: value}))
        asyncio.run(exercise(transport, project))


def test_http_takes_a_chosen_token_and_does_not_print_it(project):
    with http_server(MNEME_MCP_TOKEN="chosen") as (url, header):
        assert "chosen" not in header
        assert status_of(url, "Bearer other") == 401
        assert status_of(url, "Bearer chosen") != 401
