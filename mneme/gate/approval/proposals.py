"""Naming what `mneme accept` would put in force, so that the person who is asked can tell."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mneme.decisions.corpus import Corpus
from mneme.model import Command, PolicyChange, Report, id_key
from mneme.render.phrases import rule_in_words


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
