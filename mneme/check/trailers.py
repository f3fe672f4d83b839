"""The trailer `Mneme-Allow: ID REASON`, which waives a decision's findings about one commit's change as a whole."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mneme.decisions.corpus import Corpus
from mneme.model import Decision, Finding, PolicyChange, Report, Waived, id_key
from mneme.workspace.git.commits import Commit

_TRAILER = re.compile(r"(?im)^mneme-allow[ \t]*:[ \t]*([\w./-]*\w)[ \t:,-]+(.*\w.*?)\s*$")


def reasons_in(message: str) -> dict[str, str]:
    """By the key of each decision that the message waives. With no reason, a trailer waives nothing."""
    return {id_key(decision_id): reason for decision_id, reason in _TRAILER.findall(message)}


def with_trailers(report: Report, policy: Corpus, commits: Sequence[Commit]) -> Report:
    """The report, with what the commits' trailers waive. Each trailer is a weakening, as any new waiver is."""
    trailers = [
        _as_weakening(decision, reasons[id_key(decision.id)])
        for reasons in filter(None, (reasons_in(commit.message) for commit in commits))
        for decision in policy.in_force
        if id_key(decision.id) in reasons
    ]
    if not trailers:
        return report
    standing, waived = [], []
    for finding in report.findings:
        if reason := _reason_for(finding, commits):
            waived.append(Waived(finding, reason, until=None, line=0))
        else:
            standing.append(finding)
    return replace(
        report,
        findings=tuple(standing),
        waived=(*report.waived, *waived),
        policy_changes=tuple(dict.fromkeys([*report.policy_changes, *trailers])),
    )


def _as_weakening(decision: Decision, reason: str) -> PolicyChange:
    message = f'a trailer excuses a commit from {decision.id} "{decision.title}": {reason}'
    return PolicyChange("trailer", decision.path, message, decision.id)


def _reason_for(finding: Finding, commits: Sequence[Commit]) -> str | None:
    """Each commit that changed the finding's file must have the trailer."""
    if finding.line is not None:
        return None
    changers = [commit for commit in commits if len(commit.parents) < 2 and finding.path in commit.changed_paths]
    reasons = [reasons_in(commit.message).get(id_key(finding.decision.id)) for commit in changers]
    return reasons[0] if reasons and all(reasons) else None
