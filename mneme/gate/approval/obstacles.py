"""What stands in the way until it is mended or a person approves it.

Each obstacle has a seal, which is a digest of just what the person is shown. To approve it is to keep the seal.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mneme.check.files.changed_files import source_in
from mneme.check.guarding import following
from mneme.check.waivers import valid_waivers
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.work import digest_of
from mneme.gate.storage.journal import digest
from mneme.model import COMMAND_PATH, Content, FileChange, Finding, PolicyChange, Report, Severity, id_key
from mneme.render.phrases import whole_rule
from mneme.rules import kind_named
from mneme.workspace.tree import Tree

ONCE = "once "  # A seal that starts with this is used up by one call.
_LOSSES_OF_A_DECISION = ("broken", "deleted", "retired", "narrowed", "removed")


class Obstacle(NamedTuple):
    subject: Finding | PolicyChange
    seal: str
    is_own: bool = True  # It is the agent's doing.
    implies: tuple[str, ...] = ()  # The seals of what is approved along with it.

    @property
    def is_violation(self) -> bool:
        return isinstance(self.subject, Finding) and self.subject.rule.severity is not Severity.ASK


def report_of(obstacles: Iterable[Obstacle]) -> Report:
    subjects = list(dict.fromkeys(obstacle.subject for obstacle in obstacles))
    return Report(
        findings=tuple(subject for subject in subjects if isinstance(subject, Finding)),
        policy_changes=tuple(subject for subject in subjects if isinstance(subject, PolicyChange)),
    )


def seals_of(obstacles: Iterable[Obstacle]) -> set[str]:
    """All that an approval of them keeps."""
    return {seal for obstacle in obstacles for seal in (obstacle.seal, *obstacle.implies)}


def by_name(findings: Iterable[Finding]) -> dict[str, Finding]:
    """Each finding under a name that lasts while its line moves, and changes when that line does."""
    numbers: Counter[tuple[str, ...]] = Counter()
    named = {}
    for finding in findings:
        # A commit's snippet has its id, which a rebase changes.
        words = (*finding.identity, *(finding.snippet.split() if finding.line or finding.path == COMMAND_PATH else ()))
        numbers[words] += 1
        named[digest(words, numbers[words])] = finding
    return named


def to_publish(report: Report) -> Report:
    """Installing the gate changes its plugin, which a conversation watches directly. To commit that is no weakening."""
    return replace(report, policy_changes=tuple(change for change in report.policy_changes if change.kind != "plugin"))


def in_tree(report: Report, tree: Tree, policy: Corpus) -> list[Obstacle]:
    """The obstacles in a working tree or a commit, whose own decisions are `policy`."""
    named = by_name(_not_notes(report))
    whole_files = tree.read_many([f.path for f in named.values() if f.line is None and f.is_in_a_file])
    obstacles = []
    for name, finding in named.items():
        content = _digest_of_file(finding, whole_files.get(finding.path)) if finding.line is None else ""
        obstacles.append(Obstacle(finding, digest(name, content)))
    return obstacles + [Obstacle(change, seal_of(change, tree, policy)) for change in report.policy_changes]


def _digest_of_file(finding: Finding, content: Content | None) -> str:
    return digest_of(kind_named(finding.rule.kind).part_that_counts(finding.rule, finding.path, content))


def seal_of(change: PolicyChange, tree: Tree, policy: Corpus, old_name: str = "") -> str:
    """It goes by what is left after the weakening, so it is the same whatever that is compared with."""
    key = id_key(change.decision_id or "")
    if change.kind == "waiver":
        source = source_in(tree, change.path)
        waivers = source.derive(valid_waivers) if source else []
        terms = sorted(ascii(waiver.terms) for waiver in waivers if waiver.is_for(key))
        return digest(old_name or change.path, key, [*terms, *following.left_by(change, tree, policy)])
    if change.kind == "linter":
        return digest(change.message, following.left_by(change, tree, policy))
    if change.kind in _LOSSES_OF_A_DECISION:
        rules = [rule for decision, rule in policy.rules if id_key(decision.id) == key]
        return digest(key, [(whole_rule(rule), rule.severity.value) for rule in rules])
    return digest(change.message)


def in_call(report: Report, changes: Sequence[FileChange]) -> list[Obstacle]:
    """The obstacles to a call that has not run. An approval is for one run of it, with just these changes."""
    written = [(change.path, digest_of(change.after)) for change in changes]
    obstacles = [Obstacle(change, ONCE + digest(change.message, written)) for change in report.policy_changes]
    for name, finding in by_name(_not_notes(report)).items():
        # A commit's message, or a branch's name, is met again at the push.
        at_the_push = () if finding.is_in_a_file or finding.path == COMMAND_PATH else (digest(name, digest_of(None)),)
        obstacles.append(Obstacle(finding, ONCE + digest(name, written), implies=at_the_push))
    return obstacles


def _not_notes(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.rule.severity is not Severity.NOTE]
