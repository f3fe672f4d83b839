"""The file tools of VS Code's agent, as predictions."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from mneme.errors import CannotTell
from mneme.hosts.hooks import calls, matching
from mneme.hosts.hooks.calls import Call, Tools
from mneme.model import UNKNOWN

READING = re.compile(
    r"read_\w+|get_\w+|list_\w+|\w+_search|search_\w+|view_image|test_failure|fetch_webpage|github_repo|memory"
    r"|manage_todo_list|resolve_memory_file_uri|create_directory|switch_agent|task_complete|await_terminal"
    r"|kill_terminal|terminal_(selection|last_command)|copilot_getNotebookSummary|renderMermaidDiagram"
    r"|vscode_(askQuestions|get_\w+|listCodeUsages)"
)
DELEGATING = ("runSubagent", "execution_subagent")
_RUNNING = ("run_task", "create_and_run_task", "runTests", "run_notebook_cell")
_ELISION = re.compile(r"(?im)^.*\.\.\. ?existing code ?\.\.\..*$\n?")


def predict_call(tool: str, arguments: Any, tools: Tools) -> Call:
    match tool, calls.well_formed(arguments):
        case "read_file", {"filePath": str(path)}:
            return tools.read(path)
        case "grep_search", {"includePattern": str(pattern)}:
            return tools.search(None, pattern)
        case "create_file", {"filePath": str(path), "content": str(content)}:
            return tools.fill(path, content)
        case "replace_string_in_file", {"filePath": str(path), "oldString": "", "newString": str(new)}:
            return tools.fill(path, new)
        case "replace_string_in_file", {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
            return tools.edit(path, partial(_replaced, old, new))
        case "multi_replace_string_in_file", {"replacements": list(replacements)}:
            return tools.edit_each(list(_edits_in(replacements)))
        case "insert_edit_into_file", {"filePath": str(path), "code": str(code)}:
            return tools.write(path, _merged(code))
        case "edit_notebook_file", {"filePath": str(path)} as fields:
            cell = fields.get("newCode") or ""
            return tools.write(path, _merged("\n".join(map(str, cell)) if isinstance(cell, list) else str(cell)))
        case "apply_patch", {"input": str(patch)}:
            return tools.patch(patch)
        case "run_in_terminal", {"command": str(command)}:
            return tools.shell(command, in_background=True)
        case "send_to_terminal", {"command": str(text)}:
            return tools.typed(text)
        case "create_file" | "replace_string_in_file" | "multi_replace_string_in_file" | "insert_edit_into_file", _:
            return calls.MALFORMED
        case "edit_notebook_file" | "apply_patch" | "run_in_terminal", _:
            return calls.MALFORMED
    if tool in DELEGATING:
        return calls.delegation(in_background=False)
    if tool in _RUNNING:
        return calls.RUNS_CODE
    return calls.READ_ONLY if READING.fullmatch(tool) else calls.other_tool(tool)


def _edits_in(replacements: list[Any]) -> Iterator[calls.Edit]:
    for replacement in replacements:
        match calls.well_formed(replacement):
            case {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
                yield path, partial(_replaced, old, new)


def _replaced(old: str, new: str, text: str) -> str:
    """Failing these matches, VS Code takes a similar one, or has a model repair the edit."""
    old, new = matching.with_lf(old), matching.with_lf(new)
    if old in text:
        return matching.replace_exactly(text, old, new, everywhere=False)
    lines, wanted = text.split("\n"), old.strip("\n").split("\n")
    starts = list(matching.trimmed_matches(lines, wanted))
    if len(starts) != 1:
        raise CannotTell("the text to replace is not in the file exactly once")
    start, end = starts[0], starts[0] + len(wanted)
    return "\n".join([*lines[:start], matching.indented(new.strip("\n"), lines[start]), *lines[end:]])


def _merged(code: str) -> str:
    """A file that holds this code. The editor decides where it goes, so the rest is not known."""
    stretches = [stretch for stretch in _ELISION.split(code) if stretch.strip()]
    return f"\n{UNKNOWN}\n".join(["", *stretches, ""]).strip("\n")
