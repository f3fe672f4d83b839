"""Judging by a linter's settings: its bans as rules, its comments as waivers, and its loosening as a weakening."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mneme.check.files.changed_files import source_in
from mneme.check.moved import following as moved_rules
from mneme.check.moved.moves import Moves
from mneme.decisions.corpus import Corpus
from mneme.languages.source import Source
from mneme.linters import LINTERS, reading
from mneme.model import Decision, FileChange, Finding, PartialText, PolicyChange, Report, Rule, Unevaluated, Waived
from mneme.rules import FOLLOW_LINTER, kind_named
from mneme.rules.imports.linter import Followed, followed
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_SUPPRESSION = re.compile(r"(?i)(?:noqa|ruff *:|lint-disable|eslint |biome-ignore|nolint|tach-ignore).*")
_Origins = dict[tuple[str, Rule], tuple[Decision, Rule, Followed]]  # By a decision's id and the rule that holds a ban.


def check_following(corpus: Corpus, comparison: Comparison, check: Callable[[Corpus, Comparison], Report]) -> Report:
    """What `check` reports once each FOLLOW_LINTER rule has been replaced by the bans that it stands for."""
    near = [path for change in comparison.changes for path in (change.path, change.old_path)]
    origins: _Origins = {}
    parts, decisions = [], []
    for decision in corpus.in_force:
        rules = [rule for rule in decision.rules if rule.kind != FOLLOW_LINTER]
        for rule in (rule for rule in decision.rules if rule.kind == FOLLOW_LINTER):
            found, unfollowed = followed(rule, comparison.after, near)
            rules += (each.rule for each in found)
            origins |= {(decision.id, each.rule): (decision, rule, each) for each in found}
            gaps = [Unevaluated(entry.path, entry.reason) for entry in unfollowed if entry.is_whole_file]
            parts.append(Report(unevaluated=tuple(gaps), policy_changes=tuple(_loosened(decision, rule, comparison))))
        decisions.append(replace(decision, rules=tuple(dict.fromkeys(rules))))
    report = check(replace(corpus, decisions=tuple(decisions)), comparison)
    return Report.joined([_as_written(report, corpus, origins, comparison), *parts])


def _as_written(report: Report, corpus: Corpus, origins: _Origins, comparison: Comparison) -> Report:
    """The report in terms of the rules as the decisions have them, and with the linters' own comments heeded."""
    written = {(decision.id, decision.path): decision for decision in corpus.in_force}

    def restored(finding: Finding) -> Finding:
        finding = finding._replace(decision=written[finding.decision.id, finding.decision.path])
        if origin := origins.get((finding.decision.id, finding.rule)):
            _, following, ban = origin
            return finding._replace(rule=ban.as_shown(following), selector=None)
        return finding

    findings: dict[object, Finding] = {}
    waived = [entry._replace(finding=restored(entry.finding)) for entry in report.waived]
    changes = list(report.policy_changes)
    for finding in report.findings:
        origin = origins.get((finding.decision.id, finding.rule))
        if origin is None:
            findings[finding] = restored(finding)
            continue
        decision, following, ban = origin
        if not globs.in_scope(following, finding.path):
            continue
        source = comparison.after.derive(source_in, finding.path)
        line = source and finding.line and reading.suppression(following.value, source, finding.line, ban.ban.check)
        if not source or not line:
            # Two bans may match one import, and it is one thing to mend.
            place = (decision.id, finding.path, finding.line, finding.column, finding.rule.severity)
            findings.setdefault(place, restored(finding))
            continue
        waived.append(Waived(restored(finding), f"a comment tells {LINTERS[following.value].title} so", None, line))
        if _is_new_comment(source, line, comparison):
            message = f'a comment excuses {finding.path} from {decision.id} "{decision.title}"'
            changes.append(PolicyChange("waiver", finding.path, message, decision.id))
    return replace(report, findings=tuple(findings.values()), waived=tuple(waived), policy_changes=tuple(changes))


def _is_new_comment(source: Source, line: int, comparison: Comparison) -> bool:
    """Whether the file has this line more often than any earlier version had."""
    if comparison.occasion is Occasion.AUDIT:
        return False

    def count(version: Source | None) -> int:
        return [text.strip() for text in version.lines].count(source.lines[line - 1].strip()) if version else 0

    old_path = next((change.old_path for change in comparison.changes if change.path == source.path), source.path)
    earlier = (comparison.before, *comparison.inherited)
    return count(source) > max(count(tree.derive(source_in, old_path)) for tree in earlier)


def _loosened(decision: Decision, rule: Rule, comparison: Comparison) -> Iterator[PolicyChange]:
    """The bans that the changes take away. The earlier settings are read in today's tree, so only they differ."""
    if comparison.occasion is Occasion.AUDIT:
        return
    changes = [change for change in comparison.changes if _may_alter_settings(rule.value, change, comparison)]
    if not changes:
        return
    created = {change.path: None for change in changes}
    earlier = comparison.after.with_pending(created | {change.old_path: change.before for change in changes})
    before, _ = followed(rule, earlier)
    after, _ = followed(rule, comparison.after)
    unchanged = {each.rule._replace(instead="") for each in after}
    lost = [old for old in before if old.rule._replace(instead="") not in unchanged]
    lost = _less_those_that_follow_a_move(decision, lost, after, comparison)
    demands = dict.fromkeys(old.demand for old in lost if not _is_kept(old, after, rule, comparison.after))
    for demand in demands:
        message = f'{decision.id} "{decision.title}" follows {changes[0].path}, which loosens this: {demand}'
        yield PolicyChange("linter", changes[0].path, message, decision.id)


def _less_those_that_follow_a_move(
    decision: Decision, lost: list[Followed], after: list[Followed], comparison: Comparison
) -> list[Followed]:
    """Settings that only name a moved module by its new name lose nothing."""

    def as_policy(bans: list[Followed]) -> Corpus:
        return Corpus(comparison.after.root, decisions=(replace(decision, rules=tuple(ban.rule for ban in bans)),))

    moved = moved_rules.followed(as_policy(lost), as_policy(after), Moves.of(comparison))
    return [ban for ban, (_, rule) in zip(lost, moved.rules, strict=True) if rule == ban.rule]


def _may_alter_settings(linter: str, change: FileChange, comparison: Comparison) -> bool:
    """Text that is only partly known is left to the look, and what a merge brings is not this change's doing."""
    if isinstance(change.after, PartialText):
        return False
    versions = ((change.old_path, change.before), (change.path, change.after))
    if not any(isinstance(text, str) and reading.may_hold_settings(linter, path, text) for path, text in versions):
        return False
    return not any(side.read(change.path) == change.after for side in comparison.inherited)


def _is_kept(old: Followed, after: Sequence[Followed], following: Rule, tree: Tree) -> bool:
    """Whether each file that the ban held in has one that is at least as strict."""
    kind = kind_named(old.rule.kind)
    heirs = [
        new.ban.scope
        for new in after
        if new.rule.kind == old.rule.kind and new.ban.is_warning <= old.ban.is_warning
        if kind.is_as_strict(new.rule, old.rule)
    ]
    suffixes = LINTERS[following.value].suffixes
    paths = list(tree.paths())
    if tree.is_file(old.ban.path):  # Settings that went with their folder leave no place for files to come.
        named = [glob for scope in (old.ban.scope, *heirs) for glob in scope.all_globs()]
        paths += _files_to_come(named, suffixes)
    covered = (path for path in paths if path.endswith(suffixes) and globs.in_scope(following, path))
    return all(any(scope.has(path) for scope in heirs) for path in covered if old.ban.scope.has(path))


def _files_to_come(named: Sequence[str], suffixes: Sequence[str]) -> Iterator[str]:
    """A path for each glob, so that an exemption counts before its files are written."""
    for choice in {choice for glob in named for choice in globs.alternatives(glob)}:
        path = choice.replace("**/", "").replace("**", "x").replace("*", "x")
        yield from (path + suffix for suffix in ("", *suffixes))


def left_by(change: PolicyChange, tree: Tree, policy: Corpus) -> list[str]:
    """What a loosening or a comment leaves of a linter's bans, so that an approval covers no further one."""
    rules = [rule for owner, rule in policy.rules if owner.id == change.decision_id and rule.kind == FOLLOW_LINTER]
    if change.kind == "waiver":
        source = source_in(tree, change.path) if rules else None
        return sorted(_SUPPRESSION.findall(source.text(0, len(source.data)))) if source else []
    bans = [each for rule in rules for each in followed(rule, tree)[0] if change.message.endswith(each.demand)]
    return sorted(ascii((each.ban.is_warning, each.ban.scope)) for each in bans)
