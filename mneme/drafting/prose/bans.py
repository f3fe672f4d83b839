"""The bans that a passage states. A sentence counts only if every word round the ban is accounted for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mneme.drafting.prose import grammar
from mneme.drafting.prose.passages import TERM, Passage

TESTS, SHIPPED = "tests", "shipped"
_VERBS = {
    "run": "run|execut|invok|start|amend",
    "call": "call",
    "import": "import|depend|install",
    "create": "create",
    "commit": "commit",
    "edit": "edit|hand.edit|modif|change|touch|update|make",
}
_SHAPES = (
    grammar.IMPERATIVE,
    grammar.BY_MEANS,
    grammar.IN_BRACKETS,
    grammar.DEPRECATED,
    grammar.PASSIVE,
    grammar.CONTRAST_FIRST,
    grammar.CONTRAST,
    grammar.CURT,
)


class Ban(NamedTuple):
    verb: str  # run, call, import, create, commit, edit or use.
    names: list[str]
    noun: str  # What the sentence calls them, such as "library".
    severity: str  # "note" for "avoid" and "prefer", "ask" for "unless asked", and "" for a flat ban.
    is_about_old_files: bool
    inside: tuple[str, ...] = ()  # Paths, modules, languages, TESTS or SHIPPED.
    outside: tuple[str, ...] = ()
    is_a_contrast: bool = False  # It says "this, not that", which is said of much besides code.
    is_for_one_purpose: bool = False


def bans_in(passage: Passage) -> list[Ban]:
    passage = _with_implied_never(passage)
    written = sentences_of(passage)
    sentences = [grammar.UNLESS_ASKED.sub("", sentence) for sentence in written]
    found: list[Ban] = []
    for number, sentence in enumerate(sentences):
        if is_free_of_conditions(passage, written, number):
            bans = _in_sentence(passage, sentence, is_first=number == 0)
            found += bans if sentence == written[number] else _when_unasked(passage, written[number], list(bans))
    if found or not all(is_free_of_conditions(passage, written, number) for number in range(len(written))):
        return found
    return _by_reference(passage, written) or _by_lead_in(passage)


def sentences_of(passage: Passage) -> list[str]:
    return re.split(r"(?<=[.!?]) (?![a-z])", passage.text)


def is_free_of_conditions(passage: Passage, sentences: Sequence[str], number: int) -> bool:
    """An exception in any sentence, or a case that an earlier one, the list or the section sets, may take it back."""
    if _is_under_a_condition(passage) or any(map(grammar.TAKES_IT_BACK.search, sentences)):
        return False
    return not any(map(grammar.SETS_A_CASE.match, sentences[:number]))


def _when_unasked(passage: Passage, sentence: str, bans: list[Ban]) -> list[Ban]:
    """Only a ban that comes before "unless asked" is lifted by it."""
    before = names_in(passage, grammar.UNLESS_ASKED.split(sentence)[0])
    return [ban._replace(severity=ban.severity or "ask") for ban in bans if set(ban.names) <= set(before)]


def _with_implied_never(passage: Passage) -> Passage:
    """Under "Don't", the item "Use X" bans X."""
    label = passage.lead_in or passage.heading
    if passage.is_an_item and grammar.LIST_OF_DONTS.fullmatch(label) and grammar.OPENS_WITH_A_VERB.match(passage.text):
        return passage._replace(text=f"Never {passage.text}")
    return passage


def _is_under_a_condition(passage: Passage) -> bool:
    is_for_one_case = grammar.FOR_ONE_CASE.match(passage.lead_in) or re.match(
        r"(when|if|while|during) ", passage.heading
    )
    return bool(is_for_one_case or grammar.GIVES_AN_EXAMPLE.search(passage.lead_in)) or _is_qualified(passage.lead_in)


def _is_qualified(text: str) -> bool:
    return bool(grammar.CONDITION.search(text) or grammar.EXCEPTION.search(text))


def _in_sentence(passage: Passage, sentence: str, is_first: bool) -> Iterator[Ban]:
    if ban := _only_there(passage, sentence):
        yield ban
        return
    if grammar.EXCEPTION.search(grammar.PLACE.sub("", sentence)):
        return
    taken: set[str] = set()
    for shape in _SHAPES:
        for match in shape.finditer(sentence):
            # Further into a paragraph, "use this and not that" is advice for the case at hand.
            if match["terms"] in taken or (_is_advice(match) and not is_first):
                continue
            ban = _ban(passage, match)
            # A name that comes up again in its sentence is most often being allowed for something.
            if ban and set(ban.names).isdisjoint(names_in(passage, sentence[match.end() :])):
                taken.add(match["terms"])
                yield ban


def _only_there(passage: Passage, sentence: str) -> Ban | None:
    for shape in grammar.ONLY_THERE:
        match = shape.match(sentence)
        if match and not _unexplained(sentence[match.end() :]):
            ban = _bare_ban(passage, match["terms"], match.groupdict())
            return ban._replace(outside=(passage.terms[match["place"]],))
    return None


def _is_advice(match: re.Match[str]) -> bool:
    has_no_verb = match.re is grammar.IMPERATIVE and not match["verb"]
    return match.re in (grammar.CONTRAST, grammar.BY_MEANS) or (has_no_verb and match.start() > 0)


def _ban(passage: Passage, match: re.Match[str]) -> Ban | None:
    parts = match.groupdict()
    head = match.string[: match.start()]
    tail = _without_remarks((parts.get("where") or "") + match.string[match.end() :])
    opening_place = grammar.PLACE.match(head)
    rest = _unexplained(grammar.PLACE.sub("", tail))
    harmless = grammar.PURPOSE if match.re is grammar.CONTRAST else grammar.ONE_MORE_THING
    if grammar.CONDITION.search(head + tail) or (rest and not harmless.fullmatch(rest)):
        return None
    places = [place for place in (opening_place, *grammar.PLACE.finditer(tail)) if place]
    ban = _placed(passage, _bare_ban(passage, match["terms"], parts), places)
    if grammar.GIVES_AN_EXAMPLE.search(head) or (grammar.FOR_ONE_CASE.match(head) and not opening_place):
        return None
    if match.re is grammar.CONTRAST:
        if not _recommends_something(passage, head, parts["over"]):
            return None
        severity = "note" if parts["over"] or "prefer" in head.lower() else ""
        is_for_one_purpose = bool(rest) and not grammar.EVERY_PURPOSE.match(rest)
        return ban._replace(severity=severity, is_a_contrast=True, is_for_one_purpose=is_for_one_purpose)
    if _is_advice(match) and grammar.DESCRIBES.search(head):
        return None
    if match.re is grammar.DEPRECATED:
        return ban._replace(severity="warn")
    if subject := re.fullmatch(r"(?i)(?:(tests|test code)|(?:production|library|application) code) ", head):
        return ban._replace(inside=(TESTS if subject[1] else SHIPPED,))
    importer = grammar.IMPORTER.search(head)
    if importer and match.re is grammar.IMPERATIVE and ban.verb in ("use", "import") and parts["verb"]:
        return ban._replace(verb="import", inside=(passage.terms[importer[1]],))
    return ban if _is_said_to_anyone(head) else None


def _recommends_something(passage: Passage, head: str, over: str | None) -> bool:
    if grammar.WEAKENS_A_CONTRAST.search(head) or grammar.DESCRIBES.search(head):
        return False
    if passage.lead_in and not grammar.RECOMMENDS.search(passage.lead_in):
        return False  # The list is about one case, which its label names.
    if over:  # "Run it over X" and "use Y to X" are no contrasts.
        return re.search(r"(?i)\bprefer\b" if over == "to" else r"(?i)\b(prefer|use)\b", head) is not None
    is_a_bare_choice = re.fullmatch(rf"([\w ]+: )?{TERM} ?", head)
    return bool(grammar.RECOMMENDS.search(f"{passage.lead_in} {head}") or is_a_bare_choice)


def _is_said_to_anyone(head: str) -> bool:
    """Whether what comes before a ban leaves it general. "Handlers must not use" is for handlers alone."""
    clause = re.split(r"[:;,(]| - | and | but ", head)[-1].strip()
    return grammar.ANYONE.fullmatch(clause) is not None


def _without_remarks(tail: str) -> str:
    """The tail without its reason, its alternative, and any bracket that names no place and no condition."""

    def kept(aside: re.Match[str]) -> str:
        return aside[1] if grammar.PLACE.match(aside[1]) or grammar.CONDITION.match(aside[1]) else ""

    up_to_an_open_bracket = re.sub(r"\(([^()]*)\)", kept, tail).partition(")")[0]
    return grammar.REASON.sub("", up_to_an_open_bracket)


def _unexplained(tail: str) -> str:
    return grammar.ADDS_NOTHING.sub("", tail).strip(" ,.()")


def _bare_ban(passage: Passage, terms: str, parts: Mapping[str, str | None]) -> Ban:
    def part(name: str) -> str:
        return (parts.get(name) or "").strip().lower()

    written = part("verb") or part("done")
    verb = next((verb for verb, stems in _VERBS.items() if re.match(stems, written)), "use")
    names = names_in(passage, terms)
    if part("which") and verb != "edit":  # In "do not use code in X", X is no name of code.
        names = []
    is_old = re.search("existing|applied|committed|merged", part("which")) is not None
    return Ban(verb, names, part("noun"), "note" if part("never") == "avoid" else "", is_old)


def names_in(passage: Passage, text: str) -> list[str]:
    return [passage.terms[token] for token in re.findall(TERM, text)]


def _placed(passage: Passage, ban: Ban, places: Sequence[re.Match[str]]) -> Ban:
    for place in places:
        named = _named_by(passage, place)
        if place["side"].lower().startswith(("outside", "except")):
            ban = ban._replace(outside=(*ban.outside, *named))
        else:
            ban = ban._replace(inside=(*ban.inside, *named))
    return ban


def _named_by(passage: Passage, place: re.Match[str]) -> list[str]:
    if place["paths"]:
        return names_in(passage, place["paths"])
    if place["language"]:
        return [place["language"].lower()]
    return [TESTS if place["tests"] else SHIPPED]


def _ban_on_it(text: str) -> re.Match[str] | None:
    """A flat ban whose object is "it" or "these", or is left unsaid."""
    match = grammar.REFERRING_BACK.search(text)
    if match is None or grammar.EXCEPTION.search(text) or grammar.CONDITION.search(text[: match.start()]):
        return None
    return None if _unexplained(_without_remarks(text[match.end() :])) else match


def _by_reference(passage: Passage, sentences: Sequence[str]) -> list[Ban]:
    """A name, a description, and then a ban on "it", as in "`dist/`: built files. Do not edit."."""
    for before, sentence in zip(["", *sentences], sentences, strict=False):
        prohibition = _ban_on_it(sentence)
        if prohibition is None or not _is_said_to_anyone(sentence[: prohibition.start()]):
            continue
        subject = grammar.SUBJECT.match(sentence if prohibition.start() else before)
        if not subject or grammar.CONDITION.search(subject.string) or grammar.GIVES_AN_EXAMPLE.search(subject.string):
            continue
        if not re.search(r"\b((re)?(generates|builds|writes)|produces|creates)\b", subject.string):
            return [_bare_ban(passage, subject["terms"], prohibition.groupdict())]
    return []


def _by_lead_in(passage: Passage) -> list[Ban]:
    """An item that starts with names, in a list that is introduced by a ban on "these"."""
    item = grammar.ITEM.match(passage.text)
    if item is None or _is_qualified(passage.text):
        return []
    label = passage.lead_in or passage.heading
    prohibition = _ban_on_it(re.sub(r"(?i)(any of )?the following", "these", label))
    prohibition = prohibition or grammar.LIST_OF_BANS.fullmatch(label)
    return [_bare_ban(passage, item["terms"], prohibition.groupdict())] if prohibition else []
