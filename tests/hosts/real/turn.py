"""One real, unattended turn of a host against a scripted model.

The host runs with a dummy key and a scratch home, in a network namespace that has only loopback. Its tools and its
hooks really run. Linux only; a user other than root needs unprivileged user namespaces.
"""

import fcntl
import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from tests.hosts.real.dialects import HOSTS, Call, Host, Json, Reply, Step
from tests.support.projects import REPOSITORY

_SECONDS = 300
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


class Turn(NamedTuple):
    results: list[str]  # Of the main agent's tool calls, in order.
    transcript: str  # The main agent's last request.
    tools: str  # The main agent's first request, with the tools and skills on offer.
    delegated: str  # The messages of the sub-agents' requests.
    unused_replies: int
    output: str


def play(host, project, steps, home, prompt="Go on.", model=None, line='exec "$@"'):
    """`line` is the shell command that starts the host, whose program and arguments are its parameters."""
    job = {"host": host, "project": str(project), "steps": steps, "home": str(home), "prompt": prompt, "model": model}
    child = subprocess.run(
        ["unshare", "-n" if os.geteuid() == 0 else "-rn", sys.executable, "-m", __name__],
        input=json.dumps(job | {"line": line}),
        env={"PATH": os.environ["PATH"], "REAL_HOSTS": os.environ["REAL_HOSTS"]},
        cwd=REPOSITORY,
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr
    return Turn(*json.loads(child.stdout))


class ScriptedModel(ThreadingHTTPServer):
    """Records requests and plays back one script per agent; script 0 is the main agent's."""

    def __init__(self, host: Host, steps: Sequence[Step]) -> None:
        self.host = host
        self.scripts: list[list[Reply]] = []
        self.errands: dict[tuple[int, int], str] = {}  # By the script and the reply that they come before.
        self.requests: list[Json] = []
        self.unscripted = 0
        self._lock = threading.Lock()
        self._compile(steps)
        super().__init__(("127.0.0.1", 0), _Handler)

    def _compile(self, steps: Sequence[Step]) -> int:
        def call(step: Step) -> Call:
            return (step[1], step[2]) if step[0] == "tool" else self.host.call(step)

        number = len(self.scripts)
        script: list[Reply] = []
        self.scripts.append(script)
        for step in steps:
            match step:
                case ["say", text]:
                    script.append(text)
                case ["person", pattern]:
                    self.errands[number, len(script)] = pattern
                case ["parallel", *inner]:
                    script.append([call(each) for each in inner])
                case ["agent", *inner]:
                    script += [[each] for each in self.host.delegate(f"Play script #{self._compile(inner)}.")]
                case _:
                    script.append([call(step)])
        return number

    def answer(self, path: str, request: Json) -> Reply | None:
        """Record ``request`` and return the reply scripted for it, or None to refuse it."""
        known = path.endswith(self.host.endpoint)
        if not known or not self.host.is_turn(request):
            return "(not scripted)" if known else None
        messages = [{"role": role, "text": text} for role, text in self.host.messages(request) if text]
        task = re.search(r"Play script #(\d+)\.", "\n".join(m["text"] for m in messages if m["role"] == "user"))
        agent = int(task[1]) if task else 0
        with self._lock:
            if pattern := self.errands.get((agent, sum(each["agent"] == agent for each in self.requests))):
                self._run_as_a_person(pattern, messages)
            self.requests.append({"agent": agent, "messages": messages, "body": request})
            if self.scripts[agent]:
                return self.scripts[agent].pop(0)
            self.unscripted += 1
            # Not every host limits how often a stop hook may continue the turn.
            return "(script exhausted)" if self.unscripted <= 3 else None

    def _run_as_a_person(self, pattern: str, messages: list[Json]) -> None:
        result = [message["text"] for message in messages if message["role"] == "tool"][-1]
        if command := re.search(pattern, result):
            environment = {"PATH": os.environ["PATH"], "HOME": str(self.host.home)}
            subprocess.run(command[0].split(), cwd=self.host.project, env=environment, capture_output=True, check=True)


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_GET(self) -> None:
        self.send_error(404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(self.path.partition("?")[0], request)
        if reply is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.host.events(reply, request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _bring_up_loopback() -> None:
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the network is not cut off"
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def _play_here(
    host: str, project: str, steps: Sequence[Step], home: str, prompt: str, model: str | None, line: str
) -> Turn:
    adapter = HOSTS[host](Path(project), Path(home), model or HOSTS[host].default_model, trust=True)
    program = os.path.join(os.environ["REAL_HOSTS"], host)  # Never one that the machine has.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ScriptedModel(adapter, steps) as server:
        arguments, settings = adapter.launch(f"http://127.0.0.1:{server.server_port}", prompt)
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "SHELL": "/bin/bash", "HOME": home}
        environment |= {"TMPDIR": scratch, "MNEME_SEMANTIC": "off", "MNEME_TIMEOUT": "50", **settings}
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        output = _run(["sh", "-c", line, "sh", program, *arguments], project, environment)
        server.shutdown()
    requests = [request for request in server.requests if not request["agent"]]
    assert requests, output
    messages = requests[-1]["messages"]
    return Turn(
        results=[message["text"] for message in messages if message["role"] == "tool"],
        transcript="\n".join(message["text"] for message in messages),
        tools=json.dumps(requests[0]["body"]),
        delegated=json.dumps([request["messages"] for request in server.requests if request["agent"]]),
        unused_replies=len(server.scripts[0]),
        output=output,
    )


def _run(command: list[str], cwd: str, environment: dict[str, str]) -> str:
    # A file, not a pipe: a process that the host leaves running must not keep us waiting.
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        child = subprocess.Popen(command, cwd=cwd, env=environment, start_new_session=True, **streams)
        try:
            child.wait(_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
        output.seek(0)
        return output.read().decode(errors="replace")


if __name__ == "__main__":
    _bring_up_loopback()
    print(json.dumps(_play_here(**json.load(sys.stdin))))
