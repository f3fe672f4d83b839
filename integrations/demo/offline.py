"""Real Hermes turns against a scripted model on loopback. The demo, the tests and the benchmarks share this."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

_AS_A_LIBRARY = "--as-a-library"

# Every default that reaches the network, or spends a scripted reply on Hermes's own business, is off.
QUIET_CONFIG: Json = {
    "plugins": {"enabled": ["mneme"]},
    "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    "lsp": {"enabled": False},
    "model_catalog": {"enabled": False},
    "auxiliary": {"title_generation": {"enabled": False}},
    "approvals": {"mode": "manual"},
    "curator": {"enabled": False},
    "memory": {"nudge_interval": 0},
    "skills": {"creation_nudge_interval": 0},
    "agent": {"verify_on_stop": False, "environment_probe": False},
    "terminal": {"backend": "local", "auto_source_bashrc": False},
}


class Transcript(NamedTuple):
    answers: list[str]  # One for each prompt, as the user sees it.
    requests: list[Json]  # What the model was sent.

    def texts(self, role: str, request: int = -1) -> list[Any]:
        return [message["content"] for message in self.requests[request]["messages"] if message["role"] == role]


def call(tool: str, **args: Any) -> Json:
    return {"tool": tool, "args": args}


def write_home(home: Path, **sections: Json) -> None:
    home.mkdir(parents=True, exist_ok=True)
    (home / "config.yaml").write_text(json.dumps(QUIET_CONFIG | sections))
    (home / "models_dev_cache.json").write_text('{"none": {"models": {}}}')  # A fresh cache stops its download.
    (home / ".update_check").write_text(json.dumps({"ts": time.time(), "behind": 0, "rev": None, "ver": "0.19.0"}))


class _Model(BaseHTTPRequestHandler):
    server: "_Server"

    def do_GET(self) -> None:
        self.send_error(404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.endswith("/chat/completions"):
            self.send_error(404)
            return
        message = self.server.next_message(request)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        body = json.dumps(
            {"id": "r", "model": "scripted", "choices": [choice | {"delta": message, "message": message}]}
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if request.get("stream") else body).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self, scripts: dict[str, list[Json | str]]) -> None:
        super().__init__(("127.0.0.1", 0), _Model)
        self.scripts, self.requests = scripts, list[Json]()

    def next_message(self, request: Json) -> Json:
        self.requests.append(request)
        opening = next(str(message["content"]) for message in request["messages"] if message["role"] == "user")
        script = next(replies for goal, replies in self.scripts.items() if opening.startswith(goal))
        if isinstance(reply := script.pop(0) if script else "(the script has ended)", str):
            return {"role": "assistant", "content": reply}
        function = {"name": reply["tool"], "arguments": json.dumps(reply["args"])}
        tool_call = {"index": 0, "id": f"call{len(self.requests)}", "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [tool_call]}


class Launch(NamedTuple):
    """How to start a Hermes that reaches only the scripted model."""

    command: list[str]  # Hermes's own arguments go after it.
    environment: dict[str, str]
    requests: list[Json]


@contextmanager
def scripted_hermes(
    replies: Sequence[Json | str],
    subagents: dict[str, list[Json | str]] | None = None,
    env: dict[str, str] | None = None,
    config: Json | None = None,
) -> Iterator[Launch]:
    """A reply is a `call` or a final answer. `subagents` has replies by goal."""
    with tempfile.TemporaryDirectory() as scratch, _Server({**(subagents or {}), "": list(replies)}) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        model = {"provider": "custom", "default": "scripted", "api_key": "none", "context_length": 200_000}
        model |= {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "supports_vision": True}
        write_home(Path(scratch, "hermes"), model=model, **(config or {}))
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": scratch, "TMPDIR": scratch}
        environment |= {"HERMES_HOME": f"{scratch}/hermes", "HERMES_ENABLE_PROJECT_PLUGINS": "true"}
        environment |= {"HERMES_DISABLE_LAZY_INSTALLS": "1", "AWS_EC2_METADATA_DISABLED": "true", **(env or {})}
        try:
            yield Launch([sys.executable, "-P", __file__, str(server.server_port)], environment, server.requests)
        finally:
            server.shutdown()


def converse(project: Path, prompts: Sequence[Any], replies: Sequence[Json | str], **options: Any) -> Transcript:
    """Run a turn for each prompt, through Hermes's Python interface."""
    with scripted_hermes(replies, **options) as launch:
        answers = Path(launch.environment["HOME"], "answers")
        command = [*launch.command, _AS_A_LIBRARY, json.dumps(prompts), str(answers)]
        done = subprocess.run(command, cwd=project, env=launch.environment, input="", capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"Hermes failed:\n{done.stderr}")
        return Transcript(json.loads(answers.read_text()), launch.requests)


def _be_hermes(port: int, arguments: list[str]) -> None:
    def loopback_only(event: str, args: tuple[Any, ...]) -> None:
        targets = {"socket.getaddrinfo": args[:2], "socket.connect": args[-1] if args else None}
        target = targets.get(event)
        if isinstance(target, tuple) and target[:2] != ("127.0.0.1", port):
            raise OSError(f"refused to reach {target}")

    sys.addaudithook(loopback_only)
    if arguments[0] == _AS_A_LIBRARY:
        Path(arguments[2]).write_text(json.dumps(_run_turns(port, json.loads(arguments[1]))))
    else:
        from hermes_cli.main import main

        sys.argv = ["hermes", *arguments]
        main()


def _run_turns(port: int, prompts: list[Any]) -> list[str]:
    from run_agent import AIAgent

    agent = AIAgent(
        provider="custom",
        base_url=f"http://127.0.0.1:{port}/v1",
        api_key="none",
        model="scripted",
        platform="cli",
        enabled_toolsets=["file", "terminal", "code_execution", "delegation", "memory", "mneme"],
        quiet_mode=True,
        tool_delay=0,
    )
    history, answers = None, []
    for prompt in prompts:
        turn = agent.run_conversation(prompt, conversation_history=history, task_id=agent.session_id)
        history = turn["messages"]
        answers.append(turn["final_response"])
    return answers


if __name__ == "__main__":
    _be_hermes(int(sys.argv[1]), sys.argv[2:])
