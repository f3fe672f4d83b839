"""An ADR in brief: its title, what was decided, and why."""

import re
import textwrap

from mneme import limits
from mneme.decisions.adrs.names import stem
from mneme.decisions.adrs.vocabulary import CONTEXT_HEADING, DECISION_HEADING, REASON_HEADING, STATUS_LABEL, TITLE_LABEL
from mneme.decisions.syntax.document import Document, plain
from mneme.model import id_key

_SECTION_NAME = re.compile(
    rf"{STATUS_LABEL}|{TITLE_LABEL}|context.*|decision|decision outcome|consequences|constraints|date"
)
_SAYS_ONLY_WHAT_IT_IS = re.compile(
    r"(?i)(adr|template|(architectur\w+ )?decision record|regist\w+ de decis\w+( de)? arquite\w+|架构决策记录|\W|\d)*"
)
_LEADING_ID = re.compile(
    r"\[?(?P<label>(?:(?i:(?:architectur\w+ )?decision record )|[A-Za-z]+[-_ ]?)?#?\d+)"
    r"(?![.-]\d)(?P<mark>\]?\s*[.:\uff1a)|\]\u2013\u2014-]+\s*|\s+)"
)
_DECORATION = re.compile(rf"(?i)^(adr|architectur\w+ decision record|{TITLE_LABEL})\s*:\s*|\s*\{{#[\w-]+\}}$")
_LABELLED_LINE = re.compile(r"\W*[\w -]{1,20}\W{0,2}[:\uff1a]")
_GIVES_A_REASON = re.compile(r"(?i)\b(because|so that|in order to|the reason|to (avoid|prevent|ensure|keep))\b")


def title(document: Document, path: str, own_id: str) -> str:
    from_name = re.sub(r"(?<!\d)[-_]|[-_](?!\d)", " ", stem(path))
    written = next((value for key, value in document.fields.items() if re.fullmatch(TITLE_LABEL, key)), None)
    text = plain((written if isinstance(written, str) else "") or _stated_title(document) or from_name)
    while (lead := _LEADING_ID.match(text)) and text[lead.end() :].strip():
        if not _is_id(lead["label"], lead["mark"], own_id):
            break
        text = text[lead.end() :].strip()
    return _DECORATION.sub("", text)


def _stated_title(document: Document) -> str:
    """The first heading or, where that names no subject, what is labelled as the title."""
    heading = next((block for block in document.blocks if block.kind == "heading"), None)
    first = heading.text if heading and not _SECTION_NAME.fullmatch(heading.headings[-1]) else ""
    if not _SAYS_ONLY_WHAT_IT_IS.fullmatch(plain(first)):
        return first
    for block in document.blocks:
        if block.kind == "text" and block.headings and re.fullmatch(TITLE_LABEL, block.headings[-1]):
            return block.text
        labelled = re.search(rf"(?im)^\W*{TITLE_LABEL}\W{{0,2}}[:\uff1a\t][*_\s]*(\S.*)", block.text)
        if labelled and block.kind in ("heading", "text", "item", "row"):
            return labelled[1]
    return first


def _is_id(label: str, mark: str, own_id: str) -> bool:
    """False for the numbers of "12 factor apps", "3-tier design" and "OAuth2: the only login"."""
    if mark == "-" and label.isdigit() and not label.startswith("0"):
        return False
    if re.match(r"(?i)adr|decision|architect|0", label) or id_key(label) == id_key(own_id):
        return True
    is_punctuated = mark.strip() not in ("", "-") or mark == " - "
    return is_punctuated and re.fullmatch(r"([A-Z]+-)?\d+", label) is not None


def has_a_decision(document: Document) -> bool:
    return bool(_section(document, DECISION_HEADING))


def summary(document: Document) -> str:
    return shortened(_section(document, DECISION_HEADING) or _opening(document), limits.SUMMARY_CHARS)


def why(document: Document) -> str:
    """The stated rationale, or a sentence that gives a reason, or else the context. What was decided is no reason."""
    if rationale := _section(document, REASON_HEADING):
        return shortened(rationale, limits.WHY_CHARS)
    context = _sentences(_section(document, CONTEXT_HEADING) or _opening(document))
    sentences = [*_sentences(_section(document, DECISION_HEADING)), *context]
    reasoned = next((sentence for sentence in sentences if _GIVES_A_REASON.search(sentence)), None)
    if reasoned is None:
        return _whole_sentences(context)
    if len(reasoned) > limits.WHY_CHARS and " because " in reasoned:
        reasoned = "Because " + reasoned.partition(" because ")[2]
    return shortened(reasoned, limits.WHY_CHARS)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) (?=[A-Z`])", text)


def _whole_sentences(sentences: list[str]) -> str:
    text = sentences[0]
    for sentence in sentences[1:]:
        if len(text) + len(sentence) >= limits.WHY_CHARS:
            break
        text += " " + sentence
    return shortened(text, limits.WHY_CHARS)


def _section(document: Document, heading: str) -> str:
    """The prose under a heading, or under the headings just below it."""
    texts = [
        block.text
        for block in document.blocks
        if block.kind == "text" and any(re.fullmatch(heading, name) for name in block.headings[-2:])
    ]
    return plain(" ".join(texts)[: limits.LABEL_CHARS])


def _opening(document: Document) -> str:
    """The prose before any section, less lines such as `Date: ...`."""
    first = next((block.headings for block in document.blocks if block.kind == "heading"), ())
    places = [()] if first and _SECTION_NAME.fullmatch(first[-1]) else [(), first]
    texts = [
        block.text
        for block in document.blocks
        if block.kind == "text" and block.headings in places and not _LABELLED_LINE.match(block.text)
    ]
    return plain(" ".join(texts)[: limits.LABEL_CHARS])


def shortened(text: str, width: int) -> str:
    if len(text) <= width:
        return " ".join(text.split())
    short = textwrap.shorten(text[: width * 2], width, placeholder=" ...")
    # Chinese and Japanese have no spaces to cut at.
    return text[: width - 4] + " ..." if short == "..." else short
