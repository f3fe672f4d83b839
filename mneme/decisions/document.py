"""An ADR's Markdown as front matter and blocks. Code and comments are left out, since they hold examples."""

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mneme.decisions import plain_yaml
from mneme.decisions.plain_yaml import Fields
from mneme.errors import MnemeError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\s*+(?<![^\n])---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_STYLING = re.compile(r"(?i)</?(b|strong|em|i|span|font|mark)\b[^<>]*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


class Block(NamedTuple):
    kind: Literal["heading", "text", "item", "row"]  # An item's own text follows it as a text block.
    text: str  # For an item, its source lines. For a row, its cells joined by tabs.
    line: int
    headings: tuple[str, ...]  # Those that it is under, outermost first, in lower case and without numbers.


class Document(NamedTuple):
    fields: Fields
    blocks: list[Block]
    body: str


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def plain(markdown: str) -> str:
    """Text on one line, without links' targets or bold marks."""
    return " ".join(re.sub(r"!?\[([^][]*)\]\([^()]*\)|\*\*", r"\1", markdown).split())


def parse(text: str) -> Document:
    fields, start = Fields(), 0
    if front := _FRONT_MATTER.match(text):
        # `deciders: @ann` is not valid YAML, but it is common, and can mean only one thing.
        lenient = re.sub(r"(?m)^([\w-]+: +| *- +)(@.*)", lambda line: line[1] + json.dumps(line[2]), front[1])
        loaded = plain_yaml.load(lenient, text.count("\n", 0, front.start(1)) + 1)
        if isinstance(loaded, Fields):  # Otherwise the dashes were rules across the page.
            start = front.end()
            for key, value in loaded.items():
                name = re.sub(r"[- ]", "_", key.lower())
                fields[name], fields.lines[name] = value, loaded.lines[key]
    elif hugo := re.match(r"(?s)\s*+\+\+\+\n(.*?)\n\+\+\+", text):
        fields.update(re.findall(r"""(?m)^(title|status|id) *= *["'](.*)["'] *$""", hugo[1]))
        start = hugo.end()
    elif re.match(r"\s*+---[ \t]*(\n\s*+(\w+:|\w*\Z)|\Z)", text):
        raise MnemeError("the front matter is never closed", "End it with a line of `---`.", line=1)
    body = text[start:]
    return Document(fields, _blocks("\n" * text.count("\n", 0, start) + body), body.strip())


def _blocks(text: str) -> list[Block]:
    lines, tokens = text.split("\n"), _parser().parse(text)
    blocks: list[Block] = []
    open_headings: dict[str, str] = {}
    quoted = 0
    for previous, token in zip([tokens[-1], *tokens] if tokens else [], tokens, strict=False):
        first, last = token.map or (0, 0)
        headings = tuple(open_headings.values())
        quoted += token.nesting * token.type.startswith("blockquote")
        if token.type == "list_item_open" and not quoted:
            blocks.append(Block("item", "\n".join(lines[first:last]), first + 1, headings))
        elif token.type == "tr_open":
            blocks.append(Block("row", "", first + 1, headings))
        elif token.type == "html_block" and token.content.lstrip().lower().startswith(("<table", "<p>", "<b>")):
            rows = re.sub(r"(?i)</t[dh]>\s*(?=<t[dh])", ": ", _COMMENT.sub("", token.content)).replace("</tr>", "\n")
            blocks.append(Block("text", re.sub(r"<[^<>]*>", "", rows).strip(), first + 1, headings))
        elif token.type == "inline":
            content = _STYLING.sub("", _COMMENT.sub("", token.content)).strip()
            if previous.type == "heading_open":
                open_headings = {tag: name for tag, name in open_headings.items() if tag < previous.tag}
                open_headings[previous.tag] = re.sub(r"^[\W\d_]+", "", plain(content).lower()).rstrip(":_* ")
                blocks.append(Block("heading", content, first + 1, tuple(open_headings.values())))
            elif previous.type in ("th_open", "td_open"):
                blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text}{content}\t")
            elif content:
                blocks.append(Block("text", content, first + 1, headings))
    return blocks
