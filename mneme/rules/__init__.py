"""The table of rule kinds. One more is a module and a row."""

from mneme.rules import call, command, dependency, literal, path, pattern, phrase, query
from mneme.rules.kind import Kind

KINDS: dict[str, Kind] = {
    "FORBID_LITERAL": Kind(in_text=literal.find, fields=("ignore_comments",)),
    "FORBID_PATTERN": Kind(in_text=pattern.find, fields=("ignore_comments",), validate=pattern.validate),
    "REQUIRE_PATTERN": Kind(in_text=pattern.find_missing, fields=("when",), validate=pattern.validate),
    "FORBID_DEPENDENCY": Kind(
        in_text=dependency.find,
        in_command=dependency.find_install,
        reads=dependency.reads,
        fields=("type_imports",),
        doubt=dependency.doubt,
    ),
    "FORBID_CALL": Kind(in_text=call.find, reads=call.reads, validate=call.validate),
    "FORBID_SYNTAX": Kind(in_text=query.find, reads=query.reads, fields=("language",), validate=query.validate),
    "FORBID_PATH": Kind(in_change=path.find_written, reads=path.reads, validate=path.validate),
    "FREEZE_PATH": Kind(in_change=path.find_thawed, reads=path.reads, validate=path.validate),
    "FORBID_COMMAND": Kind(in_command=command.find, reads=lambda _rule, _path: False, validate=command.validate),
    # These two come only from the peer's memory file.
    "anti_pattern": Kind(in_text=phrase.find),
    "constraint": Kind(in_text=phrase.find),
}
DIRECTIVES = tuple(name for name in KINDS if name.isupper())
