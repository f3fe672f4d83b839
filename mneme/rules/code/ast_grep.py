"""Running ast-grep: its languages, and its patterns as people write them."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mneme.errors import CannotTell, MnemeError
from mneme.languages import table
from mneme.languages.language import Language

if TYPE_CHECKING:
    from ast_grep_py import SgNode

LANGUAGES = sorted(language.name for language in table.LANGUAGES.values() if language.has_patterns)
_NICKNAMES = {"c#": "csharp", "c++": "cpp", "golang": "go"}
_EITHER_QUOTE = ("python", "javascript", "typescript", "tsx", "ruby", "php")
# At the top of a file these grammars read a call as a declaration, or cannot read a statement or a method at all.
_SURROUNDINGS = {
    "c": (("void f() { ", "; }"),),
    "cpp": (("void f() { ", "; }"),),
    "csharp": (("class C { ", " }"), ("class C { void F() { ", "; } }")),
    "go": (("func f() { ", " }"),),
    "java": (("class C { ", " }"), ("class C { void f() { ", "; } }")),
}
# A clause does not parse by itself. These are tried only for a pattern that does not.
_HEADS_OF_CLAUSES = {
    "css": ("a { ", "; }"),
    "javascript": ("try {} ", ""),
    "json": ("{", "}"),
    "python": ("try: pass\n", ""),
    "tsx": ("try {} ", ""),
    "typescript": ("try {} ", ""),
}
_WILDCARD = re.compile(r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*")
_STAND_IN = "WILDCARD_"


def language_named(name: str) -> str | None:
    """A language by its name, or by the extension of its files."""
    lower = _NICKNAMES.get(name.lower(), name.lower())
    if lower in LANGUAGES:
        return lower
    language = table.language_of(f"file.{lower}")
    names = (language.name, *language.dialect_of) if language else ()
    return next((name for name in names if name in LANGUAGES), None)


def grammar_for(language: Language, wanted: tuple[str, ...]) -> str:
    """The grammar for a file in a language that is one of those wanted."""
    if not language.container:
        return language.name if language.has_patterns else next(n for n in language.dialect_of if n in wanted)
    return language.name if language.name in wanted else language.dialect_of[0]


@lru_cache(maxsize=1024)
def needed_words(config: str) -> list[bytes]:
    """Words that any match must hold, which spare most files a parse."""
    pattern = json.loads(config)["rule"].get("pattern")
    if not isinstance(pattern, str) or re.search(r"#|//|/\*", pattern):
        return []
    return re.findall(rb"[A-Za-z_]\w{2,}", _WILDCARD.sub(" ", pattern).encode())


def _parse(text: str, grammar: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(text, grammar).root()


def _is_whole(node: "SgNode") -> bool:
    """Whether there is no syntax error in it. A wildcard may stand where a name could not."""
    if node.text() == _STAND_IN:
        return True
    is_missing = node.is_leaf() and not node.text()
    if node.kind() == "ERROR" or (is_missing and node.kind() not in (";", "block")):
        return False
    return all(map(_is_whole, node.children()))


def _node_of(pattern: str, grammar: str, before: str = "", after: str = "") -> "SgNode | None":
    """The innermost node that is all of a pattern, if it parses as one."""
    for stand_in in (lambda _: _STAND_IN, lambda found: "" if found[0].startswith("$$$") else _STAND_IN):
        text = _WILDCARD.sub(stand_in, pattern).strip()
        start, end = len(before), len(before) + len(text)
        node, innermost = _parse(before + text + after, grammar), None
        while inner := [n for n in node.children() if n.range().start.index <= start and end <= n.range().end.index]:
            node = inner[0]
            innermost = node if node.text().strip() in (text, f"{text};") else innermost
        if innermost and _is_whole(innermost):
            return innermost
    return None


def _spellings(pattern: str, grammar: str) -> list[str]:
    """The pattern, and what its author also means by it."""
    texts = [pattern]
    if grammar in _EITHER_QUOTE:
        texts.append(pattern.translate(str.maketrans("'\"", "\"'")))
    # To ast-grep the commas in `f($$$, a=1, $$$)` must be there, even if nothing is beside them.
    texts += [re.sub(r"(?<=[(\[{])\s*\$\$\$,", "", text) for text in texts]
    texts += [re.sub(r",\s*\$\$\$\s*(?=[)\]}])", "", text) for text in texts]
    return list(dict.fromkeys(texts))


def _readings(pattern: str, grammar: str) -> Iterator[Any]:
    """Each way in which a pattern parses."""
    for text in _spellings(pattern, grammar):
        surroundings = list(_SURROUNDINGS.get(grammar, ()))
        if _node_of(text, grammar):
            yield text
        elif grammar in _HEADS_OF_CLAUSES:
            surroundings.append(_HEADS_OF_CLAUSES[grammar])
        for before, after in surroundings:
            node = _node_of(text, grammar, before, after)
            if node and node.is_named() and not node.is_leaf():
                yield {"context": before + text + after, "selector": node.kind()}


def _prepared(part: Any, grammar: str) -> Any:
    if isinstance(part, list):
        return [_prepared(item, grammar) for item in part]
    if not isinstance(part, dict):
        return part
    prepared = {name: _prepared(value, grammar) for name, value in part.items()}
    if "reverse" in prepared:  # Every scalar of a decision is text.
        prepared["reverse"] = prepared["reverse"] == "true"
    if isinstance(prepared.get("pattern"), str):
        pattern = prepared.pop("pattern").strip()
        readings = [{"pattern": reading} for reading in _readings(pattern, grammar)]
        if not readings:
            remedy = "Write one whole expression or statement, with $NAME for a part of it and $$$ for several."
            raise MnemeError(f"the pattern {pattern!r} does not parse as {grammar}", remedy)
        prepared["all"] = [{"any": readings}, *prepared.get("all", ())]
    return prepared


@lru_cache(maxsize=1024)
def _config(config: str, grammar: str) -> Any:
    prepared = _prepared(json.loads(config), grammar)
    try:
        _parse("", grammar).find(prepared)
    except Exception as error:  # ast-grep raises nothing narrower.
        causes = str(error).partition("Stack backtrace")[0].strip()
        cause = " ".join(re.split(r"\n\s+\d+: ", causes)[-1].split())
        remedy = "Compare it with ast-grep's reference for rule objects."
        raise MnemeError(f"the rule is not valid ({cause.rstrip('.')})", remedy) from error
    return prepared


def validate(config: str, language: str) -> None:
    _config(config, language)


def matches(config: str, grammar: str, code: bytes) -> Iterator[tuple[int, int]]:
    """Where each match starts and ends, in bytes."""
    try:
        prepared = _config(config, grammar)
    except MnemeError as error:
        raise CannotTell(f"the pattern does not fit the {grammar} grammar") from error
    text = code.decode(errors="replace")
    ranges = [node.range() for node in _parse(text, grammar).find_all(prepared)]
    offset, counted = 0, 0
    for start, end in sorted({(found.start.index, found.end.index) for found in ranges}):
        offset += len(text[counted:start].encode())  # ast-grep counts characters.
        counted = start
        yield offset, offset + len(text[start:end].encode())
