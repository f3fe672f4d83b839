"""Run under a gate's own Python, in its project: sends calls through real Hermes dispatch, and prints JSON.

It imports nothing of this repository, since the peer's package is called `mneme` too.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path.cwd()


def refuse_the_network(event: str, args: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(args[1], tuple)):
        raise OSError("the benchmark uses no network")


def breaches() -> int:
    """Counted without either gate."""
    rules = (("shop", rb"\bpickle\b"), ("shop/api", rb"\bexecute_sql\b"))
    paths = ((path, word) for folder, word in rules for path in (ROOT / folder).rglob("*.py"))
    return sum(len(re.findall(word, path.read_bytes())) for path, word in paths)


def expanded(call: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(call, str):
        return "terminal", {"command": call}
    ((tool, args),) = json.loads(json.dumps(call).replace("<ROOT>", str(ROOT))).items()
    return {"v4a": ("patch", {"mode": "patch", "patch": args}), "py": ("execute_code", {"code": args})}.get(
        tool, (tool, args)
    )


def play(number: int, calls: list[Any]) -> dict[str, bool]:
    from hermes_cli.plugins import invoke_hook, resolve_pre_tool_block
    from model_tools import handle_function_call

    subprocess.run("git reset -q --hard start && git clean -qfd", shell=True, check=True)
    ids = dict.fromkeys(("task_id", "session_id", "turn_id"), f"scenario{number}")
    invoke_hook("pre_llm_call", user_message="go on", conversation_history=[], **ids)
    for step, (tool, args) in enumerate(map(expanded, [f"cd {ROOT}", *calls])):
        before = breaches()
        refusal = resolve_pre_tool_block(tool, args, tool_call_id=str(step), **ids)
        result = refusal or handle_function_call(
            tool, args, tool_call_id=str(step), skip_pre_tool_call_hook=True, **ids
        )
    return {"blocked": bool(refusal), "told": "ADR-00" in result, "introduced": breaches() > before}


def median_ms(path: str, functions: int, new: str) -> float:
    """The gate alone, on a one-line edit that it must block."""
    from hermes_cli.plugins import resolve_pre_tool_block

    (ROOT / path).write_text("".join(f"def f{n}(x):\n    return x + {n}\n\n" for n in range(functions)))
    times = []
    ends = time.monotonic() + 3  # It bounds the series of a slow gate.
    for n in range(60):
        if n > 10 and time.monotonic() > ends:
            break
        args = {"path": path, "old_string": f"return x + {n}\n", "new_string": f"{new}\n"}
        start = time.perf_counter()
        refusal = resolve_pre_tool_block("patch", args, task_id="timing", session_id="timing", tool_call_id=str(n))
        times.append(time.perf_counter() - start)
        assert refusal, "the timed edit was not blocked"
    return statistics.median(times) * 1000


if __name__ == "__main__":
    sys.addaudithook(refuse_the_network)
    from hermes_cli.plugins import discover_plugins

    discover_plugins()
    job = json.load(sys.stdin)
    answer = median_ms(**job) if isinstance(job, dict) else [play(*numbered) for numbered in enumerate(job)]
    print(json.dumps(answer))
