"""A document as front matter and blocks. Comments and code are left out, but for the fences that hold rules."""

import json
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mneme.decisions import markup
from mneme.decisions.markup.blocks import RULES_LANGUAGE
from mneme.decisions.syntax import plain_yaml
from mneme.decisions.syntax.plain_yaml import Fields
from mneme.errors import MnemeError
from mneme.model import Problem, Status

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"\s*+(?<![^\n])---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_UNCLOSED_FRONT_MATTER = re.compile(r"\s*+---[ \t]*(\n\s*+(\w+:|\w*\Z)|\Z)")
_HUGO_FRONT_MATTER = re.compile(r"\s*+\+\+\+\n(.*?)\n\+\+\+", re.DOTALL)
_HUGO_FIELD = re.compile(r"""(?m)^(title|status|state|id) *= *["'](.*?)["'] *(?:#.*)?$""")
# Some keyboards give one when the key for # is still down, and the line is then no heading.
_HARD_SPACE_AFTER_MARKER = re.compile(r"(?m)^( *(?:[#=]+|[-*]))\u00a0")
_STYLING = re.compile(r"(?i)</?(b|strong|em|i|span|font|mark)\b[^<>]*>")
_HTML_HEADING = re.compile(r"(?im)^<h([1-6])\b[^<>\n]*>(.+)</h\1> *$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LEAVES_A_SENTENCE_OPEN = re.compile(r"\b(is|are|was|were|be|been|being|not|never|the|an?|of|to|that|which)$|[a-z],$")
_MARKS = (Status.PROPOSED.value, Status.REJECTED.value)
# Between the markers are our side, perhaps the common ancestor, and their side.
_CONFLICT = re.compile(r"(?m)^<{7,} .*\n(?P<ours>(?:(?![<|=]{7}).*\n)*+)(?:(?![<>]{7}).*\n)++>{7,} .*\n?")


class Block(NamedTuple):
    # An item's own text follows it as a text block. "rules" is the inside of a `mneme` fence. "short code" is one line
    # of code, which may be a status. "stray" is code or a comment that its author may not have meant to be one.
    kind: Literal["heading", "text", "item", "row", "rules", "misnamed rules", "short code", "stray"]
    text: str  # For an item, its source lines. For a row, its cells, each followed by a tab.
    line: int
    headings: tuple[str, ...]  # Those that it is under, outermost first, in lower case and without numbers.
    level: int = 0  # Of a heading that is in no quotation or list.
    state: Status = Status.ACCEPTED  # Of rules. A fence may be marked `mneme proposed` or `mneme rejected`.


class Document(NamedTuple):
    fields: Fields
    blocks: list[Block]
    body: str


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def plain(markdown: str) -> str:
    """Text on one line, without links' targets or bold marks. Code in backticks stays as it is."""
    return " ".join(re.sub(r"(`[^`]*`)|!?\[([^][]*)\]\([^()]*\)|\*\*", r"\1\2", markdown).split())


def parse(text: str, path: str = "") -> Document:
    """The path's suffix gives the markup language, which is Markdown by default."""
    fields, start = _front_matter(text)
    body = text[start:]
    in_place = "\n" * text.count("\n", 0, start) + body
    in_place = _HARD_SPACE_AFTER_MARKER.sub(r"\1 ", in_place)
    in_place = _HTML_HEADING.sub(lambda tag: f"{'#' * int(tag[1])} {tag[2]}", in_place)
    return Document(fields, _blocks(markup.as_markdown(path, in_place)), body.strip())


def without_conflicts(text: str, path: str) -> tuple[str, list[Problem]]:
    """The text with only the current branch's side of each merge conflict, and a warning if it had one."""
    conflict = _CONFLICT.search(text)
    if conflict is None:
        return text, []
    message = "it has a merge conflict, so only the current branch's side of that is read"
    line = text.count("\n", 0, conflict.start()) + 1
    warning = Problem(message, "Resolve it, or indent it if it is an example.", path, line, is_error=False)
    return _CONFLICT.sub(_our_side, text), [warning]


def _our_side(conflict: re.Match[str]) -> str:
    """It has as many lines as the conflict, so that places stay true."""
    ours = "\n" + conflict["ours"]
    return ours + "\n" * (conflict[0].count("\n") - ours.count("\n"))


def _front_matter(text: str) -> tuple[Fields, int]:
    """The fields, and where the body starts."""
    fields = Fields()
    if front := _FRONT_MATTER.match(text):
        # `deciders: @ann` is not valid YAML, but it is common, and can mean only one thing.
        lenient = re.sub(r"(?m)^([\w-]+: +| *- +)(@.*)", lambda line: line[1] + json.dumps(line[2]), front[1])
        loaded = plain_yaml.load(lenient, text.count("\n", 0, front.start(1)) + 1)
        if not isinstance(loaded, Fields):  # The dashes were rules across the page.
            return fields, 0
        for key, value in loaded.items():
            name = re.sub(r"[- ]", "_", key.lower())
            fields[name] = value
            fields.lines[name] = loaded.lines[key]
        return fields, front.end()
    if hugo := _HUGO_FRONT_MATTER.match(text):
        fields.update(_HUGO_FIELD.findall(hugo[1]))
        return fields, hugo.end()
    if _UNCLOSED_FRONT_MATTER.match(text):
        raise MnemeError("the front matter is never closed", "End it with a line of `---`.", line=1)
    return fields, 0


def _blocks(text: str) -> list[Block]:
    lines = text.split("\n")
    blocks: list[Block] = []
    open_headings: dict[str, str] = {}
    quote_depth = 0
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        headings = tuple(open_headings.values())
        if token.type.startswith("blockquote"):
            quote_depth += token.nesting
        elif token.type == "list_item_open" and not quote_depth:
            blocks.append(Block("item", "\n".join(lines[first:last]), first + 1, headings))
        elif token.type in ("fence", "code_block"):
            blocks += _code_blocks(token, headings)
        elif token.type == "tr_open":
            blocks.append(Block("row", "", first + 1, headings))
        elif token.type == "html_block":
            blocks += _html_blocks(token.content, first + 1, headings)
        elif token.type == "inline":
            content, opener = _content(token), tokens[index - 1]
            if opener.type == "heading_open":
                open_headings = {tag: name for tag, name in open_headings.items() if tag < opener.tag}
                open_headings[opener.tag] = _heading_name(content)
                level = 0 if opener.level else int(opener.tag[1])
                blocks.append(Block("heading", content, first + 1, tuple(open_headings.values()), level))
            elif opener.type in ("th_open", "td_open"):
                blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text}{content}\t")
            elif content:
                blocks.append(Block("text", _unwrapped(content), first + 1, headings))
    return blocks


def _code_blocks(token: "Token", headings: tuple[str, ...]) -> Iterator[Block]:
    first, last = token.map or (0, 0)
    language = token.info.lower().strip()
    name, mark, *_ = [*language.split(), "", ""]
    if name == RULES_LANGUAGE and mark in _MARKS:
        yield Block("rules", token.content, first + 2, headings, state=Status(mark))
    elif name == RULES_LANGUAGE and not get_close_matches(mark, _MARKS):
        yield Block("rules", token.content, first + 2, headings)
    elif get_close_matches(language, [RULES_LANGUAGE, *(f"{RULES_LANGUAGE} {mark}" for mark in _MARKS)], cutoff=0.75):
        yield Block("misnamed rules", token.info.strip(), first + 1, headings)
    else:
        if "\n" not in token.content.strip():
            yield Block("short code", token.content.strip(), first + 1, headings)
        is_unclosed = token.type == "fence" and last - first < len(token.content.splitlines()) + 2
        if is_unclosed or ("constraints" in headings and language in ("", "yaml", "yml")):
            yield Block("stray", token.content, first + 1, headings)


def _html_blocks(html: str, line: int, headings: tuple[str, ...]) -> Iterator[Block]:
    if html.lstrip().lower().startswith(("<table", "<p>", "<b>")):
        yield Block("text", _html_as_text(html), line, headings)
    else:
        yield Block("stray", re.sub(r"(?s)<!--.*?-->", "", html), line, headings)


def _content(token: "Token") -> str:
    text = _STYLING.sub("", _COMMENT.sub("", token.content))
    return unicodedata.normalize("NFC", text).strip()


def _heading_name(content: str) -> str:
    return re.sub(r"^[\W\d_]+", "", plain(content).lower()).rstrip(":\uff1a_* ")


def _html_as_text(html: str) -> str:
    """A table's rows as lines of `label: value`."""
    labelled = re.sub(r"(?i)</t[dh]>\s*(?=<t[dh])", ": ", _COMMENT.sub("", html))
    return re.sub(r"<[^<>]*>", "", labelled.replace("</tr>", "\n")).strip()


def _unwrapped(paragraph: str) -> str:
    """A paragraph in which a line only starts where a statement does, since a status is known by starting one."""
    previous, *lines = paragraph.split("\n")
    pieces = [previous]
    for line in lines:
        pieces += [" " if _continues(previous, line) else "\n", line]
        previous = line
    return "".join(pieces)


def _continues(previous: str, line: str) -> bool:
    previous, line = previous.rstrip(), line.lstrip()
    if re.match(r"\W*[\w -]{1,20}\W{0,2}:(?!/)", line):  # A label of its own.
        return False
    if _LEAVES_A_SENTENCE_OPEN.search(previous[-10:]):
        return True
    words = previous.split()
    ends_in_a_name = len(words) > 2 and re.fullmatch(r"[A-Za-z]+-?\d+", words[-1]) is not None  # Such as ADR-3.
    is_mid_sentence = len(words) > 1 and (previous[-1].isalpha() or previous[-1] in ",)`" or ends_in_a_name)
    return is_mid_sentence and line[:1].islower()
