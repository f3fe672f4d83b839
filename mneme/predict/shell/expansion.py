"""Turning words into arguments: braces, tilde, parameters, substitutions, splitting and globs."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.shell import patterns
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.nodes import Computed, Node, Parameter, Part, Substitution, Text, Word

_FIELD_BREAK = Text("\0")
_BRACE_RANGE = re.compile(r"(0|-?[1-9]\d{0,8})\.\.(0|-?[1-9]\d{0,8})")
_LONGEST_TRIMMED = 4096


def fields(shell: Shell, words: Iterable[Word]) -> list[str]:
    expanded = (field for word in words for braced in _braces(word) for field in _fields(shell, braced))
    found = list(islice(expanded, limits.COMMAND_WORDS + 1))
    if len(found) > limits.COMMAND_WORDS:
        raise OverLimit(f"the command expands to more than {limits.COMMAND_WORDS:,} words")
    return found


def single(shell: Shell, word: Word) -> str:
    """A word that is neither split nor matched against files, as in an assignment or a heredoc."""
    return _joined(pieces(shell, word))


def pieces(shell: Shell, word: Word) -> list[Text]:
    found = [piece for part in _tilde(shell, word) for piece in _expanded(shell, part)]
    return [Text(" ", quoted=True) if piece is _FIELD_BREAK else piece for piece in found]


def _joined(texts: list[Text]) -> str:
    bounded(sum(len(piece.text) for piece in texts))
    return "".join(piece.text for piece in texts)


def _fields(shell: Shell, word: Word) -> Iterator[str]:
    shell.overlay.budget.check_time()
    groups: list[list[Text]] = [[]]
    for part in _tilde(shell, word):
        for piece in _expanded(shell, part):
            if piece is _FIELD_BREAK:
                groups.append([])
            elif piece.quoted or isinstance(part, Text):
                groups[-1].append(piece)
            else:
                first, *rest = [UNKNOWN] if "IFS" in shell.exported else re.split(r"[ \t\n]+", piece.text)
                groups[-1] += [Text(first)] if first else []
                groups += [[Text(text)] if text else [] for text in rest]
    for group in filter(None, groups):
        text = _joined(group)
        if UNKNOWN in text or "noglob" in shell.options or not patterns.is_wild(group):
            yield text
            continue
        try:
            yield from patterns.matching_files(shell, group) or [text]
        except OverLimit:
            raise
        except CannotTell:
            yield UNKNOWN


def _tilde(shell: Shell, word: Word) -> Word:
    if not word or not isinstance(first := word[0], Text) or first.quoted or not first.text.startswith("~"):
        return word
    prefix, slash, rest = first.text.partition("/")
    if not slash and word[1:]:
        return word
    return (Text(shell.variable("HOME") if prefix == "~" else UNKNOWN, quoted=True), Text(slash + rest), *word[1:])


def _braces(word: Word) -> Iterator[Word]:
    if not any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word):
        yield word
        return
    tokens: list[Part] = []
    for part in word:
        splits = isinstance(part, Text) and not part.quoted
        tokens += (
            map(Text, filter(None, re.split("([{,}])", part.text))) if isinstance(part, Text) and splits else [part]
        )
    if len(tokens) > limits.COMMAND_WORDS // 10:
        raise OverLimit("a word has too many braces")
    for start in (index for index, token in enumerate(tokens) if token == Text("{")):
        if found := _alternatives(tokens, start):
            for alternative in found[0]:
                yield from _braces((*tokens[:start], *alternative, *tokens[found[1] + 1 :]))
            return
    yield word


def _alternatives(tokens: list[Part], start: int) -> tuple[Iterable[list[Part]], int] | None:
    """What the brace at `start` offers, and where it closes."""
    alternatives: list[list[Part]] = [[]]
    depth = 0
    for end, token in enumerate(tokens[start + 1 :], start + 1):
        if not depth and token == Text("}"):
            inner = token if len(alternatives[0]) != 1 else alternatives[0][0]
            if alternatives[1:]:
                return alternatives, end
            if not isinstance(inner, Text) or inner.quoted or ".." not in inner.text:
                return None
            if not (span := _BRACE_RANGE.fullmatch(inner.text)):
                return [[Text(UNKNOWN)]], end
            step = 1 if int(span[1]) <= int(span[2]) else -1
            return ([Text(str(n))] for n in range(int(span[1]), int(span[2]) + step, step)), end
        depth += (token == Text("{")) - (token == Text("}"))
        if not depth and token == Text(","):
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    return None


def _expanded(shell: Shell, part: Part) -> list[Text]:
    match part:
        case Text():
            return [part]
        case Substitution(script, quoted):
            text, outcome = shell.captured(partial(_substitute, script))
            shell.variables["?"] = {True: "0", False: "1", None: UNKNOWN}[outcome]
            return [Text(text.rstrip("\n"), quoted)]
        case Computed(inner):
            # `$((i++))` and `${name:=x}` assign.
            written = " ".join(piece.text for piece in pieces(shell, inner) if not piece.quoted)
            for name in re.findall(r"\w+", written) if re.search(r"=|\+\+|--", written) else ():
                shell.variables.pop(name, None)
            return [Text(UNKNOWN)]
        case Parameter("@" | "*", quoted, "") if shell.arguments is not None:
            between = Text(" ", quoted) if quoted and part.name == "*" else _FIELD_BREAK
            return [piece for argument in shell.arguments for piece in (between, Text(argument, quoted))][1:]
        case Parameter(name, quoted) if name.endswith("[@]"):
            return [piece for item in shell.variable(name).split("\0") for piece in (_FIELD_BREAK, Text(item, quoted))][
                1:
            ]
    return [Text(_parameter(shell, part), part.quoted)]


def _substitute(script: Node, child: Shell) -> Outcome:
    child.options.discard("errexit")  # bash does not hand `set -e` down to `$(...)`.
    return child.interpret(child, script)


def _parameter(shell: Shell, parameter: Parameter) -> str:
    # `?` holds only whether a substitution succeeded, which is not its exit status.
    value = UNKNOWN if parameter.name == "?" else shell.variable(parameter.name)
    operator = parameter.operator
    if not operator or UNKNOWN in value:
        return UNKNOWN if operator else value
    if operator[-1] in "-+":
        if bool(value) == (operator[-1] == "-") and (value or operator[0] == ":"):
            return value
        plain = all(not isinstance(part, Text) or not part.quoted for part in parameter.operand)
        return single(shell, parameter.operand) if plain and (value or operator[0] == ":") else UNKNOWN
    operand = pieces(shell, parameter.operand)
    text = _joined(operand)
    if UNKNOWN in text or len(value) > _LONGEST_TRIMMED:
        return UNKNOWN
    if operator[0] == "/":
        old, _, new = text.partition("/")
        simple = re.fullmatch(r"[\w. -]+(/[\w./ -]*)?", text) and not any(piece.quoted for piece in operand)
        return value.replace(old, new, 1 if operator == "/" else -1) if simple else UNKNOWN
    pattern = patterns.compiled(operand)
    lengths = range(len(value), -1, -1) if operator[1:] else range(len(value) + 1)
    if operator[0] == "#":
        return next((value[n:] for n in lengths if pattern.match(value[:n])), value)
    return next((value[: len(value) - n] for n in lengths if pattern.match(value[len(value) - n :])), value)
