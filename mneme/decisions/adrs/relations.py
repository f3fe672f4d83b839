"""What an ADR says that it supersedes, or is superseded by."""

import re
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

from mneme import limits
from mneme.decisions.adrs.labels import labelled, prose
from mneme.decisions.adrs.vocabulary import PARTLY, STATUS_WORDS, SUPERSEDED_BY, SUPERSEDES
from mneme.decisions.markup import is_document
from mneme.decisions.syntax.document import Document
from mneme.model import Status

# In running text, only a sentence that is plainly about this decision counts.
_ABOUT_ITSELF = (
    r"(?:^[\W_]*+(?:(?:note|update|status)\W++)?"
    r"|\bthis\s+(?:(?:adr|decision|record|document)\s+)?(?:(?:is|was|has\s+been)\s+(?:now\s+)?)?)"
)
_IN_METADATA = rf"(?:{_ABOUT_ITSELF}|[.;,(\u2013\u2014-]\s*|\b(?:and|accepted|it|later|now)\s+)"
_REFERENCE = re.compile(
    r"""(?:[,&\s*`]|and\b)*+
    (?: \[\[? (?P<label>[^]]*+) \]\]? (?: \(<? (?P<target>[^)\s>]*+) [^)]*\) )?
      | (?P<name> [\w./-]+\.(?:md|rst|adoc) | (?:[\w-]+/)? (?:adr[ #]|[a-z]+[-_]?|\#)? \d+[\w-]*+ ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_A_RECORD = r"(?:\badr[-_ #]?\d+|\[[^]]*\]\([^)]*\.(?:md|rst|adoc)\))"
_OWN_RELATION = re.compile(
    rf"(?i)(?:{STATUS_WORDS[Status.ACCEPTED]}|{SUPERSEDES}|{SUPERSEDED_BY})(?: by| in)?\W+(?:{_A_RECORD}(?:, | and )?)+"
)
_EMPTY_VALUES = ("null", "~", "none", "n/a", "-", "")


def is_partial(text: str) -> bool:
    """Whether the first sentence speaks of only a part of a decision."""
    without_links = re.sub(r"\[[^]]*\]\([^)]*\)", "", text[: limits.LABEL_CHARS])
    sentence = re.split(r"\. |\n", without_links)[0]
    return re.search(rf"(?i)\b({PARTLY}|parts?|only|sections?|except)\b|^\S*'s", sentence) is not None


def supersedes(document: Document) -> tuple[str, ...]:
    return _related(document, "supersedes", SUPERSEDES)


def superseded_by(document: Document) -> tuple[str, ...]:
    return _related(document, "superseded_by", SUPERSEDED_BY)


def _related(document: Document, field: str, verb: str) -> tuple[str, ...]:
    found = list(_in_front_matter(document, field))
    status = str(document.fields.get("status", ""))
    if re.search(verb, " ".join(f"{document.body} {status}".lower().split())):
        found += _under_labels(document, verb)
        found += _in_sentences(status, verb, is_metadata=True)
        for block, is_metadata in prose(document):
            found += _in_sentences(block.text, verb, is_metadata) if block.kind != "short code" else ()
    return tuple(dict.fromkeys(found))


def _in_front_matter(document: Document, field: str) -> Iterator[str]:
    written = document.fields.get(field) or []
    for value in map(str, written if isinstance(written, list) else [written]):
        remark = value.partition(" ")[2]
        if value.lower() not in _EMPTY_VALUES and not is_partial(remark):
            yield from _references(value) or [value]


def _under_labels(document: Document, verb: str) -> Iterator[str]:
    for place in labelled(document, verb):
        for line in takewhile(_references, place.lines):
            if not is_partial(line):
                yield from _references(line)


def _in_sentences(text: str, verb: str, is_metadata: bool) -> Iterator[str]:
    lead = _IN_METADATA if is_metadata else _ABOUT_ITSELF
    for found in re.finditer(rf"(?im){lead}{verb}[*_:\s]*+", text[: limits.LABEL_CHARS]):
        rest = text[found.end() :]
        if is_partial(rest) or _speaks_of_another(text[: found.end()], verb):
            continue
        # "replaces 1 server" is prose, so a bare number must be padded, or end the sentence in the metadata.
        ends_the_sentence = is_metadata and re.match(r"\S+\s*($|\n|[.,;(]|and\b)", rest)
        for reference in _references(rest):
            looks_like_an_adr = re.match(r"(?i)(.*/)?adr|0", reference) or is_document(reference)
            if ends_the_sentence or rest.startswith("[") or looks_like_an_adr:
                yield reference


def _speaks_of_another(text: str, verb: str) -> bool:
    """Whether the verb that ends a text has another record for its subject, as in "Builds on ADR-3 (replaced by"."""
    sentence = re.split(r"[.;] |\n", text)[-1]
    if re.search(rf"(?i)\b(?:this|it|and)\b[a-z ]*{verb}\W*$", sentence):
        return False
    return re.search(_A_RECORD, _OWN_RELATION.sub("", sentence), re.IGNORECASE) is not None


def _references(text: str) -> list[str]:
    """The ids and file names at the start of a text."""
    found: list[str] = []
    position = 0
    while reference := _REFERENCE.match(text, position):
        position = reference.end()
        target = unquote(reference["target"] or "").partition("#")[0]
        if is_document(target):
            found.append(target)
        elif reference["label"]:
            found += _references(reference["label"])
        elif reference["name"]:
            found.append(reference["name"])
    return found
