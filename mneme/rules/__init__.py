"""The table of rule kinds. One more is a module and a row."""

from functools import cache
from importlib import import_module

from mneme.rules.kind import Kind

FOLLOW_LINTER = "FOLLOW_LINTER"

# Each module has a `KIND`. It is imported when a rule first needs it, so that a check starts quickly.
_MODULES = {
    "FORBID_LITERAL": "text.literal",
    "FORBID_PATTERN": "text.pattern",
    "REQUIRE_PATTERN": "text.required_pattern",
    "FORBID_DEPENDENCY": "imports.dependency",
    "FORBID_CALL": "code.call",
    "FORBID_SYNTAX": "code.query",
    "FORBID_CODE": "code.code",
    "REQUIRE_LAYERS": "imports.layers",
    "REQUIRE_INDEPENDENCE": "imports.independence",
    "FORBID_CYCLES": "imports.cycles",
    FOLLOW_LINTER: "imports.linter",
    "FORBID_PATH": "files.forbidden_path",
    "FREEZE_PATH": "files.frozen_path",
    "FORBID_HAND_EDIT": "files.hand_edit",
    "REQUIRE_NAME": "files.required_name",
    "REQUIRE_FILE": "files.required_file",
    "REQUIRE_CHANGE": "work.required_change",
    "FORBID_REMOVAL": "work.removal",
    "FORBID_READ": "work.forbidden_read",
    "REQUIRE_READ": "work.required_read",
    "FORBID_TOOL": "work.tool",
    "FORBID_COMMAND": "work.command",
    "REQUIRE_COMMAND": "work.required_command",
    # These two come only from the peer's memory file.
    "anti_pattern": "text.anti_pattern",
    "constraint": "text.prohibition",
}
DIRECTIVES = tuple(name for name in _MODULES if name.isupper())


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{_MODULES[name]}").KIND
    return kind
