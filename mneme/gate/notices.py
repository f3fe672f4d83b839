"""What the user is told about the gate itself: what went unchecked, and how to mend it."""

from mneme import limits
from mneme.gate.state import ConversationState
from mneme.gate.storage.journal import digest
from mneme.model import Problem, Report
from mneme.render.phrases import one_line
from mneme.workspace.root import find_root


class Notices:
    """Each is given once while its cause lasts. After a whole turn without it, it counts as a new outage."""

    def __init__(self, state: ConversationState, cwd: str) -> None:
        self._state, self._cwd = state, cwd
        self.new: list[str] = []

    def add(self, text: str, name: str | None = None) -> None:
        """A notice with a name is given once in the whole conversation, whatever its text."""
        given = self._state.notices
        text = one_line(text.replace("\n", " "), limits.NOTICE_CHARS)
        key = digest(find_root(self._cwd), name or text)
        if key not in given:
            self.new.append(text)
        given[key] = None if name else self._state.turn
        if len(given) > limits.REMEMBERED_NOTICES:
            del given[next(iter(given))]

    def forget_ended(self) -> None:
        turn = self._state.turn
        self._state.notices = {key: last for key, last in self._state.notices.items() if last in (None, turn)}

    def add_policy_errors(self, errors: tuple[Problem, ...]) -> None:
        for problem in errors[: limits.NOTICES_OF_A_SORT]:
            self.add(f"a part of the policy does not load, so calls were not checked against it. {problem}")

    def add_gaps(self, report: Report) -> None:
        faults = [gap for gap in report.unevaluated if gap.fault]
        for gap in faults[: limits.NOTICES_OF_A_SORT]:
            self.add(
                f"{gap.path or 'a call'} went unchecked: {gap.reason}. Run `mneme check` to see where things stand."
            )
        for gap in report.unevaluated:
            if gap.lacks_reader and not gap.fault:
                remedy = "Review such files yourself, or leave them out of the rule with exclude_paths."
                self.add(f"{gap.path} went unchecked: {gap.reason}. {remedy}", name=gap.reason)
        self.add_policy_errors(report.errors)
