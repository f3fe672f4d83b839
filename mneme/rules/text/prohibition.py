"""One of the peer's `constraints` that has the form `no X`."""

from collections.abc import Iterable, Sequence

from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules import screens
from mneme.rules.kind import Hit, Screen
from mneme.rules.text import phrase
from mneme.rules.text.plain_text import AnyText


class Prohibition(AnyText):
    def describe(self, rule: Rule) -> str:
        return rule.value

    def in_text(self, rule: Rule, source: Source) -> Iterable[Hit]:
        return phrase.find(rule.value, phrase.prohibited_by(rule.value), source)

    def screen(self, rules: Sequence[Rule]) -> Screen:
        return screens.by_words(rules, lambda rule: " ".join(phrase.words_of(phrase.prohibited_by(rule.value))))


KIND = Prohibition()
