"""The names that a file calls or reaches, followed through its imports, aliases and own definitions."""

import re
from fnmatch import fnmatchcase

from mneme import limits
from mneme.languages.reader import WILDCARD, CallSyntax, Import, Name, Spelt
from mneme.languages.readers import mentions
from mneme.languages.scopes import SEPARATOR, Scopes, undecorated
from mneme.languages.source import Source, text_of


def syntax_of(source: Source) -> CallSyntax:
    assert source.language
    return source.language.reader.calls


def split_name(written: str, syntax: CallSyntax) -> Name:
    """One spelling for `a.b`, `a::b` and `a/b`, and for a builtin with or without its namespace."""
    name = _segments(written, syntax)
    for prefix in syntax.implicit:
        rest = name[len(prefix) :]
        if name[: len(prefix)] == prefix and rest:
            return name if WILDCARD in rest[0] else rest
    return name


def _segments(written: str, syntax: CallSyntax) -> Name:
    written = written.removeprefix("node:").removesuffix(syntax.macro_mark)
    return tuple(filter(None, SEPARATOR.split(written.lower() if syntax.ignores_case else written)))


def calls_of(source: Source, pattern: Name) -> list[tuple[Spelt, Name]]:
    """The calls of a full name, each with the name that it matched.

    `*` is a wildcard within one segment. As the first segment it stands for any receiver, however long.
    """
    by_last_word = source.derive(_callees_by_last_word)
    words = [word for word in by_last_word if _fits(pattern[-1], word)] if WILDCARD in pattern[-1] else pattern[-1:]
    candidates = [callee for word in words for callee in by_last_word.get(word, ())]
    calls = []
    for callee in dict.fromkeys([*candidates, *source.derive(_called_aliases)]):
        names = _full_names(source, callee)
        if pattern[0] == WILDCARD:
            names.add(_segments(undecorated(callee.text), syntax_of(source)))
            names = {(WILDCARD, *name[1 - len(pattern) :]) for name in names if len(name) >= len(pattern)}
        if matched := [name for name in names if len(name) == len(pattern) and all(map(_fits, pattern, name))]:
            calls.append((callee, min(matched)))
    return calls


def _fits(wanted: str, segment: str) -> bool:
    return fnmatchcase(segment, wanted.replace("?", "[?]")) if WILDCARD in wanted else wanted == segment


def _full_names(source: Source, callee: Spelt) -> set[Name]:
    syntax = syntax_of(source)
    meanings = [".".join(name) for name in source.derive(Scopes).meanings(callee.text, callee.last)]
    names = {cut(meaning, syntax) for meaning in meanings for cut in (split_name, _segments)}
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
    text = undecorated(callee.text) if callee.text.endswith(">") else callee.text
    return SEPARATOR.split(text)[-1].strip("() \t\n")


def unread_call(source: Source, pattern: Name) -> int | None:
    """The line of what looks like a call of this name, in code that the grammar did not parse."""
    unparsed = {"ERROR", *syntax_of(source).unparsed}
    if not source.tree.has_error and unparsed == {"ERROR"} and not source.unparsed:
        return None
    words = pattern[-2:] if WILDCARD in pattern[-1] else pattern[-1:]
    written = r"\W{1,2}".join(re.escape(word).replace(r"\*", r"\w*") for word in words)
    read = {callee.last.end_byte for callee in source.derive(_callees)}
    for match in re.finditer(rf"(?<!\w){written}(?=[ \t]*\()".encode(), source.data):
        if source.code[match.start()] == ord(" "):  # It is outside the code of a template.
            is_a_call = source.data.startswith(b"(", match.end())
            if is_a_call and any(start <= match.start() < end for start, end in source.unparsed):
                return source.line_of(match.start())
            continue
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
    references = [Spelt(reader.calls.spell(node), node, node) for node in nodes]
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
    never_run = source.captures(syntax.never_run) if syntax.never_run else ()
    never_run_starts = {captures["name"][0].start_byte for captures in never_run}
    callees = []
    for captures in source.captures(syntax.calls) if syntax.calls else ():
        callee = captures["callee"][0]
        receiver = captures.get("receiver", [callee])[0]
        if callee.start_byte in never_run_starts:
            continue
        if callee.end_byte - receiver.start_byte <= limits.DOTTED_NAME_BYTES:
            text = syntax.spell(callee) if receiver == callee else f"{text_of(receiver)}.{text_of(callee)}"
            callees.append(Spelt(text, receiver, callee))
    found = {(callee.first.start_byte, callee.text) for callee in callees}
    return [*callees, *(each for each in syntax.more_calls(source) if (each.first.start_byte, each.text) not in found)]
