"""What a prompt is about, and which rules bear on that."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mneme import limits
from mneme.model import Rule
from mneme.retrieval.terms import terms
from mneme.rules import kind_named
from mneme.workspace import globs


def shortened(prompt: str) -> str:
    """The start and the end of a long prompt, which is where the request is."""
    if len(prompt) <= limits.PROMPT_CHARS:
        return prompt
    half = limits.PROMPT_CHARS // 2
    return f"{prompt[:half]} {prompt[-half:]}"


def paths_in(prompt: str) -> list[str]:
    """The words that look like a file or a folder. Several hosts have the user mark one with `@`."""
    words = [word for word in re.findall(r"[\w@./-]+", prompt) if re.search(r"\w[/.]\w|\w/$", word)]
    unmarked = [word.removeprefix("@").removeprefix("./") for word in words[: limits.PROMPT_PATHS]]
    return [word.rstrip(".").strip("/") for word in unmarked]


def is_about(rule: Rule, path: str) -> bool:
    """Whether the rule singles out this file, or files in this folder. A rule for every file singles out none."""
    if globs.first_match(rule.exclude_paths, path):
        return False
    scopes = kind_named(rule.kind).named_paths(rule) or rule.include_paths
    return any(globs.matches(scope, path) or scope.startswith(f"{path}/*") for scope in scopes)


class Focus(NamedTuple):
    named: tuple[str, ...] = ()  # The paths in the prompt.
    at_hand: tuple[str, ...] = ()  # The files being worked on.
    words: frozenset[str] = frozenset()

    @classmethod
    def of(cls, prompt: str, at_hand: Iterable[str] = ()) -> "Focus":
        prompt = shortened(prompt)
        return cls(tuple(paths_in(prompt)), tuple(at_hand), frozenset(terms(prompt)))

    def bearing(self, rule: Rule) -> float:
        """How far a rule bears on the prompt. It is at least 1 if the prompt names its paths or its whole value."""
        score = self._share_named(rule.value) + self._share_named(" ".join(rule.include_paths)) / 2
        if any(is_about(rule, path) for path in self.named):
            score += 2
        elif any(is_about(rule, path) for path in self.at_hand):
            score += 0.5
        return score

    def may_meet(self, rule: Rule) -> bool:
        """Whether a rule holds everywhere, or for one of the files that are named or at hand."""
        return not rule.include_paths or any(is_about(rule, path) for path in (*self.named, *self.at_hand))

    def _share_named(self, text: str) -> float:
        own = set(terms(text))
        return len(own & self.words) / len(own) if own else 0
