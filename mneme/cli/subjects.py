"""Each thing that `mneme check` can be pointed at, as a report and the corpus that judged it."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mneme.check import weakening
from mneme.check.checker import applies, is_exempt
from mneme.check.whole_file import check_whole_file
from mneme.cli import common
from mneme.decisions.corpus import Corpus, may_hold_policy
from mneme.errors import CannotTell, MnemeError
from mneme.gate.project import Overrides, Project
from mneme.model import FileChange, Report, final_texts
from mneme.workspace import files
from mneme.workspace.root import inner_root_finder, is_within, relative_to, seen_from

if TYPE_CHECKING:
    from mneme.workspace.git import Repository

_BATCH = 50


def judge(project: Project, args: argparse.Namespace) -> tuple[Report, Corpus]:
    pinned = None if args.policy_from is None else _policy_at(project, args.policy_from)
    if args.all or args.paths:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor() as pool:  # git lists the files while the decisions load.
            listing = pool.submit(_named_files, project, args.paths)
            corpus = project.corpus_with(pinned or {})
        return _standing(project, corpus, listing.result(), pinned), corpus
    corpus = project.corpus_with(pinned or {})
    if args.input is not None:
        if args.adr_dir and os.path.isdir(args.adr_dir) and pinned is None:
            corpus = common.with_folders(project, [args.adr_dir])
        return _whole_file(corpus, args.input, args.target_path), corpus
    if args.command is not None:
        from mneme.gate import foresight

        return foresight.judge_command(project, corpus, args.command, os.getcwd()), corpus
    changes, current = (
        (_diff(project, args.diff), {}) if args.diff is not None else _revision(project, args.base, args.staged)
    )
    befores = {change.path: None for change in changes} | {c.moved_from or c.path: c.before for c in changes}
    old, new = (_policy_only(project, {**current, **texts}) for texts in (befores, final_texts(changes)))
    if pinned is None and (args.staged or args.diff is not None):
        corpus = project.corpus_with(new if args.staged else current)
    report = project.check(corpus, changes, overrides=pinned)
    lost = weakening.between(project.corpus_with(old), project.corpus_with(new)) if old != new else ()
    return replace(report, policy_changes=(*lost, *report.policy_changes)), corpus


def _policy_only(project: Project, texts: Overrides) -> Overrides:
    return {path: text for path, text in texts.items() if may_hold_policy(path) or path == project.memory_file}


def _repository(project: Project) -> "Repository":
    if project.repository is None:
        raise MnemeError(
            "this is not a git repository, so there is nothing to compare with", "Use `mneme check --all`."
        )
    return project.repository


def _policy_at(project: Project, revision: str) -> Overrides:
    from mneme.workspace import revisions

    repository = _repository(project)
    commit, (head, dirty) = revisions.require_commit(repository, revision), repository.status()
    differing = _policy_only(project, dict.fromkeys([*dirty, *repository.changed_between(commit, head)]))
    return {**differing, **repository.texts(commit, differing)}


def _revision(project: Project, base: str | None, staged: bool) -> tuple[list[FileChange], Overrides]:
    """The changes, and the policy files that are to be read from the index and not the disk."""
    from mneme.workspace import revisions

    repository = _repository(project)
    commit = revisions.merge_base(repository, "HEAD" if base is None else base)
    if not staged:
        return revisions.working_changes(repository, project.root, commit), {}
    unstaged = _policy_only(project, dict.fromkeys(repository.status()[1]))
    in_index = repository.contents(repository.index(), unstaged) if unstaged else {}
    return revisions.staged_changes(repository, commit), in_index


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


def _named_files(project: Project, names: Sequence[str]) -> list[str]:
    chosen: dict[str, None] = {}
    for name in names or [project.root]:
        if (inside := relative_to(project.root, os.path.realpath(name))) is None:
            raise MnemeError(f"it is outside {project.root}", "Run the check from its own project.", path=name)
        if not os.path.exists(name):
            raise MnemeError(
                "there is no such file or folder, or it is a link that leads to none", "Check the path.", path=name
            )
        if os.path.isdir(name):
            chosen |= {path: None for path in common.project_files(project) if not inside or is_within(inside, path)}
        else:
            chosen[inside] = None
    return list(chosen)


def _standing(project: Project, corpus: Corpus, paths: list[str], pinned: Overrides | None) -> Report:
    """Every finding, in the files that some rule covers."""
    rules = {rule._replace(line=None) for _, rule in corpus.rules}
    # Most paths fail the plain start of every scope, which is far quicker to test than the globs.
    starts = tuple(glob.partition("*")[0].rstrip("/") for rule in rules for glob in rule.include_paths or ("",))
    owner = inner_root_finder(project.root)
    covered = [
        p
        for p in paths
        if owner(p) or (p.startswith(starts) and any(applies(rule, p) for rule in rules) and not is_exempt(corpus, p))
    ]
    reports = []
    for batch in _with_progress(covered):
        changes = [FileChange(path, None, files.read(f"{project.root}/{path}")) for path in batch]
        reports.append(
            project.check(corpus, [c for c in changes if c.after is not None], overrides=pinned, standing=True)
        )
    return replace(Report.joined(reports), policy_changes=())


def _with_progress(paths: list[str]) -> Iterator[list[str]]:
    shows = sys.stderr.isatty() and len(paths) > 2 * _BATCH
    for start in range(0, len(paths), _BATCH):
        if shows:
            print(f"\rchecking {start:,}/{len(paths):,} files", end="", file=sys.stderr, flush=True)
        yield paths[start : start + _BATCH]
    if shows:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
