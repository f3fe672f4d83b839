"""FORBID_TOOL: a call of one of the host's tools, by a name that is the same in every host."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.model import Rule, ToolUse
from mneme.rules.fields import Fields
from mneme.rules.imports.exemptions import in_words
from mneme.rules.kind import OwnExamples, ToolKind
from mneme.rules.patterns import compiled
from mneme.workspace import globs
from mneme.workspace.tree import Tree

# The tools that most hosts have, each with its other names. Case, `_` and `-` make no difference.
_SAME_TOOLS = (
    "WebFetch web_extract fetch_webpage fetch",
    "WebSearch google_web_search web_run",
    "Bash shell terminal run_shell_command run_in_terminal PowerShell",
    "Read view read_file read_many_files",
    "Write create write_file create_file",
    "Edit StrReplace replace patch apply_patch replace_string_in_file multi_replace_string_in_file "
    "insert_edit_into_file",
    "Grep rg grep_search search_files",
    "Glob file_search",
    "Agent Task subagent invoke_agent delegate_task runSubagent spawn_agent collaborationspawn_agent",
    "Skill activate_skill skill_view",
    "AskUserQuestion AskQuestion ask_user question clarify request_user_input",
)


class Options(NamedTuple):
    names: tuple[str, ...]
    matches: str


class ForbidTool(ToolKind, OwnExamples):
    fields = ("matches",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        fields.refuse_scope("a tool is in no folder")
        names = tuple(_usual_spelling(name.strip()) for name in fields.texts("value"))
        for name in names:
            if not re.fullmatch(r"[\w*{},.-]+(/[\w*{},.-]+)?", name):
                remedy = "Write a name such as WebFetch or github/merge_*, and put its arguments under `matches`."
                raise fields.error("value", f"{name!r} is not the name of a tool", remedy)
        return ", ".join(names), Options(names, fields.pattern("matches"))

    def describe(self, rule: Rule) -> str:
        options: Options = rule.options
        condition = f" with an argument matching `{options.matches}`" if options.matches else ""
        return f"do not use the tool {in_words([f'`{name}`' for name in options.names], 'or')}{condition}"

    def in_tool(self, rule: Rule, use: ToolUse) -> str | None:
        options: Options = rule.options
        named = [given for given in use.names if any(_covers(name, given) for name in options.names)]
        if not named:
            if use.names[0].startswith("/") and any(name.endswith("/*") for name in options.names):
                raise CannotTell(f"this host does not name a tool's server, so `{rule.value}` may not hold")
            return None
        if options.matches:
            pattern = compiled(options.matches)
            if not any(pattern.search(text.encode(errors="replace")) for text in _texts(use.arguments)):
                return None
        return named[0]

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        names = [choice for name in old.options.names for choice in globs.alternatives(name)]
        is_as_wide = all(any(_covers(wider, name) for wider in new.options.names) for name in names)
        return is_as_wide and new.options.matches in ("", old.options.matches)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example is a tool's name, and then an argument if it needs one."""
        name, _, argument = example.strip().partition(" ")
        return self.in_tool(rule, ToolUse((_usual_spelling(name),), {"example": argument})) is not None


def _usual_spelling(name: str) -> str:
    """People also write `mcp__server__tool`, or `mcp__server` for all of a server's tools."""
    if not name.startswith("mcp__"):
        return name
    server, _, tool = name.removeprefix("mcp__").partition("__")
    return f"{server}/{tool or '*'}"


@lru_cache(maxsize=4096)
def _covers(glob: str, name: str) -> bool:
    return any(_is_named(choice, name) for choice in globs.alternatives(glob))


def _is_named(glob: str, name: str) -> bool:
    if "/" in glob and name.startswith("/"):
        server, _, tool = glob.partition("/")  # The server is not known, so only the tool's name can tell.
        return (server == "*" or tool != "*") and fnmatchcase(_folded(name), _folded(f"/{tool}"))
    if "/" in glob:
        return fnmatchcase(_folded(name), _folded(glob))
    if common_name := _common_name(glob):
        return common_name == _common_name(name)
    # Any other name with no server may be that of a host's own tool, or of any server's.
    spellings = (name.rpartition("/")[2], _common_name(name))
    return any(fnmatchcase(_folded(spelling), _folded(glob)) for spelling in spellings)


def _common_name(name: str) -> str:
    """The first name of a tool that most hosts have. For any other it is ""."""
    for group in _SAME_TOOLS:
        if _folded(name) in map(_folded, group.split()):
            return group.split()[0]
    return ""


def _folded(name: str) -> str:
    """Hosts differ in what they make of a server's punctuation. In an MCP tool's name it still parts the words."""
    return re.sub(r"[_.-]", "_" if "/" in name else "", name.lower())


def _texts(value: object) -> Iterator[str]:
    """Each argument as text, at whatever depth."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
        else:
            yield item if isinstance(item, str) else json.dumps(item)


KIND = ForbidTool()
