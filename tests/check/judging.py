"""Judging files that exist only in memory."""

from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, Status
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree


def policy_of(*rules):
    built = []
    for rule in rules:
        ((kind, fields),) = rule.items()
        built.append(build_rule(kind, Fields(fields if isinstance(fields, dict) else {"value": fields})))
    return Corpus("/nowhere", decisions=(Decision("ADR-0001", "Title", Status.ACCEPTED, "adrs/1.md", tuple(built)),))


def judged(policy, before, after, occasion=Occasion.END):
    old = EmptyTree(policy.root).with_pending(before)
    return judge(policy, Comparison.between(old, old.with_pending(after), after, occasion))
