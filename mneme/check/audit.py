"""Every finding in whole files, old debt included."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from mneme import limits
from mneme.check.judge import inner_project_finder, judge
from mneme.check.scope import RuleIndex, index_of, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.index import pace
from mneme.model import FileChange, Report
from mneme.rules.kind import TextKind
from mneme.workspace import helpers
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.disk_tree import DiskTree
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
    report = Report.joined(_reports(corpus, tree, unread, policy_tree))
    checked = clean.union(report.checked)
    return replace(
        report,
        checked=tuple(path for path in covered if path in checked),
        unevaluated=tuple(dict.fromkeys(report.unevaluated)),
        errors=tuple(dict.fromkeys(report.errors)),
        policy_changes=(),
    )


def _reports(corpus: Corpus, tree: Tree, paths: Sequence[str], policy_tree: Tree | None) -> Iterator[Report]:
    """Helpers can read only the disk. Rules about the whole project share out their index instead."""
    can_share = isinstance(tree, DiskTree) and policy_tree is None and not index_of(corpus).project_rules
    others = helpers.cores_for(len(paths), limits.AUDITED_FILES_FOR_A_CORE) - 1 if can_share else 0
    batches = helpers.batches(paths, limits.AUDIT_BATCH_FILES)
    with helpers.shared_out(_DiskAuditor(corpus, tree.root), batches, others) as job:
        results = job.results(partial(_judge_whole, corpus, tree, policy_tree))
        for start in range(0, len(paths), limits.AUDIT_BATCH_FILES):
            pace.report(start, len(paths))
            yield next(results)


def _judge_whole(corpus: Corpus, tree: Tree, policy_tree: Tree | None, paths: Sequence[str]) -> Report:
    contents = tree.read_many(paths)
    changes = [FileChange(path, None, contents[path]) for path in paths if path in contents]
    return judge(corpus, Comparison(EmptyTree(tree.root), tree, changes, Occasion.AUDIT), policy_tree=policy_tree)


class _DiskAuditor:
    """A helper's work: to audit batches of a project's files."""

    def __init__(self, corpus: Corpus, root: str) -> None:
        self._corpus, self._root = corpus, root

    @cached_property
    def _disk(self) -> Tree:
        from mneme.workspace.git.repository import Repository

        return DiskTree(self._root, Repository.around(self._root))

    def __call__(self, paths: Sequence[str]) -> Report:
        return _judge_whole(self._corpus, self._disk, None, paths)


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
