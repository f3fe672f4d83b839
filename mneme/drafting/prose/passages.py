"""A document as paragraphs and list items, in which each name of code is one token."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.decisions import markup
from mneme.decisions.syntax.document import Block, parse
from mneme.workspace.text_file import TextFile

TERM = r"§\d+"  # What stands in a passage's text for a name of code.

# Package managers and a few libraries are often named without backticks.
_TOOLS = r"npm|npx|yarn|pnpm|bun|pip3?|pipenv|poetry|pdm|uv|conda|pytest|lodash|axios|jquery|lombok"
_NAME = re.compile(
    rf"""(?P<ticks>`+) \ ?(?P<code>.+?)\ ? (?P=ticks) (?:s\b)?
    | (?<![\w/.@-]) (?P<bare>
        (?i:{_TOOLS}) (?:\ (?:install|add|run))? (?![\w/-]|\.\w)
        | [A-Za-z_]\w+ (?:\.[A-Za-z_]\w+)* \(\)
        | (?:org|com|javax?|console|os) (?:\.[a-z]\w+)+ \b
        | (?<=\*\*) [\w.-]+ (?:/[\w.-]+)+ (?=\*\*) )""",
    re.VERBOSE,
)
_NOT_BINDING = re.compile(
    r"context|background|problem|.*\b(options?|alternatives?)\b|pros and cons|example|trouble|faq"
)
_ABOUT_GIT = re.compile(r"(?i)\b(commit|push|amend|rebase|pull request|prs?\b)")
_TOOLS_OWN_FOLDER = re.compile(r"(^|/)\.[^/]+(/(rules|instructions)(/.*)?)?$")
_RUNNERS = ("uv run", "poetry run", "pdm run", "pipenv run", "hatch run", "pixi run", "bundle exec")
_SCOPE_KEYS = re.compile(r"(?m)^(?:globs|paths|applyTo):(.*(?:\n\s+- .*)*)")


class Passage(NamedTuple):
    text: str  # On one line, without markup, and with a token for each term.
    terms: dict[str, str]
    line: int
    written: str  # As the document has it.
    in_context: str  # The same, after its lead-in.
    lead_in: str  # The text that introduces the list which it is in.
    is_an_item: bool
    heading: str
    folder: str  # The folder that the document is for.
    scope: tuple[str, ...]  # The files that the document says it is for.
    runners: tuple[str, ...]  # Those of the tools that the document mentions, such as `uv run`.


def passages_in(file: TextFile, governs_its_folder: bool) -> Iterator[Passage]:
    body, front = _without_front_matter(file.text)
    folder = _TOOLS_OWN_FOLDER.sub("", file.folder) if governs_its_folder else ""
    scope = _scope(front, folder)
    runners = tuple(runner for runner in _RUNNERS if re.search(rf"\b{runner.split()[0]}\b", body))
    blocks = parse(body, file.path if markup.is_document(file.path) else "").blocks
    items = {block.line for block in blocks if block.kind == "item"}
    for block, lead_in in _with_lead_ins(blocks):
        # The first heading is the title, which may well have one of those words.
        if any(_NOT_BINDING.match(name) for name in block.headings[1:]):
            continue
        terms: dict[str, str] = {}
        text = _tokenised(block.text, terms)
        if not terms and not _ABOUT_GIT.search(text):
            continue
        yield Passage(
            text=text,
            terms=terms,
            line=block.line,
            written=block.text,
            in_context=f"{lead_in} {block.text}".strip(),
            lead_in=_tokenised(lead_in, terms),
            is_an_item=block.line in items,
            heading=block.headings[-1].replace("\u2019", "'") if block.headings else "",
            folder=folder,
            scope=scope,
            runners=runners,
        )


def _without_front_matter(text: str) -> tuple[str, str]:
    """Cursor's front matter is often not valid YAML, so it is blanked rather than parsed."""
    front = re.match(r"(?s)\s*---[ \t]*\n.*?\n---[ \t]*(?=\n|$)", text)
    if front is None:
        return text, ""
    return "\n" * front[0].count("\n") + text[front.end() :], front[0]


def _scope(front: str, folder: str) -> tuple[str, ...]:
    written = _SCOPE_KEYS.search(front)
    if written is None or re.search(r"(?m)^alwaysApply: *true", front):
        return ()
    patterns = re.findall(r"""(?:\{[^}]*\}|[^\s,"'\[\]])+""", written[1])
    globs = [pattern if "/" in pattern else f"**/{pattern}" for pattern in patterns if pattern != "-"]
    if {"**/*", "**/**"} & set(globs):
        return ()
    return tuple(f"{folder}/{glob.removeprefix('./')}".lstrip("/") for glob in globs)


def _with_lead_ins(blocks: list[Block]) -> Iterator[tuple[Block, str]]:
    """Each text, with what introduces its list: the item that the list is in, or a paragraph that ends in a colon."""
    paragraph = ""
    open_items: list[tuple[int, str]] = []  # The last line and the text of each, outermost first.
    for previous, block in zip([None, *blocks], blocks, strict=False):
        open_items = [(last, text) for last, text in open_items if last >= block.line]
        if block.kind == "heading":
            paragraph = ""
        elif block.kind == "text" and previous and previous.kind == "item":
            yield block, open_items[-1][1] if open_items else paragraph
            open_items.append((previous.line + previous.text.rstrip().count("\n"), block.text))
        elif block.kind == "text":
            yield block, ""
            if not open_items:
                paragraph = block.text if block.text.rstrip("*_ ").endswith(":") else ""


def _tokenised(markdown: str, terms: dict[str, str]) -> str:
    def token(name: re.Match[str]) -> str:
        key = f"§{len(terms)}"
        written = name["code"] or name["bare"]
        terms[key] = written.lower() if re.fullmatch(_TOOLS, written.lower()) else written
        return key

    one_line = " ".join(markdown.replace("§", " ").split())
    not_struck_out = re.sub(r"~~.+?~~", "", one_line)
    unlinked = re.sub(r"!?\[([^][]*)\]\([^()]*\)", r"\1", not_struck_out)
    spaced = re.sub(rf"(?<![\w`/])({_TOOLS})/(?=(?:{_TOOLS})\b(?![/`]))", r"\1 / ", unlinked)  # As in npm/yarn.
    text = _NAME.sub(token, spaced).replace("\u2019", "'")
    text = re.sub(r"\s*(\u2013|\u2014|\u2192| --? | -> )\s*", " - ", text)
    text = re.sub("^\N{CROSS MARK}\\W*(?=Us(e|ing) )", "Never ", text)
    text = re.sub("\N{CROSS MARK}|\N{NO ENTRY SIGN}|\N{NO ENTRY}", " ", text)
    return " ".join(re.sub(r"""[^\w\s§.,:;!?()/'&-]|(?<!\w)_+|_+(?!\w)""", "", text).split())
