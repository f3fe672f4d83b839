"""One of the peer's `constraints` that has the form `no X`."""

from mneme.rules import instructions, screens
from mneme.rules.kind import Kind
from mneme.rules.text import phrase

KIND = Kind(
    describe=lambda rule: rule.value,
    in_text=lambda rule, source: phrase.find(rule.value, phrase.prohibited_by(rule.value), source),
    screen=screens.by_words(lambda rule: " ".join(phrase.words_of(phrase.prohibited_by(rule.value)))),
    concerns=instructions.is_for_text_rule,
    as_peer_entry=lambda rule: ("constraints", rule.value),
)
