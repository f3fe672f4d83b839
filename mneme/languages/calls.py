"""The names that a file calls or reaches, followed through its imports, aliases and own definitions."""

import re

from mneme import limits
from mneme.languages.reader import CallSyntax, Import, Name, Spelt
from mneme.languages.readers import mentions
from mneme.languages.scopes import SEPARATOR, Scopes
from mneme.languages.source import Source, text_of


def syntax_of(source: Source) -> CallSyntax:
    assert source.language
    return source.language.reader.calls


def split_name(written: str, syntax: CallSyntax) -> Name:
    """One spelling for `a.b`, `a::b` and `a/b`, and for a builtin with or without its namespace."""
    written = written.removeprefix("node:").removesuffix(syntax.macro_mark)
    name = tuple(filter(None, SEPARATOR.split(written.lower() if syntax.ignores_case else written)))
    for prefix in syntax.implicit:
        if name[: len(prefix)] == prefix and name != prefix:
            return name[len(prefix) :]
    return name


def calls_of(source: Source, name: Name) -> list[Spelt]:
    """The calls of a full name, in the order of the file."""
    by_last_word, aliases = source.derive(_callees_by_last_word), source.derive(_called_aliases)
    candidates = dict.fromkeys([*by_last_word.get(name[-1], ()), *aliases])
    calls = [callee for callee in candidates if name in _full_names(source, callee)]
    return sorted(calls, key=lambda callee: callee.first.start_byte)


def _full_names(source: Source, callee: Spelt) -> set[Name]:
    meanings = source.derive(Scopes).meanings(callee.text, callee.last)
    names = {split_name(".".join(name), syntax_of(source)) for name in meanings}
    # `datetime.datetime.now` is written, and named, as `datetime.now`.
    return names | {name[1:] for name in names if len(name) > 2 and name[0] == name[1]}


def _callees_by_last_word(source: Source) -> dict[str, list[Spelt]]:
    ignores_case = syntax_of(source).ignores_case
    by_last_word: dict[str, list[Spelt]] = {}
    for callee in source.derive(_callees):
        word = _last_word(callee)
        by_last_word.setdefault(word.lower() if ignores_case else word, []).append(callee)
    return by_last_word


def _called_aliases(source: Source) -> list[Spelt]:
    """The callees that are one word, which may stand for a function with another name."""
    scopes = source.derive(Scopes)
    lone_words = [callee for callee in source.derive(_callees) if not SEPARATOR.search(callee.text.partition("::<")[0])]
    return [callee for callee in lone_words if scopes.may_be_an_alias(_last_word(callee))]


def _last_word(callee: Spelt) -> str:
    text = re.sub(r"(::)?<.*>$", "", callee.text, flags=re.DOTALL) if callee.text.endswith(">") else callee.text
    return SEPARATOR.split(text)[-1].strip("() \t\n")


def unread_call(source: Source, word: str) -> int | None:
    """The line of what looks like a call of this word, in code that the grammar did not parse."""
    unparsed = {"ERROR", *syntax_of(source).unparsed}
    if not source.tree.has_error and unparsed == {"ERROR"}:
        return None
    read = {callee.last.end_byte for callee in source.derive(_callees)}
    for match in re.finditer(rb"(?<!\w)" + re.escape(word.encode()) + rb"(?=[ \t]*\()", source.code):
        node = source.tree.descendant_for_byte_range(*match.span())
        if node is None or match.end() in read or node.type.endswith("comment"):
            continue
        if node.type in unparsed or (node.parent and node.parent.type == "ERROR"):
            return source.line_of(match.start())
    return None


def reached_through_imports(source: Source) -> list[tuple[Import, Import]]:
    """What a file reaches below an import, as `scipy.stats` after `import scipy`. Each comes with that import."""
    assert source.language
    reader = source.language.reader
    if not reader.calls.references:
        return []
    scopes = source.derive(Scopes)
    nodes = mentions.outermost(source.nodes(reader.calls.references))
    references = [Spelt(text_of(node), node, node) for node in nodes]
    reached = []
    for text, first, last in [*references, *reader.calls.more_references(source)]:
        local, *rest = SEPARATOR.split("".join(text.split()))
        is_a_plain_name = bool(rest) and all(segment.isidentifier() for segment in rest)
        if not is_a_plain_name or local not in scopes.imported or scopes.own_definition(local, first):
            continue
        for binding, found in scopes.imported[local].items():
            *path, member = filter(None, [binding.member, *rest])
            # A relative module may end in the separator already, as `..` does.
            joiner = "" if binding.module.endswith(reader.separator) or not path else reader.separator
            module = binding.module + joiner + reader.separator.join(path)
            mention = found._replace(module=module, members=(member,), bindings=(), uses=(), mention=True)
            reached.append((found, mention._replace(start=first.start_byte, end=last.end_byte)))
    return reached


def _callees(source: Source) -> list[Spelt]:
    syntax = syntax_of(source)
    callees = []
    for captures in source.captures(syntax.calls):
        callee = captures["callee"][0]
        receiver = captures.get("receiver", [callee])[0]
        if callee.end_byte - receiver.start_byte <= limits.DOTTED_NAME_BYTES:
            text = text_of(callee) if receiver == callee else f"{text_of(receiver)}.{text_of(callee)}"
            callees.append(Spelt(text, receiver, callee))
    return [*callees, *syntax.more_calls(source)]
