"""Every finding in whole files, old debt included."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mneme import limits
from mneme.check.judge import inner_project_finder, judge
from mneme.check.scope import RuleIndex, index_of, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.index import pace
from mneme.model import FileChange, Report
from mneme.rules.kind import TextKind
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
    with pace.reporting_to(progress):
        return _audit(corpus, tree, paths, policy_tree)


def _audit(corpus: Corpus, tree: Tree, paths: Iterable[str] | None, policy_tree: Tree | None) -> Report:
    index, owner = index_of(corpus), inner_project_finder(policy_tree or tree)

    def is_covered(path: str) -> bool:
        is_unreadable_folder = path.endswith("/")
        return is_unreadable_folder or (index.covers(path) and not is_exempt(corpus, path)) or bool(owner(path))

    covered = list(filter(is_covered, tree.paths() if paths is None else paths))
    own = [path for path in covered if not owner(path)]
    clean = _known_to_be_clean(index, tree, own) if len(own) >= limits.AUDIT_BATCH_FILES else set()
    unread = [path for path in covered if path not in clean]
    nothing = EmptyTree(tree.root)
    reports = []
    for start in range(0, len(unread), limits.AUDIT_BATCH_FILES):
        pace.report(start, len(unread))
        batch = unread[start : start + limits.AUDIT_BATCH_FILES]
        contents = tree.read_many(batch)
        changes = [FileChange(path, None, contents[path]) for path in batch if path in contents]
        reports.append(judge(corpus, Comparison(nothing, tree, changes, Occasion.AUDIT), policy_tree=policy_tree))
    report = Report.joined(reports)
    checked = clean.union(report.checked)
    return replace(
        report,
        checked=tuple(path for path in covered if path in checked),
        unevaluated=tuple(dict.fromkeys(report.unevaluated)),
        errors=tuple(dict.fromkeys(report.errors)),
        policy_changes=(),
    )


def _known_to_be_clean(index: RuleIndex, tree: Tree, paths: list[str]) -> set[str]:
    """The files that every rule over them vouches for from the index."""
    vouched = {
        entry.position: entry.kind.clean_files(entry.rule, tree)
        for entry in index.entries
        if isinstance(entry.kind, TextKind)
    }

    def is_clean(path: str) -> bool:
        entries = index.covering(path)
        return bool(entries) and all(path in vouched.get(entry.position, ()) for entry in entries)

    clean = set(filter(is_clean, set(paths) & set().union(*vouched.values())))
    return clean - tree.filtered(clean).keys()
