"""What a file's name says: whether it is a decision, and its id."""

import os
import re

from mneme.decisions.markup import is_document

_DATED = re.compile(r"(19|20)\d\d-?[01]\d-?[0-3]\d")
_NUMBERED = re.compile(r"(?P<prefix>[A-Za-z]{2,5}[-_ ]?)?(?P<number>\d+)(?![A-Za-z\d])")
# A numbered file is a decision even when it is about an index or a template, as in 0005-email-template.md.
_NOT_DECISIONS = r"""(?ix) _.* | summary | contributing | changelog | licen[cs]e | agents | claude | overview | glossary
    | (adrs?|decisions?) ([-_ ](log|list|index|process))?
    | (adr\W?)? (nnn+|xxx+|yyyy) .*                                       # NNNN-title
    | (?!\d|[a-z]+[-_ ]?\d)                                               # With no number:
      ( ((.*[-_ .])? (readme|template) | index | toc) (\.\w+)?            # adr-template, README.de
      | (m?adr[-_ ])? templates? [-_ .] .* )                              # template-short
    | ([a-z]+[-_ ]?)? \d+ [-_ ] (m?adr[-_ ]|decision[-_ ](record[-_ ])?)? template
    | ([a-z]+[-_ ]?)? 0+ [-_ ] (m?adr[-_ ]|decision[-_ ](record[-_ ])?)? (readme|index)
    | ([a-z]+[-_ ]?)? 0+ [-_ ] .* template                                # 0000-our-template
    """
# Nearly every name is plainly one, which spares a short run from compiling the pattern above.
_PLAINLY_A_DECISION = re.compile(r"(?i)(adr-?)?\d(?!.*(template|readme|index))")


def is_decision_name(name: str) -> bool:
    """False for templates, indexes and READMEs."""
    if not is_document(name):
        return False
    return bool(_PLAINLY_A_DECISION.match(name)) or not re.fullmatch(_NOT_DECISIONS, os.path.splitext(name)[0])


def may_be_an_index(path: str) -> bool:
    """Whether only its text can tell a record from a folder's index, as with 0002-readme.md."""
    return re.search(r"(?i)\d[-_ ](m?adr[-_ ]|decision[-_ ])?(readme|index)$", stem(path)) is not None


def is_numbered(name: str) -> bool:
    return _NUMBERED.match(name) is not None


def is_numbered_record(name: str) -> bool:
    """Number zero is kept for templates and indexes."""
    numbered = _NUMBERED.match(name)
    return numbered is not None and bool(numbered["number"].strip("0"))


def is_cover(name: str) -> bool:
    """Whether it is the page that stands for its folder."""
    return is_document(name) and os.path.splitext(name)[0].lower() in ("readme", "index")


def stem(path: str) -> str:
    """The file's name or, where an ADR has a folder to itself, the folder's."""
    folder, name = os.path.split(path)
    return os.path.basename(folder) if is_cover(name) else os.path.splitext(name)[0]


def id_from_name(path: str) -> str:
    name = stem(path)
    numbered = _NUMBERED.match(name)
    if numbered is None or _DATED.match(name):
        return name
    prefix = (numbered["prefix"] or "ADR").rstrip("-_ ")
    # In `use-2-regions`, "use" is a word and not a prefix.
    if prefix.isupper() or prefix.lower() == "adr" or numbered["number"].startswith("0"):
        return f"{prefix.upper()}-{numbered['number']}"
    return name
