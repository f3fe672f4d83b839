"""One rule as it is written: `KIND: value`, with any fields on the lines below."""

import json
import re
import textwrap
from difflib import get_close_matches
from typing import Any, NamedTuple

from mneme.decisions.syntax import plain_yaml
from mneme.decisions.syntax.document import plain
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Rule
from mneme.rules import DIRECTIVES, kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields

GUIDANCE_ONLY = "REQUIRE_PATH"  # mneme-hq's, which it does not enforce either.

_MARKER = re.compile(r"\A\s*(?:[-*+]|\d+[.)])\s+")
_WHOLLY_MARKED = re.compile(r"(``|`|\*\*) ?([\w\\-]+:(?!\1).+?) ?\1\.?")
_HEAD = re.compile(
    r"""(?P<mark> \*\* | ` | )
    (?P<name> [A-Za-z]+ (?:\\?[_-][A-Za-z]+)+ | [A-Z]+ (?:\ [A-Z]+(?=\W*:))? \b )
    (?P<colon> (?P=mark)\s*: | :(?P=mark) | )
    (?P<value> .* )""",
    re.VERBOSE,
)
_FIELDS_ON_ONE_LINE = re.compile(r"\{\s*((language|in|severity|(in|ex)clude_paths):.*,\s*)?value:")
_IN_QUOTES = re.compile(r"""(['"])((?:(?!\1).)+)\1""")
_ROUTE = r"\[\[?[\w.=+-]+\]\]?"  # A part of a path, as in app/[locale]/**.
_BARE_ENTRY = rf"(?:{_ROUTE}(?=[/.])|[^\[\],\s])(?:\{{[^{{}}]*\}}|{_ROUTE}|[^\[\],])*"
_LIST_ENTRY = re.compile(rf"""'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"|(?P<bare>{_BARE_ENTRY})""")
_LIST_WITH_BRACES = re.compile(r"(?m)^(\s*(?:\w+_paths|value|except): *)(\[.*(?:[^\s,\[]\{|/\[|\]/).*\]) *$")
# What people write in a kind's name, and the word that the table of kinds has for it.
_SYNONYMS = {
    "FORBID": "BAN DENY DISALLOW PROHIBIT BLOCK NO NEVER AVOID RESTRICT FORBIDDEN",
    "REQUIRE": "ENFORCE MUST ALWAYS ENSURE REQUIRED",
    "FREEZE": "LOCK PROTECT FROZEN",
    "DEPENDENCY": "IMPORT IMPORTS PACKAGE PACKAGES MODULE LIBRARY DEP DEPS INSTALL",
    "LITERAL": "TEXT STRING WORD TERM",
    "PATTERN": "REGEX REGEXP",
    "CALL": "FUNCTION METHOD API",
    "PATH": "FILE FILES FOLDER DIR DIRECTORY",
    "COMMAND": "CMD SHELL RUN",
    "TOOL": "TOOLS MCP",
    "READ": "READS READING ACCESS",
    "REMOVAL": "REMOVE DELETION",
    "HAND_EDIT": "EDIT EDITS",
    "CYCLES": "CIRCULAR",
}
# Names whose two words each belong to another kind than the one that is meant.
_OTHER_NAMES = {
    "FREEZE_PATH": "FORBID_CHANGE FORBID_CHANGES FORBID_MODIFY FORBID_DELETE FORBID_WRITE",
    "REQUIRE_PATTERN": "REQUIRE_LITERAL REQUIRE_TEXT REQUIRE_HEADER REQUIRE_IMPORT REQUIRE_CALL",
    "REQUIRE_LAYERS": "FORBID_LAYER FORBID_LAYERS",
    "REQUIRE_FILE": "REQUIRE_TEST REQUIRE_TESTS",
}
_MEANT_BY = {name: kind for kind, names in _OTHER_NAMES.items() for name in names.split()}
_USUAL_WORD = {word: usual for usual, words in _SYNONYMS.items() for word in words.split()}


class Directive(NamedTuple):
    """Text that starts as a rule does. It may yet be prose, such as `NOTE: be kind`."""

    name: str  # As it was written.
    has_colon: bool
    is_marked: bool  # The name is in bold or in backticks.
    value: str
    below: str

    @classmethod
    def of(cls, text: str) -> "Directive | None":
        first, _, below = _MARKER.sub("", text).partition("\n")
        whole = _WHOLLY_MARKED.fullmatch(first.strip())
        if whole and whole[1] not in whole[2]:
            first = whole[2]
        head = _HEAD.match(first)
        if head is None:
            return None
        value = re.sub(r"(?<=\S)\s+<!--.*-->$", "", head["value"].strip())
        return cls(head["name"], bool(head["colon"]), bool(head["mark"]), value, below)

    @property
    def kind(self) -> str:
        return re.sub(r"\\?[-_ ]", "_", self.name).upper()

    @property
    def is_meant_as_rule(self) -> bool:
        """Tell a rule, however misspelt, from prose such as `NOTE: ...` or `Read-only: ...`."""
        is_shouted = self.name.isupper()
        if self.kind in (*DIRECTIVES, GUIDANCE_ONLY):
            return self.has_colon or (is_shouted and not self.is_marked)
        if not self.has_colon:
            return False
        if is_shouted and re.match(r"(FORBID|REQUIRE|FREEZE|BAN|DENY|DISALLOW)_|FORBID$", self.kind):
            return True
        if self.kind in _USUAL_WORD:  # A word by itself, such as REQUIRED, is only half of a kind's name.
            return False
        # Prose with a colon is common, so a name must be close to a kind of its own shape.
        cutoff = 0.65 if is_shouted and "_" in self.name else 0.8
        return bool(get_close_matches(self.kind, DIRECTIVES, cutoff=cutoff))


def suggestion(name: str) -> str:
    """The remedy for a name that is no kind of rule."""
    verb, _, noun = name.upper().partition("_")
    usual_verb = _USUAL_WORD.get(verb, verb)
    for word in (noun, *noun.split("_")):
        written = f"{usual_verb}_{word}"
        for meant in (written, _MEANT_BY.get(written), f"{usual_verb}_{_USUAL_WORD.get(word)}"):
            if meant in DIRECTIVES:
                return f"Did you mean {meant}?"
    close = get_close_matches(f"{usual_verb}_{noun}", DIRECTIVES, n=1, cutoff=0.8)
    return f"Did you mean {close[0]}?" if close else did_you_mean("", DIRECTIVES)


def read_rule(text: str, line: int | None = None) -> Rule:
    """A text that can only be a rule, as in a fence or an argument."""
    directive = Directive.of(text)
    if directive is None or not (directive.has_colon or directive.is_meant_as_rule):
        remedy = "Write it as KIND: value, such as FORBID_DEPENDENCY: requests."
        raise MnemeError("a rule does not name its kind", remedy, line=line)
    return build(directive, line, may_have_prose=False)


def build(directive: Directive, line: int | None, may_have_prose: bool) -> Rule:
    kind = directive.kind
    if kind not in DIRECTIVES:
        raise MnemeError(f"{directive.name} is not a kind of rule", suggestion(kind))
    if not directive.has_colon:
        raise MnemeError(f"{kind} has no colon after it", f"Write `- {kind}: value`.")
    rule = build_rule(kind, _fields(directive, line or 1, may_have_prose), line)
    return rule._replace(instead=plain(rule.instead))


def _fields(directive: Directive, line: int, may_have_prose: bool) -> Fields:
    value, below = directive.value, directive.below
    written: Any = plain_yaml.Fields()
    if _FIELDS_ON_ONE_LINE.match(value):
        written, value = plain_yaml.load(f"{value}\n{below}", line), ""
    elif not may_have_prose:
        written = _load(below, line + 1)
    elif not value or re.match(r"\s*[a-z_]+:", below):  # Other lines under a short rule are prose.
        # Markdown counts a line that follows with no gap as part of the bullet, though it is not indented.
        own_lines = re.split(r"(?m)^(?![a-z_]+:|- |#)(?=\S)", below, maxsplit=1)[0]
        written = _load(re.sub(r"(?m)^\s*<!--.*-->$", "", own_lines), line + 1)
    if not isinstance(written, plain_yaml.Fields):
        remedy = "Indent lines such as `value: text` under it."
        raise MnemeError(f"the lines under {directive.kind} are not fields", remedy)
    if not value:
        return Fields(written, written.lines)
    if "value" in written:
        raise MnemeError(f"{directive.kind} has two values", "Keep the one after the colon, or the `value` field.")
    quoted = None if kind_named(directive.kind).may_seek_quotes else _IN_QUOTES.fullmatch(value)
    return _ShortForm(written, quoted[2] if quoted else _unquoted(value))


def _load(lines: str, first_line: int) -> Any:
    spaced = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), lines)
    # YAML would end an entry such as src/*.{js,ts} at its brace, and app/[id]/** at its bracket.
    quoted = _LIST_WITH_BRACES.sub(lambda field: field[1] + _with_quotes(field[2]), spaced)
    return plain_yaml.load(textwrap.dedent(quoted) + "\n", first_line)


def _unquoted(value: str) -> str:
    code = re.fullmatch(r"`([^`]+)`|`` ?(.+?) ?``", value)
    return code[1] or code[2] if code else value


def _with_quotes(flow_list: str) -> str:
    def quoted(entry: re.Match[str]) -> str:
        return json.dumps(_unquoted(entry["bare"].strip()), ensure_ascii=False) if entry["bare"] else entry[0]

    return _LIST_ENTRY.sub(quoted, flow_list)


class _ShortForm(Fields):
    """A value after the colon. `[a, b]` is a list to a kind that takes one, and stays text to one that does not."""

    def __init__(self, written: plain_yaml.Fields, value: str) -> None:
        super().__init__({**written, "value": _as_list(value) or value}, written.lines)
        self._value = value

    def text(self, name: str) -> str:
        return self._value if name == "value" else super().text(name)


def _as_list(value: str) -> list[Any] | None:
    if not (value.startswith("[") and value.endswith("]")):
        return None
    try:
        entries = plain_yaml.load(_with_quotes(value))
    except MnemeError:
        return None
    return entries if isinstance(entries, list) else None
