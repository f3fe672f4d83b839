"""An entry of the peer's `anti_patterns`: a word or a phrase to avoid."""

from mneme.rules import instructions, screens
from mneme.rules.kind import Kind
from mneme.rules.text import phrase

KIND = Kind(
    describe=lambda rule: f"avoid `{rule.value}`",
    in_text=lambda rule, source: phrase.find(rule.value, rule.value, source),
    screen=screens.by_words(lambda rule: " ".join(phrase.words_of(rule.value))),
    concerns=instructions.is_for_text_rule,
    as_peer_entry=lambda rule: ("avoid", rule.value),
)
