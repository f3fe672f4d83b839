"""Run under Hermes's Python: one unattended turn whose only tools are those of the server in the arguments.

Hermes takes servers only from the person's own settings, so the tools are registered directly. Nothing of mneme can be
imported here.
"""

import json
import subprocess
import sys
import threading
from importlib import import_module
from typing import Any

_TOOLSET = "mneme-draft"


class _Server:
    def __init__(self, command: list[str]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self._lock = threading.Lock()
        client = {"name": "hermes", "version": "0"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def _send(self, message: dict[str, Any]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def ask(self, method: str, **params: Any) -> Any:
        assert self._process.stdout
        with self._lock:
            self._send({"id": 1, "method": method, "params": params})
            reply = json.loads(self._process.stdout.readline())
        return reply.get("result") or {"content": [{"text": reply["error"]["message"]}]}

    def handler(self, name: str) -> Any:
        def handle(arguments: dict[str, Any], **_context: Any) -> str:
            return "".join(part["text"] for part in self.ask("tools/call", name=name, arguments=arguments)["content"])

        return handle


def main() -> None:
    server = _Server(sys.argv[1:])
    sys.argv = ["hermes", "--toolsets", _TOOLSET, "--oneshot", sys.stdin.buffer.read().decode()]
    hermes = import_module("hermes_cli.main")  # It is first, since it picks the person's profile as it loads.
    registry = import_module("tools.registry").registry
    for tool in server.ask("tools/list")["tools"]:
        schema = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        registry.register(tool["name"], _TOOLSET, schema, server.handler(tool["name"]))
    hermes.main()


if __name__ == "__main__":
    main()
