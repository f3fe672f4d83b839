"""The table of rule kinds. One more is a module and a row."""

from functools import cache
from importlib import import_module

from mneme.rules.kind import Kind

# Each module has a `KIND`. It is imported when a rule first needs it, so that a check starts quickly.
_MODULES = {
    "FORBID_LITERAL": "literal",
    "FORBID_PATTERN": "pattern",
    "REQUIRE_PATTERN": "required_pattern",
    "FORBID_DEPENDENCY": "dependency",
    "FORBID_CALL": "call",
    "FORBID_SYNTAX": "query",
    "FORBID_CODE": "code",
    "REQUIRE_LAYERS": "layers",
    "REQUIRE_INDEPENDENCE": "independence",
    "FORBID_CYCLES": "cycles",
    "FORBID_PATH": "forbidden_path",
    "FREEZE_PATH": "frozen_path",
    "FORBID_HAND_EDIT": "hand_edit",
    "REQUIRE_NAME": "required_name",
    "REQUIRE_FILE": "required_file",
    "REQUIRE_CHANGE": "required_change",
    "FORBID_COMMAND": "command",
    "REQUIRE_COMMAND": "required_command",
    # These two come only from the peer's memory file.
    "anti_pattern": "anti_pattern",
    "constraint": "prohibition",
}
DIRECTIVES = tuple(name for name in _MODULES if name.isupper())


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{_MODULES[name]}").KIND
    return kind
