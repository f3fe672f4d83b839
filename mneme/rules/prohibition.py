"""One of the peer's `constraints` that has the form `no X`."""

from mneme.rules import phrase
from mneme.rules.kind import Kind

KIND = Kind(
    describe=lambda rule: rule.value,
    in_text=lambda rule, source: phrase.find(rule.value, phrase.prohibited_by(rule.value), source),
    as_peer_entry=lambda rule: ("constraints", rule.value),
)
