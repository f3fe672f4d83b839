"""An approval of a line, or of a waiver, follows its file when the agent renames that."""

from collections.abc import Iterable
from itertools import islice

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.gate.approval import obstacles
from mneme.gate.approval.approvals import Approvals
from mneme.model import Report
from mneme.workspace.tree import Tree


def approved_under_old_names(
    report: Report, tree: Tree, policy: Corpus, written: Iterable[str], approvals: Approvals
) -> list[str]:
    """The seals of what was approved in a file that has gone, and now stands in just one other."""
    findings = [finding for finding in report.findings if finding.is_in_a_file and finding.line]
    waivers = [change for change in report.policy_changes if change.kind == "waiver"]
    paths = {finding.path for finding in findings} | {change.path for change in waivers}
    if not 0 < len(paths) <= limits.RENAMES_FOLLOWED or approvals.is_empty:
        return []

    def seals(path: str, name: str) -> list[str]:
        """Those of a file's obstacles, if the file had this name."""
        renamed = Report(tuple(finding._replace(path=name) for finding in findings if finding.path == path))
        of_lines = [obstacle.seal for obstacle in obstacles.in_tree(renamed, tree, policy)]
        return of_lines + [obstacles.seal_of(each, tree, policy, name) for each in waivers if each.path == path]

    carried = []
    for gone in islice((path for path in written if not tree.has(path)), limits.RENAMES_FOLLOWED):
        heirs = [path for path in paths if any(map(approvals.has, seals(path, gone)))]
        if len(heirs) == 1:
            pairs = zip(seals(heirs[0], gone), seals(heirs[0], heirs[0]), strict=True)
            carried += [new for old, new in pairs if approvals.has(old)]
    return carried
