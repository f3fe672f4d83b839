"""The last exit status, and what it proves about the commands before it."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from mneme import limits

Outcome: TypeAlias = bool | None  # Success, failure, or not known.
Positions: TypeAlias = frozenset[int]


class Status(NamedTuple):
    """The commands that have surely succeeded if the status is zero, and if it is not. None rules that case out."""

    if_success: Positions | None = frozenset()
    if_failure: Positions | None = frozenset()

    @property
    def outcome(self) -> Outcome:
        if self.if_failure is None:
            return True
        if self.if_success is None:
            return False
        return None

    @property
    def proven(self) -> Positions:
        """The commands that have succeeded, whatever the status is."""
        return _common([self.if_success, self.if_failure]) or frozenset()

    def discarded(self) -> "Status":
        """The status as a new command starts, when the last one's no longer matters."""
        proven = self.proven
        return Status(proven, proven)

    def negated(self) -> "Status":
        return Status(self.if_failure, self.if_success)

    def given(self, outcome: Outcome) -> "Status":
        """The status once its outcome is found, or assumed, to be this."""
        if_success = self.proven if self.if_success is None else self.if_success
        if_failure = self.proven if self.if_failure is None else self.if_failure
        return Status(None if outcome is False else if_success, None if outcome is True else if_failure)

    def proving(self, positions: Iterable[int]) -> "Status":
        """The status, where success also shows that these commands succeeded. Only the latest are kept."""
        if self.if_success is None:
            return self
        proven = self.if_success.union(positions)
        if len(proven) > limits.COMMAND_GUARDS:
            proven = frozenset(sorted(proven)[-limits.COMMAND_GUARDS :])
        return Status(proven, self.if_failure)


def any_of(statuses: list[Status]) -> Status:
    """What holds whichever of these is the real one."""
    if_success = _common([status.if_success for status in statuses])
    if_failure = _common([status.if_failure for status in statuses])
    return Status(if_success, if_failure)


def _common(cases: list[Positions | None]) -> Positions | None:
    possible = [positions for positions in cases if positions is not None]
    return possible[0].intersection(*possible[1:]) if possible else None
