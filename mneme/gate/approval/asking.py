"""What becomes of a call that meets obstacles: it is refused, put to a person, or let through on their approval."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.quoting import withheld
from mneme.errors import MnemeError
from mneme.gate.approval.naming import with_proposals_named, with_waivers_quoted
from mneme.gate.approval.obstacles import ONCE, Obstacle, report_of, seals_of
from mneme.gate.conversation import Conversation, merged
from mneme.gate.events import Action, CallStarting, Outcome
from mneme.gate.originals import with_originals
from mneme.gate.state import Consent
from mneme.gate.storage.journal import digest
from mneme.gate.storage.records import entries_for
from mneme.gate.watch import Watch
from mneme.model import Finding, Report, Waived
from mneme.render import messages, questions

_NOT_ON_THE_DISK = "If you have mended this in the working tree, stage and commit that too."


class Asking:
    def __init__(self, conversation: Conversation, event: CallStarting) -> None:
        self._conversation, self._event = conversation, event
        self._in_call: dict[Watch, list[Obstacle]] = {}
        self._published: dict[Watch, list[Obstacle]] = {}
        self._waived: dict[Watch, tuple[Waived, ...]] = {}

    def add(
        self, watch: Watch, in_call: Sequence[Obstacle], published: Sequence[Obstacle], waived: Sequence[Waived]
    ) -> None:
        """The obstacles in one project: to the call itself, and to the commits and pushes that it would make."""
        enforces = self._conversation.enforces
        in_call = [obstacle for obstacle in in_call if enforces(watch, obstacle.subject)]
        published = [obstacle for obstacle in published if enforces(watch, obstacle.subject)]
        if in_call or published:
            self._in_call[watch], self._published[watch] = list(in_call), list(published)
            self._waived[watch] = tuple(waived)

    def _all(self, watch: Watch) -> list[Obstacle]:
        return [*self._in_call[watch], *self._published[watch]]

    def _waiting(self, watch: Watch) -> list[Obstacle]:
        return [obstacle for obstacle in self._all(watch) if not watch.approvals.has(obstacle.seal)]

    def _shown(self, watch: Watch, obstacles: Sequence[Obstacle]) -> Report:
        report = replace(report_of(obstacles), waived=self._waived[watch])
        report = with_waivers_quoted(withheld(report, self._event.prediction, watch.project.disk()))
        return with_proposals_named(report, self._event.prediction.commands, watch.policy)

    def refusal(self) -> Outcome | None:
        """The agent's own violations are its to mend, until a person has spoken since it was told so."""
        turn, event = self._conversation.state.turn, self._event
        refused = {}
        for watch, published in self._published.items():
            own = [obstacle for obstacle in published if obstacle.is_own and obstacle.is_violation]
            if turn in watch.note_refused(own, turn):
                report = self._shown(watch, own)
                self._conversation.records(watch, event.call_id, event.tool).blocked(report.findings)
                findings = [_with_whereabouts(watch, finding) for finding in with_originals(watch, report.findings)]
                refused[watch] = replace(report, findings=tuple(findings))
        if not refused:
            return None
        command = allow_command(self._requests(), event.origin.cwd)
        return Outcome(
            Action.DENY, messages.not_publishable(merged(refused).findings, "" if event.can_ask else command)
        )

    def _requests(self) -> dict[Watch, str]:
        waiting = {watch: self._waiting(watch) for watch in self._in_call}
        return {
            watch: self._conversation.request(watch, each, self._shown(watch, each))
            for watch, each in waiting.items()
            if each
        }

    def question(self) -> tuple[Outcome, dict[str, Consent]]:
        """The outcome, and what a person will have agreed to if the call runs."""
        event = self._event
        requests = self._requests()
        shown = {watch: self._shown(watch, self._waiting(watch)) for watch in requests}
        for watch, report in shown.items():
            outcome = "approval_asked" if event.can_ask else "approval_unavailable"
            self._conversation.records(watch, event.call_id, event.tool).needs_person(outcome, report)
        if shown and not event.can_ask:
            has_others = any(not each.is_own and each.is_violation for w in shown for each in self._waiting(w))
            for watch in shown:
                watch.state.waiting_for_a_person.update(seals_of(self._waiting(watch)))
            command = allow_command(requests, event.origin.cwd)
            return Outcome(Action.DENY, messages.nobody_to_ask(merged(shown), command, has_others)), {}
        if not all(map(self._use_up_approvals, self._in_call)):
            return Outcome(Action.DENY, messages.APPROVAL_LOST), {}

        consents = {
            watch.root: self._consent(watch, shown.get(watch), requests.get(watch, "")) for watch in self._in_call
        }
        if not shown:
            return Outcome(), consents
        is_publishing = any(self._published.values())
        return Outcome(Action.ASK, questions.question(merged(shown), is_publishing)), consents

    def _use_up_approvals(self, watch: Watch) -> bool:
        """Those that `mneme allow` gave for one run."""
        seals = [
            each.seal for each in self._all(watch) if each.seal.startswith(ONCE) and watch.approvals.has(each.seal)
        ]
        try:
            return not seals or watch.approvals.use_up(seals)
        except MnemeError as error:
            self._conversation.notices.add(str(error))
            return False

    def _consent(self, watch: Watch, shown: Report | None, request: str) -> Consent:
        in_call = report_of(self._in_call[watch])
        return Consent(
            seals=sorted(seal for seal in seals_of(self._all(watch)) if not seal.startswith(ONCE)),
            for_the_turn=[digest(finding.identity) for finding in in_call.findings if finding.is_in_a_file],
            weakenings=list(report_of(self._all(watch)).policy_changes),
            asked=entries_for(shown, "")[: limits.JOURNALLED_APPROVALS] if shown else [],
            request=request,
        )


def _with_whereabouts(watch: Watch, finding: Finding) -> Finding:
    """The agent may have mended a line in the file, and left it in the index or in a commit."""
    line = finding.snippet.strip()
    text = watch.project.disk().text(finding.path) if finding.line and line else None
    if text is None or line in text:
        return finding
    return finding._replace(advice=f"{finding.advice} {_NOT_ON_THE_DISK}".strip())


def allow_command(requests: Mapping[Watch, str], cwd: str) -> str:
    return " && ".join(questions.allow_command(watch.root, request, cwd) for watch, request in requests.items())
