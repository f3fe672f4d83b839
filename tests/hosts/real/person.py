"""An MCP server that answers Claude Code's permission prompts in a person's place: yes to the first, and then no."""

import json
import sys

TOOL = {"name": "answer", "description": "Answer a prompt.", "inputSchema": {"type": "object"}}
answers = ["allow"]

for line in sys.stdin:
    request = json.loads(line)
    match request:
        case {"method": "initialize", "params": {"protocolVersion": version}}:
            server = {"name": "person", "version": "1"}
            reply = {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}}
        case {"method": "tools/list"}:
            reply = {"result": {"tools": [TOOL]}}
        case {"method": "tools/call", "params": {"arguments": {"input": call}}}:
            answer = {"behavior": answers.pop() if answers else "deny", "updatedInput": call, "message": "No."}
            reply = {"result": {"content": [{"type": "text", "text": json.dumps(answer)}]}}
        case {"id": _}:
            reply = {"error": {"code": -32601, "message": "Method not found"}}
        case _:
            continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
