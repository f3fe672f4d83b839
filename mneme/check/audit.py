"""Every finding in whole files, old debt included."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mneme import limits
from mneme.check.judge import inner_project_finder, judge
from mneme.check.scope import index_of, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.model import FileChange, Report
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree, Tree


def audit(
    corpus: Corpus,
    tree: Tree,
    paths: Iterable[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    policy_tree: Tree | None = None,
) -> Report:
    """Check these files, or all of the tree's. `progress` is told how many of how many are done."""
    index, owner = index_of(corpus), inner_project_finder(policy_tree or tree)

    def is_covered(path: str) -> bool:
        is_unreadable_folder = path.endswith("/")
        return is_unreadable_folder or bool(owner(path)) or (index.covers(path) and not is_exempt(corpus, path))

    covered = list(filter(is_covered, tree.paths() if paths is None else paths))
    nothing = EmptyTree(tree.root)
    reports = []
    for start in range(0, len(covered), limits.AUDIT_BATCH_FILES):
        if progress:
            progress(start, len(covered))
        batch = covered[start : start + limits.AUDIT_BATCH_FILES]
        contents = tree.read_many(batch)
        changes = [FileChange(path, None, contents[path]) for path in batch if path in contents]
        reports.append(judge(corpus, Comparison(nothing, tree, changes, Occasion.AUDIT), policy_tree=policy_tree))
    report = Report.joined(reports)
    return replace(
        report,
        unevaluated=tuple(dict.fromkeys(report.unevaluated)),
        errors=tuple(dict.fromkeys(report.errors)),
        policy_changes=(),
    )
