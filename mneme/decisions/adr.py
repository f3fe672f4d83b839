"""One ADR file as a Decision."""

import os
import re
import textwrap
from functools import lru_cache
from typing import NamedTuple

from mneme.decisions import document as markdown
from mneme.decisions import relations
from mneme.decisions.directives import read_constraints
from mneme.decisions.document import Document, plain
from mneme.decisions.status import stated_status
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Status, id_key

_DATED = re.compile(r"(19|20)\d\d-?[01]\d-?[0-3]\d")
_NUMBERED = re.compile(r"([A-Za-z]{2,5}[-_ ]?)?(\d+)(?![A-Za-z\d])")
# A numbered file is a decision even when it is about an index or a template, as in 0005-email-template.md.
_NOT_DECISIONS = re.compile(
    r"""_.* | summary | contributing | changelog | licen[cs]e | agents | claude | overview | glossary
    | (adrs?|decisions?)([-_ ](log|list|index|process))? | (adr\W?)? (nnn+|xxx+|yyyy) .*
    | (?!\d|[a-z]+[-_ ]?\d) (((.*[-_ .])? (readme|template) | index | toc) (\.\w+)?
        | (m?adr[-_ ])? templates? [-_ .] .*)
    | ([a-z]+[-_ ]?)? \d+ [-_ ] (m?adr[-_ ]|decision[-_ ](record[-_ ])?)? (template|readme|index)
    | ([a-z]+[-_ ]?)? 0+ [-_ ] .* template""",
    re.IGNORECASE | re.VERBOSE,
)
_LEADING_ID = re.compile(
    r"\[?((?:(?i:(?:architectur\w+ )?decision record )|[A-Za-z]+[-_ ]?)?#?\d+)"
    r"(?![.-]\d)(\]?\s*[.:)|\]\u2013\u2014-]+\s*|\s+)"
)
_SECTION_NAMES = re.compile(r"status|context.*|decision|decision outcome|consequences|constraints|date")


class Loaded(NamedTuple):
    decisions: tuple[Decision, ...]
    problems: tuple[Problem, ...]
    sources: tuple[str, ...] = ()


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def is_decision_name(name: str) -> bool:
    """False for templates, indexes and READMEs."""
    return is_markdown(name) and not _NOT_DECISIONS.fullmatch(os.path.splitext(name)[0])


def is_numbered(name: str) -> bool:
    return _NUMBERED.match(name) is not None


def _stem(path: str) -> str:
    """The file's name or, where an ADR has a folder to itself, the folder's."""
    stem = os.path.splitext(os.path.basename(path))[0]
    return os.path.basename(os.path.dirname(path)) if stem.lower() in ("readme", "index") else stem


def id_from_name(path: str) -> str:
    stem = _stem(path)
    numbered = None if _DATED.match(stem) else _NUMBERED.match(stem)
    prefix = (numbered[1] or "ADR").rstrip("-_ ") if numbered else ""
    # In `use-2-regions`, "use" is a word and not a prefix.
    is_id = numbered and (prefix.isupper() or prefix.lower() == "adr" or numbered[2].startswith("0"))
    return f"{prefix.upper()}-{numbered[2]}" if numbered and is_id else stem


@lru_cache(maxsize=8192)
def read_adr(path: str, text: str, namespace: str = "") -> Loaded:
    try:
        if not text.strip():
            raise MnemeError("the file is empty", "Write the decision, or remove the file.")
        document = markdown.parse(text)
    except MnemeError as error:
        return Loaded((), (Problem(error.message, error.remedy, path, error.line),))
    rules, guidance, problems = read_constraints(document, path)
    stated = stated_status(document)
    if stated.status is None:
        message = f"the status {stated.written[:60]!r} is not known, so the decision is not in force"
        remedy = "Start it with accepted, proposed, superseded, deprecated or rejected."
        problems.append(Problem(message, remedy, path, stated.line, is_error=False))
    written_id = _scalar(document, "id")
    own_id = f"ADR-{written_id}" if written_id.isdigit() else written_id or id_from_name(path)
    scope = document.fields.get("scope"), document.fields.get("tags")
    decision = Decision(
        id=f"{namespace}/{own_id}" if namespace else own_id,
        title=_title(document, path, own_id),
        status=stated.status or Status.PROPOSED,
        path=path,
        # A broken ADR may be half saved, and then none of its rules can be trusted.
        rules=() if any(problem.is_error for problem in problems) else tuple(rules),
        summary=_excerpt(document, r"(the )?decisions?( outcome| made)?|outcome|proposal|solution", 600),
        why=_excerpt(document, r"why|rationale|reasons?|justification|motivation|context.*|problem.*|background", 240),
        body=document.body,
        tags=tuple(str(tag) for value in scope if value for tag in (value if isinstance(value, list) else [value])),
        guidance=tuple(guidance),
        supersedes=relations.supersedes(document),
        superseded_by=relations.superseded_by(document),
    )
    return Loaded((decision,), tuple(problems))


def _scalar(document: Document, name: str) -> str:
    value = document.fields.get(name)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _title(document: Document, path: str, own_id: str) -> str:
    # Under a heading that only says "Title", the title is the text.
    first = next((b for b in document.blocks if (b.kind == "heading") != (b.headings[-1:] == ("title",))), None)
    named = first.text if first and not _SECTION_NAMES.fullmatch(first.headings[-1]) else ""
    title = plain(_scalar(document, "title") or named or re.sub(r"(?<!\d)[-_]|[-_](?!\d)", " ", _stem(path)))
    while (lead := _LEADING_ID.match(title)) and title[lead.end() :].strip():
        label, mark = lead[1], lead[2]
        is_id = re.match(r"(?i)adr|decision|architect|0", label) or id_key(label) == id_key(own_id)
        # "12 factor apps", "3-tier design" and "OAuth2: the only login" keep their numbers.
        punctuated = mark.strip() not in ("", "-") or mark == " - "
        if (mark == "-" and label.isdigit() and label[0] != "0") or not (
            is_id or (punctuated and re.fullmatch(r"([A-Z]+-)?\d+", label))
        ):
            break
        title = title[lead.end() :].strip()
    return re.sub(r"(?i)^(adr|architectur\w+ decision record)\s*:\s*|\s*\{#[\w-]+\}$", "", title)


def _excerpt(document: Document, heading: str, width: int) -> str:
    """The start of the section with this heading, or else of the prose before any section."""
    texts = [block for block in document.blocks if block.kind == "text"]
    title = next((block.headings for block in document.blocks if block.kind == "heading"), ())
    chosen = [block for block in texts if any(re.fullmatch(heading, name) for name in block.headings[-2:])]
    chosen = chosen or [
        block
        for block in texts
        if (block.headings == () or (block.headings == title and not _SECTION_NAMES.fullmatch(title[-1])))
        and not re.match(r"\W*[\w -]{1,20}\W{0,2}:", block.text)
    ]
    return textwrap.shorten(plain(" ".join(block.text for block in chosen)[: width * 4]), width, placeholder=" ...")
