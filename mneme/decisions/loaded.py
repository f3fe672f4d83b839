"""What one policy file gives."""

from typing import NamedTuple

from mneme.model import Decision, Problem


class Loaded(NamedTuple):
    decisions: tuple[Decision, ...]
    problems: tuple[Problem, ...]
    sources: tuple[str, ...] = ()  # The ADRs that a memory file's decisions were imported from.
    hints: tuple[Problem, ...] = ()  # Warnings that only `lint` gives.
