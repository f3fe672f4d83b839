"""Each thing that `mneme check` can be pointed at, as a report and the corpus that judged it."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mneme.check.branch import judge_commits
from mneme.check.guarding.target import with_rules_of
from mneme.check.moved.moves import Moves
from mneme.check.scope import index_of
from mneme.cli import common
from mneme.cli.progress import progress_line
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell, MnemeError
from mneme.gate.project import Project
from mneme.model import FileChange, Problem, Report, Rule
from mneme.rules import FOLLOW_LINTER
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within, relative_to, seen_from
from mneme.workspace.tree import PendingTree, Tree

if TYPE_CHECKING:
    from mneme.workspace.git.commits import Range
    from mneme.workspace.git.repository import Repository


def judge_subject(project: Project, args: argparse.Namespace) -> tuple[Report, Corpus]:
    pinned = None if args.policy_from is None else _pinned_policy(project, args.policy_from)
    if args.all or args.paths:
        return _audit(project, args.paths, pinned)
    if args.input is not None:
        corpus = _policy(project, pinned)
        if args.adr_dir and os.path.isdir(args.adr_dir) and pinned is None:
            corpus = common.with_folders(project, [args.adr_dir])
        return _whole_file(corpus, args.input, args.target_path), corpus
    if args.command is not None:
        from mneme.gate.calls import judge_command

        corpus = _policy(project, pinned)
        return judge_command(project, corpus, args.command, native.getcwd()), corpus
    if args.diff is not None:
        comparison = Comparison.of_changes(project.disk(), _diff(project, args.diff), Occasion.END)
        policy_tree = pinned or project.disk()
    else:
        comparison = _revision(project, args.base, args.staged)
        policy_tree = pinned or comparison.after
    corpus = _policy_in(project, policy_tree)
    target = _commit(project, args.base) if args.base and args.policy_from is None else None
    if target is not None:
        corpus = with_rules_of(corpus, target, Moves.of(comparison))
    span = _span(project, args.base, comparison) if args.base else None
    report = judge_commits(corpus, comparison, span, policy_tree, target)
    if target is not None:
        corpus = replace(
            corpus, problems=(*corpus.problems, *_kept(report, _policy_in(project, policy_tree), args.base))
        )
    return report, corpus


def _span(project: Project, base: str, comparison: Comparison) -> "Range":
    """The branch's own commits. What is uncommitted counts as one more."""
    from mneme.workspace.git import revisions
    from mneme.workspace.git.commits import History, PlannedCommit

    repository = _repository(project)
    tip = History(project.root, repository).commit(repository.commit_id("HEAD"))
    if isinstance(comparison.after, PendingTree):
        tip = PlannedCommit(tip, dict(comparison.after.pending), [tip])
    return tip.history.range(tip, [] if tip.anchor.id is None else [revisions.require_commit(repository, base)])


def _kept(report: Report, own: Corpus, base: str) -> Iterator[Problem]:
    """Why a rule that the branch does not have has findings all the same."""
    own_rules = {rule for _, rule in own.rules}
    followed = {rule.value for rule in own_rules if rule.kind == FOLLOW_LINTER}

    def is_own(rule: Rule) -> bool:
        """A followed linter's finding has the rule as one of its bans fills it in."""
        return rule in own_rules or (rule.kind == FOLLOW_LINTER and rule.value in followed)

    kept = (found.decision for found in report.violations if not is_own(found.rule))
    for decision in dict.fromkeys(decision for decision in kept if own.is_policy_file(decision.path)):
        message = f"{decision.id} is judged as {base} has it, since this branch lacks or relaxes a rule of it"
        remedy = "A relaxed rule must merge before the code that needs it."
        yield Problem(message, remedy, decision.path, is_error=False)


def _policy(project: Project, pinned: Tree | None) -> Corpus:
    return _policy_in(project, pinned) if pinned else project.corpus


def _policy_in(project: Project, tree: Tree) -> Corpus:
    return project.corpus_in(tree)


def _repository(project: Project) -> "Repository":
    if project.repository is None:
        raise MnemeError(
            "this is not a git repository, so there is nothing to compare with", "Use `mneme check --all`."
        )
    return project.repository


def _pinned_policy(project: Project, revision: str) -> Tree | None:
    """None if there are no decisions there, so that the change that adds the first is judged by its own."""
    tree = _commit(project, revision)
    return tree if _policy_in(project, tree).governs else None


def _commit(project: Project, revision: str) -> Tree:
    from mneme.workspace.git import revisions
    from mneme.workspace.git.git_tree import GitTree

    repository = _repository(project)
    return GitTree.of_commit(project.root, repository, revisions.require_commit(repository, revision))


def _revision(project: Project, base: str | None, staged: bool) -> Comparison:
    from mneme.workspace.git import revisions

    repository = _repository(project)
    if staged:
        return revisions.index_against_head(project.root, repository)
    fork = revisions.merge_base(repository, "HEAD" if base is None else base)
    return revisions.working_tree_against(project.disk(), repository, fork)


def _diff(project: Project, name: str) -> list[FileChange]:
    from mneme.predict.patches.unified_diff import changes_in

    if name == "-":
        data = sys.stdin.buffer.read()
    else:
        with open(name, "rb") as file:
            data = file.read()
    top = project.repository.top if project.repository else project.root
    try:
        changes = changes_in(data.decode("utf-8-sig", "surrogateescape"), top)
    except CannotTell as error:
        place = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
        remedy = "Make it again with `git diff`, against the files as they are here."
        raise MnemeError(
            f"the diff does not apply: {error}{place}", remedy, path=None if name == "-" else name
        ) from error
    return [seen_from(project.root, change) for change in changes if is_within(project.root, change.path)]


def _whole_file(corpus: Corpus, name: str, target: str | None) -> Report:
    from mneme.mneme_hq.whole_file import check_whole_file

    is_piped = name in ("-", "/dev/stdin")
    content = files.decode(sys.stdin.buffer.read()) if is_piped else files.read(native.realpath(name))
    if content is None:
        raise MnemeError("there is no such file", "Check the path.", path=name)
    # A relative target is from the working directory, unless that is outside the project.
    full = native.realpath(target or name)
    path = relative_to(corpus.root, full)
    if path is None and target and not is_within(corpus.root, native.getcwd()):
        path = relative_to(corpus.root, native.realpath(native.join(corpus.root, target)))
    return check_whole_file(corpus, path or native.relpath(full, corpus.root), content)


def _named_files(disk: Tree, names: Sequence[str]) -> list[str]:
    chosen: dict[str, None] = {}
    for name in names or [disk.root]:
        full = native.realpath(name)
        inside = relative_to(disk.root, full)
        if inside is None:
            raise MnemeError(f"it is outside {disk.root}", "Run the check from its own project.", path=name)
        is_left_out = disk.is_left_out(inside) or disk.is_folder(inside)
        on_disk = native.for_the_system(full)
        if not os.path.exists(on_disk) and not is_left_out:
            raise MnemeError(
                "there is no such file or folder, or it is a link that leads to none", "Check the path.", path=name
            )
        if os.path.isdir(on_disk) or disk.is_folder(inside):
            chosen |= {path: None for path in disk.paths() if not inside or is_within(inside, path)}
        else:
            chosen[inside] = None
    return list(chosen)


def _audit(project: Project, names: Sequence[str], pinned: Tree | None) -> tuple[Report, Corpus]:
    from concurrent.futures import ThreadPoolExecutor

    from mneme.check.audit import audit

    disk = project.disk()
    with ThreadPoolExecutor() as pool:  # git lists the files while the decisions and their kinds load.
        listing = pool.submit(_named_files, disk, names)
        corpus = _policy(project, pinned)
        index_of(corpus)
    with progress_line() as show:

        def progress(done: int, total: int) -> None:
            show(f"checking {done:,}/{total:,} files")

        return audit(corpus, disk, listing.result(), progress, pinned), corpus
