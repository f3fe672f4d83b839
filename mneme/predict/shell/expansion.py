"""Turning words into arguments: braces, tilde, parameters, substitutions, splitting and globs."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.shell import braces, patterns
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.nodes import Computed, Node, Parameter, Part, Substitution, Template, Text, Word
from mneme.predict.shell.syntax.words import VARIABLE, plain_parameter

_FIELD_BREAK = Text("\0")
_SPACE = Text(" ", quoted=True)
_ESCAPE_OR_VARIABLE = re.compile(rf"(\\[\\$`]|{VARIABLE})")
_PLAIN_REPLACEMENT = re.compile(r"[\w. -]+(/[\w./ -]*)?")


def fields(shell: Shell, words: Iterable[Word]) -> list[str]:
    """The arguments that some words become."""
    expanded = (field for word in words for braced in braces.expanded(word) for field in _fields(shell, braced))
    found = list(islice(expanded, limits.COMMAND_WORDS + 1))
    if len(found) > limits.COMMAND_WORDS:
        raise OverLimit(f"the command expands to more than {limits.COMMAND_WORDS:,} words")
    return found


def single(shell: Shell, word: Word) -> str:
    """A word that is neither split nor matched against files, as in an assignment or a heredoc."""
    return _joined(pieces(shell, word))


def pieces(shell: Shell, word: Word) -> list[Text]:
    """As `single`, but keeping apart what was quoted."""
    found = [piece for part in _with_home(shell, word) for piece in _expanded(shell, part)]
    return [_SPACE if piece is _FIELD_BREAK else piece for piece in found]


def _joined(texts: list[Text]) -> str:
    bounded(sum(len(piece.text) for piece in texts))
    return "".join(piece.text for piece in texts)


def _fields(shell: Shell, word: Word) -> Iterator[str]:
    shell.overlay.budget.check_time()
    for field in _split(shell, word):
        text = _joined(field)
        if UNKNOWN in text or "noglob" in shell.options or not patterns.is_wild(field):
            yield text
            continue
        try:
            yield from patterns.matching_files(shell, field) or [text]
        except OverLimit:
            raise
        except CannotTell:
            yield UNKNOWN


def _split(shell: Shell, word: Word) -> list[list[Text]]:
    """The expanded word, broken at the blanks in what was expanded outside quotes."""
    found: list[list[Text]] = [[]]
    for part in _with_home(shell, word):
        for piece in _expanded(shell, part):
            if piece is _FIELD_BREAK:
                found.append([])
            elif piece.quoted or isinstance(part, Text):
                found[-1].append(piece)
            elif "IFS" in shell.exported:
                found[-1].append(Text(UNKNOWN))
            else:
                first, *rest = re.split(r"[ \t\n]+", piece.text, maxsplit=limits.COMMAND_WORDS + 2)
                if first:
                    found[-1].append(Text(first))
                found += [[Text(text)] if text else [] for text in rest]
    return [field for field in found if field]


def _with_home(shell: Shell, word: Word) -> Word:
    """The word with a leading `~` expanded."""
    first = word[0] if word else None
    if not isinstance(first, Text) or first.quoted or not first.text.startswith("~"):
        return word
    prefix, slash, rest = first.text.partition("/")
    if not slash and len(word) > 1:
        return word
    home = shell.variable("HOME") if prefix == "~" else UNKNOWN
    return (Text(home, quoted=True), Text(slash + rest), *word[1:])


def _expanded(shell: Shell, part: Part) -> list[Text]:
    if isinstance(part, Text):
        return [part]
    if isinstance(part, Template):
        return [Text(_filled(shell, part), quoted=True)]
    if isinstance(part, Parameter):
        return _parameter(shell, part)
    if isinstance(part, Substitution):
        earlier_reads = len(shell.overlay.trace.read_by_name)
        output, outcome = shell.captured(partial(_substitute, part.script))
        shell.overlay.trace.hide_reads(since=earlier_reads)
        shell.last_substitution = outcome
        return [Text(output.rstrip("\n"), part.quoted)]
    _forget_assigned(shell, part)
    return [Text(UNKNOWN)]


def _filled(shell: Shell, template: Template) -> str:
    """Each distinct escape or variable is worked out once, however often it occurs."""
    texts = _ESCAPE_OR_VARIABLE.split(template.text)
    specials = texts[1::2]
    meanings = {}
    for special in set(specials):
        if special.startswith("\\"):
            meanings[special] = special[1]
        else:
            meanings[special] = single(shell, (plain_parameter(special, quoted=True),))
    texts[1::2] = [meanings[special] for special in specials]
    bounded(sum(map(len, texts)))
    return "".join(texts)


def _substitute(script: Node, child: Shell) -> Outcome:
    child.options.discard("errexit")  # bash does not hand `set -e` down to `$(...)`.
    return child.interpret(child, script)


def _forget_assigned(shell: Shell, computed: Computed) -> None:
    """`$((i++))` and `${name:=x}` assign."""
    written = " ".join(piece.text for piece in pieces(shell, computed.inner) if not piece.quoted)
    if re.search(r"=|\+\+|--", written):
        for name in re.findall(r"\w+", written):
            shell.variables.pop(name, None)


def _parameter(shell: Shell, parameter: Parameter) -> list[Text]:
    name, quoted, operator, _ = parameter
    if name in ("@", "*") and not operator and shell.arguments is not None:
        return _items(shell.arguments, quoted, between=_SPACE if quoted and name == "*" else _FIELD_BREAK)
    value = shell.variable(name)
    if name.endswith("[@]"):
        return _items(value.split("\0"), quoted, between=_FIELD_BREAK)
    if operator:
        value = _operated_on(shell, parameter, value)
    return [Text(value, quoted)]


def _items(items: list[str], quoted: bool, between: Text) -> list[Text]:
    found: list[Text] = []
    for item in items:
        if found:
            found.append(between)
        found.append(Text(item, quoted))
    return found


def _operated_on(shell: Shell, parameter: Parameter, value: str) -> str:
    shell.overlay.budget.check_time()
    if UNKNOWN in value:
        return UNKNOWN
    if parameter.operator.endswith(("-", "+")):
        return _value_or_operand(shell, parameter, value)
    operand = pieces(shell, parameter.operand)
    if UNKNOWN in _joined(operand) or len(value) > limits.TRIMMED_VALUE_BYTES:
        return UNKNOWN
    if parameter.operator.startswith("/"):
        return _replaced(value, operand, everywhere=parameter.operator == "//")
    return _trimmed(value, operand, parameter.operator)


def _value_or_operand(shell: Shell, parameter: Parameter, value: str) -> str:
    """`${x:-default}` and `${x:+other}`."""
    if not value and not parameter.operator.startswith(":"):
        return UNKNOWN  # That depends on whether it is empty or unset, which is not followed.
    takes_operand = not value if parameter.operator.endswith("-") else bool(value)
    if not takes_operand:
        return value
    if any(isinstance(part, Text) and part.quoted for part in parameter.operand):
        return UNKNOWN
    return single(shell, parameter.operand)


def _replaced(value: str, operand: list[Text], everywhere: bool) -> str:
    """`${x/old/new}`, where neither is a pattern."""
    text = _joined(operand)
    if not _PLAIN_REPLACEMENT.fullmatch(text) or any(piece.quoted for piece in operand):
        return UNKNOWN
    old, _, new = text.partition("/")
    return value.replace(old, new) if everywhere else value.replace(old, new, 1)


def _trimmed(value: str, operand: list[Text], operator: str) -> str:
    """`${x#start}` and `${x%end}`. Doubled, they take the longest match."""
    pattern = patterns.compiled(operand)
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if operator in ("##", "%%") else lengths:
        if operator.startswith("#"):
            removed, kept = value[:length], value[length:]
        else:
            kept, removed = value[: len(value) - length], value[len(value) - length :]
        if pattern.match(removed):
            return kept
    return value
