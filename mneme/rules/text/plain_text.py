"""What the kinds that match plain text have in common."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mneme.errors import did_you_mean
from mneme.languages.comments import in_comment
from mneme.languages.source import Source
from mneme.model import UNKNOWN, Message, Part, PartialText, Rule
from mneme.rules.fields import Fields
from mneme.rules.imports.exemptions import in_words
from mneme.rules.kind import Doubt, Hit, MessageKind, TextKind
from mneme.workspace import globs
from mneme.workspace.instructions import is_instruction_file

# What `in` can name: the message that it is taken from, and how it is said.
_PLACES = {
    "commit_subject": (Part.COMMIT, "a commit's subject"),
    "commit_message": (Part.COMMIT, "a commit's message"),
    "branch": (Part.BRANCH, "a new branch's name"),
    "pr_title": (Part.PR_TITLE, "a pull request's title"),
    "pr_body": (Part.PR_BODY, "a pull request's body"),
}


class AnyText(TextKind):
    """A kind that reads any text, in whatever language."""

    may_seek_quotes = True

    def concerns(self, rule: Rule, path: str) -> bool:
        """A file of instructions states the bans, so it is left alone unless a glob in the scope names such files."""
        if not is_instruction_file(path):
            return True
        choices = (choice for glob in rule.include_paths for choice in globs.alternatives(glob))
        return any(is_instruction_file(choice) and globs.matches(choice, path) for choice in choices)


class Options(NamedTuple):
    places: tuple[str, ...] = ()  # With none, the rule is about files.
    ignore_comments: bool = False
    when: str = ""


class FilesOrMessages(AnyText, MessageKind):
    """A kind that reads files or, with `in`, the messages that go with the work."""

    def concerns(self, rule: Rule, path: str) -> bool:
        return not options_of(rule).places and super().concerns(rule, path)

    def message_parts(self, rule: Rule) -> frozenset[Part]:
        return frozenset(_PLACES[place][0] for place in options_of(rule).places)

    def in_message(self, rule: Rule, message: Message) -> Iterator[str]:
        for place in options_of(rule).places:
            if _PLACES[place][0] is not message.part:
                continue
            text = message.text.partition("\n")[0] if place == "commit_subject" else message.text
            source = Source("message.md", PartialText(tuple(text.split(UNKNOWN))))  # Its comments are Markdown's.
            for hit in self.in_text(rule, source):
                if hit.start is None:
                    yield text.partition("\n")[0] or "(empty)"
                elif source.is_known(hit.start, hit.end):
                    yield source.lines[source.line_of(hit.start) - 1].decode(errors="replace")

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        now, before = options_of(new), options_of(old)
        reads_as_much = set(now.places) >= set(before.places) and bool(now.places) == bool(before.places)
        excuses_no_more = now.ignore_comments <= before.ignore_comments and now.when in ("", before.when)
        return new.value == old.value and reads_as_much and excuses_no_more


class ForbiddenText(FilesOrMessages):
    """A kind to which each match is a hit."""

    fields = ("ignore_comments", "in")

    def read(self, fields: Fields) -> tuple[str, Options]:
        return fields.text("value"), Options(read_places(fields), fields.flag("ignore_comments"))

    @abstractmethod
    def matches(self, rule: Rule, source: Source) -> Iterable[Hit]: ...

    def in_text(self, rule: Rule, source: Source) -> list[Hit]:
        hits = self.matches(rule, source)
        if not options_of(rule).ignore_comments:
            return list(hits)
        return [hit for hit in hits if not in_comment(source, hit.start or 0)]

    def where(self, rule: Rule) -> str:
        """A clause to put after what the rule forbids, or ""."""
        return f" in {places_in_words(rule, 'or')}" if options_of(rule).places else ""


def options_of(rule: Rule) -> Options:
    options: Options = rule.options or Options()
    return options


def quoted_anchors(rule: Rule) -> Iterator[Doubt]:
    """A short value keeps its quotes, so `'^a'` matches nothing."""
    if re.fullmatch(r"""(['"])(\(\?\w+\).*|\^.*|.*[^\\]\$)\1""", rule.value):
        yield Doubt("the quotes are taken as part of the pattern", "Leave them out, or put backticks in their place.")


def read_places(fields: Fields) -> tuple[str, ...]:
    if "in" not in fields.names():
        return ()
    places = [place.strip().lower() for written in fields.texts("in") for place in written.split(",")]
    for place in places or [""]:
        if place not in _PLACES:
            raise fields.error("in", f"in cannot be {place!r}", did_you_mean(place, _PLACES))
    fields.refuse_scope("a rule with `in` reads no files")
    return tuple(dict.fromkeys(places))


def places_in_words(rule: Rule, conjunction: str) -> str:
    return in_words([_PLACES[place][1] for place in options_of(rule).places], conjunction)
