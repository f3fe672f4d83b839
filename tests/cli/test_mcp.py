import asyncio
import json
import os
import socket
import subprocess
import time

import pytest
from mcp import Client, StdioServerParameters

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


def test_http_on_loopback(project):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen(["mneme", "mcp", "--port", str(port)]) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            else:
                pytest.fail("the server did not start")
            asyncio.run(exercise(f"http://127.0.0.1:{port}/mcp", project))
        finally:
            server.kill()
