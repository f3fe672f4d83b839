"""Reading a hook's payload, and adding to a tool's result."""

import hashlib
import json
from typing import Any

from . import limits

# Hermes coerces arguments between the hooks, and leaves these as they are.
_LASTING_ARGUMENTS = ("path", "content", "command", "code", "patch", "new_string")


def call_in(payload: dict[str, Any]) -> dict[str, Any]:
    """The tool, its arguments, and an id that is the same before and after the call."""
    args = payload.get("args")
    if isinstance(args, dict) and sum(len(v) for v in args.values() if isinstance(v, str)) > limits.ARGUMENT_CHARS:
        args = None
    # A script's calls have no id of their own.
    lasting = [args.get(name) for name in _LASTING_ARGUMENTS] if isinstance(args, dict) else []
    digest = hashlib.sha256(ascii(lasting).encode()).hexdigest()[:16]
    call_id = f"{payload.get('tool_call_id') or ''}:{digest}"
    return {"tool": str(payload.get("tool_name")), "args": args, "call": call_id}


def result_fields(result: Any) -> dict[str, Any]:
    try:
        parsed = json.loads(result or "")
    except (TypeError, ValueError):
        parsed = result
    return parsed if isinstance(parsed, dict) else {"result": parsed}


def has_succeeded(payload: dict[str, Any]) -> bool:
    """Whether a command exited with 0. Another tool's success says nothing of the commands that it ran."""
    return payload.get("tool_name") == "terminal" and result_fields(payload.get("result")).get("exit_code") == 0


def with_notes(result: Any, notes: dict[str, str]) -> str:
    """The result must stay JSON, or Hermes takes the write for one that did not land. The notes come first."""
    fields = {name: value for name, value in result_fields(result).items() if name not in notes}
    return json.dumps(notes | fields, ensure_ascii=False)
