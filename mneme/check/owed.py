"""Waiver comments for the findings that only a conversation knows of, such as a command that has not passed."""

from collections.abc import Iterable

from mneme.check.files import reporting
from mneme.check.files.changed_files import source_in
from mneme.check.waivers import Waiver, added_waiver, valid_waivers
from mneme.model import Finding, Report
from mneme.workspace.tree import Tree


def with_new_waivers(owed: Iterable[Finding], before: Tree, after: Tree) -> Report:
    """A comment excuses its file only in the change that adds the comment."""
    return reporting.report_of([(finding, _new_waiver(finding, before, after)) for finding in owed])


def _new_waiver(finding: Finding, before: Tree, after: Tree) -> Waiver | None:
    source = after.derive(source_in, finding.path)
    if source is None or not source.derive(valid_waivers):
        return None
    return added_waiver(source, finding.decision.id, before.derive(source_in, finding.path))
