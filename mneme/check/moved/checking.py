"""One project's check, with all that a move or a change of settings does to its rules."""

import re
from dataclasses import replace

from mneme.check.checker import check_changes
from mneme.check.moved.following import with_old_names
from mneme.check.moved.moves import Moves
from mneme.check.moved.stranded import stranded_rules
from mneme.check.scope import index_of
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell
from mneme.model import Finding, Report, Rule, Unevaluated
from mneme.workspace.comparison import Comparison, Occasion

_REDIRECTED = "This line is unchanged, but the change makes it lead somewhere else."


def check_project(policy: Corpus, comparison: Comparison) -> Report:
    if comparison.occasion is Occasion.AUDIT:
        return check_changes(policy, comparison)
    moves = Moves.of(comparison)
    stranded = Report(tuple(stranded_rules(policy, comparison, moves)))
    as_judged, originals = _with_old_names(policy, comparison, moves)
    changed = check_changes(as_judged, comparison)
    report = Report.joined([changed, _check_redirected(as_judged, comparison, changed), stranded])
    if not originals:
        return report
    return replace(report, findings=tuple(_under_its_own_rule(found, policy, originals) for found in report.findings))


def _with_old_names(policy: Corpus, comparison: Comparison, moves: Moves) -> tuple[Corpus, dict[Rule, Rule]]:
    if comparison.occasion is Occasion.CALL or not any(policy.is_policy_file(each.path) for each in comparison.changes):
        return policy, {}
    return with_old_names(policy, policy.as_in(comparison.before), moves)


def _under_its_own_rule(finding: Finding, policy: Corpus, originals: dict[Rule, Rule]) -> Finding:
    if finding.rule not in originals:
        return finding
    decision = next(each for each in policy.in_force if each.id == finding.decision.id)
    advice = re.sub(r"\{([^{},]+),[^{}]+\}", r"\1", finding.advice)  # Of both names, the new one is first.
    return finding._replace(decision=decision, rule=originals[finding.rule], advice=advice)


def _check_redirected(policy: Corpus, comparison: Comparison, known: Report) -> Report:
    """Judge by the rules about imports, as if they had been written again, the files whose imports lead elsewhere."""
    entries = index_of(policy).import_rules
    if not entries:
        return Report()
    from mneme.check.moved.redirected import redirected_files, redirecting_changes

    try:
        files = redirected_files(entries, comparison)
    except CannotTell as error:
        reason = f"{error}, so the imports that it redirects are checked later"
        return Report(unevaluated=tuple(Unevaluated(path, reason) for path in redirecting_changes(comparison)))
    if not files:
        return Report()
    rules = {entry.rule for entry in entries}
    decisions = (replace(each, rules=tuple(rule for rule in each.rules if rule in rules)) for each in policy.in_force)
    with_files = replace(comparison, changes=[*comparison.changes, *files])
    report = check_changes(replace(policy, decisions=tuple(decisions)), with_files)
    paths = {file.path for file in files}
    on_known_chains = {(found.rule, path) for found in known.findings for path in found.chain}
    by_id = {decision.id: decision for decision in policy.in_force}
    findings = [
        found._replace(decision=by_id[found.decision.id], advice=f"{_REDIRECTED} {found.advice}".rstrip())
        for found in report.findings
        if found.path in paths and not (found.chain and (found.rule, found.path) in on_known_chains)
    ]
    return Report(tuple(findings), unevaluated=tuple(gap for gap in report.unevaluated if gap.path in paths))
