"""Naming, for the person who is asked, what a waiver excuses and what `mneme accept` would put in force."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mneme.decisions.corpus import Corpus
from mneme.model import Command, PolicyChange, Report, Waived, id_key
from mneme.render.phrases import one_line, rule_in_words


def with_waivers_quoted(report: Report) -> Report:
    def quoted(change: PolicyChange) -> PolicyChange:
        place = (change.path, change.decision_id)
        waived = [each for each in report.waived if (each.finding.path, each.finding.decision.id) == place]
        if change.kind != "waiver" or not waived:
            return change
        reasons = dict.fromkeys(map(_with_reason, waived))
        return change._replace(message=f"{change.message}, for {' and '.join(reasons)}")

    return replace(report, policy_changes=tuple(map(quoted, report.policy_changes)))


def _with_reason(waived: Waived) -> str:
    finding = waived.finding
    what = f"`{one_line(finding.trigger, 80)}` on line {finding.line}" if finding.line else "the whole file"
    return f'{what} ("{one_line(waived.reason, 120)}")'


def with_proposals_named(report: Report, commands: Iterable[Command], policy: Corpus) -> Report:
    if not any(change.kind == "acceptance" for change in report.policy_changes):
        return report
    named = list(_accepted_by(commands, policy))
    if not named:
        return report
    others = [change for change in report.policy_changes if "is accepted" not in change.message]
    return replace(report, policy_changes=(*named, *others))


def _accepted_by(commands: Iterable[Command], policy: Corpus) -> Iterator[PolicyChange]:
    for command in commands:
        if command.words[:2] != ("mneme", "accept"):
            continue
        chosen = {id_key(word) for word in command.words[2:] if not word.startswith("-")}
        for proposal in policy.proposals:
            if not chosen or id_key(proposal.id) in chosen:
                rules = "; ".join(map(rule_in_words, proposal.rules))
                message = f'{proposal.id} "{proposal.title}" comes into force' + (f": {rules}" if rules else "")
                yield PolicyChange("acceptance", proposal.path, message, proposal.id)
