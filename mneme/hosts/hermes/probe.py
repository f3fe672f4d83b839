"""Run by `mneme doctor` under Hermes's Python: loads a plugin folder as Hermes does, and tries two writes.

It may import only the standard library.
"""

import importlib.metadata
import importlib.util
import json
import sys
from contextlib import suppress
from typing import Any
from unittest.mock import Mock


def probe(folder: str) -> dict[str, Any]:
    spec = importlib.util.spec_from_file_location(
        "plugin", f"{folder}/__init__.py", submodule_search_locations=[folder]
    )
    assert spec and spec.loader
    sys.modules["plugin"] = plugin = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(plugin)
    lookups = sys.modules["plugin.host"]
    has_hermes = any(map(importlib.util.find_spec, ("hermes_cli", "hermes_agent")))
    if has_hermes:
        for name in lookups.needed_modules():
            with suppress(Exception):  # Each version has only some of them.
                importlib.import_module(name)

    context = Mock()
    plugin.register(context)
    hooks = dict(call.args for call in context.register_hook.call_args_list)

    def refusal(content: str) -> str:
        args = {"path": "probe.py", "content": content}
        directive = hooks["pre_tool_call"](tool_name="write_file", args=args, session_id="doctor", task_id="doctor")
        return str(directive["message"]) if directive else ""

    return {
        "violating": refusal("forbidden_by_the_doctor\n"),
        "harmless": refusal("allowed\n"),
        "told": hooks["transform_llm_output"](response_text="", session_id="doctor") or "",
        "shadowed": "mneme" in importlib.metadata.entry_points(group="hermes_agent.plugins").names,
        "has_hermes": has_hermes,
        "failed_lookups": lookups.failed_lookups(tools_are_loaded=True) if has_hermes else [],
    }


if __name__ == "__main__":
    print(json.dumps(probe(sys.argv[1])))
