"""Each thing that `mneme check` can be pointed at, as a report and the corpus that judged it."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mneme.check import weakening
from mneme.check.checker import applies, is_exempt
from mneme.check.judge import judge
from mneme.check.whole_file import check_whole_file
from mneme.cli import common
from mneme.decisions.corpus import Corpus, may_hold_policy
from mneme.errors import CannotTell, MnemeError
from mneme.gate.project import Project
from mneme.model import FileChange, PolicyChange, Report, final_contents
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.root import inner_root_finder, is_within, relative_to, seen_from
from mneme.workspace.tree import EmptyTree, Tree

if TYPE_CHECKING:
    from mneme.workspace.git import Repository

_BATCH = 50


def judge_subject(project: Project, args: argparse.Namespace) -> tuple[Report, Corpus]:
    pinned = None if args.policy_from is None else _tree_at(project, args.policy_from)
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
        return judge_command(project, corpus, args.command, os.getcwd()), corpus
    if args.diff is not None:
        comparison = Comparison.of_changes(project.disk(), _diff(project, args.diff), Occasion.END)
        policy_tree = pinned or project.disk()
    else:
        comparison = _revision(project, args.base, args.staged)
        policy_tree = pinned or comparison.after
    corpus = project.corpus_in(policy_tree)
    report = judge(corpus, comparison, policy_tree=policy_tree)
    return replace(report, policy_changes=(*_policy_losses(project, comparison), *report.policy_changes)), corpus


def _policy(project: Project, pinned: Tree | None) -> Corpus:
    return project.corpus_in(pinned) if pinned else project.corpus


def _policy_losses(project: Project, comparison: Comparison) -> list[PolicyChange]:
    paths = final_contents(comparison.changes)
    if not any(may_hold_policy(path) or path == project.memory_file for path in paths):
        return []
    return list(weakening.between(project.corpus_in(comparison.before), project.corpus_in(comparison.after)))


def _repository(project: Project) -> "Repository":
    if project.repository is None:
        raise MnemeError(
            "this is not a git repository, so there is nothing to compare with", "Use `mneme check --all`."
        )
    return project.repository


def _tree_at(project: Project, revision: str) -> Tree:
    from mneme.workspace import revisions
    from mneme.workspace.git_tree import GitTree

    repository = _repository(project)
    return GitTree.of_commit(project.root, repository, revisions.require_commit(repository, revision))


def _revision(project: Project, base: str | None, staged: bool) -> Comparison:
    from mneme.workspace import revisions

    repository = _repository(project)
    if staged:
        return revisions.index_against_head(project.root, repository)
    fork = revisions.merge_base(repository, "HEAD" if base is None else base)
    return revisions.working_tree_against(project.disk(), repository, fork)


def _diff(project: Project, name: str) -> list[FileChange]:
    from mneme.predict.unified_diff import changes_in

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
    text = sys.stdin.buffer.read() if name in ("-", "/dev/stdin") else None
    content = files.read(os.path.realpath(name)) if text is None else files.decode(text)
    if content is None:
        raise MnemeError("there is no such file", "Check the path.", path=name)
    # A relative target is from the working directory, unless that is outside the project.
    base = os.getcwd() if not target or is_within(corpus.root, os.getcwd()) else corpus.root
    candidates = (os.path.realpath(os.path.join(folder, target or name)) for folder in (os.getcwd(), base))
    paths = [os.path.relpath(path, corpus.root) for path in candidates]
    return check_whole_file(corpus, next((path for path in paths if not path.startswith("../")), paths[0]), content)


def _named_files(disk: Tree, names: Sequence[str]) -> list[str]:
    chosen: dict[str, None] = {}
    for name in names or [disk.root]:
        if (inside := relative_to(disk.root, os.path.realpath(name))) is None:
            raise MnemeError(f"it is outside {disk.root}", "Run the check from its own project.", path=name)
        if not os.path.exists(name):
            raise MnemeError(
                "there is no such file or folder, or it is a link that leads to none", "Check the path.", path=name
            )
        if os.path.isdir(name):
            chosen |= {path: None for path in disk.paths() if not inside or is_within(inside, path)}
        else:
            chosen[inside] = None
    return list(chosen)


def _audit(project: Project, names: Sequence[str], pinned: Tree | None) -> tuple[Report, Corpus]:
    """Every finding, in the files that some rule covers."""
    from concurrent.futures import ThreadPoolExecutor

    disk = project.disk()
    with ThreadPoolExecutor() as pool:  # git lists the files while the decisions load.
        listing = pool.submit(_named_files, disk, names)
        corpus = _policy(project, pinned)
    rules = {rule._replace(line=None) for _, rule in corpus.rules}
    # Most paths fail the plain start of every scope, which is far quicker to test than the globs.
    starts = tuple(re.split(r"[*{]", glob)[0].rstrip("/") for rule in rules for glob in rule.include_paths or ("",))
    owner = inner_root_finder(project.root)

    def is_covered(path: str) -> bool:
        return path.startswith(starts) and any(applies(rule, path) for rule in rules) and not is_exempt(corpus, path)

    reports = []
    for batch in _with_progress([path for path in listing.result() if owner(path) or is_covered(path)]):
        changes = [FileChange(path, None, content) for path, content in disk.read_many(batch).items()]
        comparison = Comparison(EmptyTree(disk.root), disk, changes, Occasion.AUDIT)
        reports.append(judge(corpus, comparison, policy_tree=pinned))
    return replace(Report.joined(reports), policy_changes=()), corpus


def _with_progress(paths: list[str]) -> Iterator[list[str]]:
    shows = sys.stderr.isatty() and len(paths) > 2 * _BATCH
    for start in range(0, len(paths), _BATCH):
        if shows:
            print(f"\rchecking {start:,}/{len(paths):,} files", end="", file=sys.stderr, flush=True)
        yield paths[start : start + _BATCH]
    if shows:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
