"""mneme's plugin for Hermes Agent: a client of the `mneme` worker, on the standard library alone."""

import json
from pathlib import Path
from typing import Any

from .hooks import Hooks

_HOOKS = (
    "pre_llm_call",
    "pre_tool_call",
    "post_tool_call",
    "transform_tool_result",
    "pre_verify",
    "transform_llm_output",
    "subagent_start",
    "on_session_end",
    "on_session_finalize",
    "on_session_reset",
)


def register(ctx: Any) -> None:
    hooks = Hooks(is_in_hermes=True)
    for name in _HOOKS:
        ctx.register_hook(name, getattr(hooks, name))
    ctx.register_middleware("llm_request", hooks.llm_request)
    ctx.register_command("mneme", hooks.command, description="Show the decisions in force and the open findings")
    for schema in json.loads(Path(__file__).with_name("tools.json").read_text(encoding="utf-8")):
        ctx.register_tool(
            name=schema["name"],
            toolset="mneme",
            schema=schema,
            handler=hooks.tool(schema["name"]),
            check_fn=hooks.offers_tools,
            description=schema["description"],
        )
