"""One governed folder: its current policy, its repository, and changes judged within it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from mneme import limits
from mneme.check import weakening
from mneme.check.checker import PLUGIN_FOLDER, check_changes
from mneme.decisions.corpus import MEMORY_FILE, Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.errors import MnemeError
from mneme.model import UNKNOWN, FileChange, PolicyChange, Report
from mneme.rules.kind import Committed
from mneme.workspace import files
from mneme.workspace.root import find_root, inner_root_finder, relative_to, seen_from

if TYPE_CHECKING:
    from mneme.workspace.git import Repository

Overrides = Mapping[str, str | None]


class Project:
    def __init__(self, root: str, memory_file: str = MEMORY_FILE) -> None:
        self.root, self.memory_file = root, memory_file
        self._loaded: tuple[PolicyFiles, Corpus] | None = None
        self._repository: Repository | None = None
        self.git_failure = ""  # While there is one, the project is treated as having no git.
        self._inner = Projects()

    @classmethod
    def around(cls, path: str) -> "Project":
        if not os.path.exists(path):
            raise MnemeError("there is no such folder", "Check the path.", path=path)
        if (root := find_root(os.path.realpath(path))) is None:
            raise MnemeError("no folder from here up holds .git or .mneme", "Run `mneme init` at the project's top.")
        return cls(root)

    @property
    def corpus(self) -> Corpus:
        """The policy as the disk has it now. It is the same object until a file changes."""
        if self._loaded is None or not self._loaded[0].is_current():
            files = PolicyFiles(self.root)
            self._loaded = files, load_corpus(files, self.memory_file)
        return self._loaded[1]

    def corpus_with(self, overrides: Overrides) -> Corpus:
        return load_corpus(PolicyFiles(self.root, overrides), self.memory_file) if overrides else self.corpus

    @property
    def repository(self) -> "Repository | None":
        from mneme.workspace.git import Repository

        if self.git_failure:
            return None
        if self._repository is None or not os.path.exists(self._repository.git_dir):
            self._repository = Repository.around(self.root)
        return self._repository

    def committed_at(self, commit: str | None = "HEAD") -> Committed | None:
        """None without git, where every existing file counts as committed."""
        if (repository := self.repository) is None:
            return None
        resolved = cache(lambda: commit and repository.commit_id(commit))
        return lambda path: repository.texts(resolved(), [path]).get(path)

    def check(
        self,
        corpus: Corpus,
        changes: Sequence[FileChange],
        committed: Committed | None = None,
        overrides: Overrides | None = None,
        standing: bool = False,
    ) -> Report:
        """Judge changes. Those in an inner project answer to its decisions, read with `overrides`."""
        placements = () if standing else tuple(weakening.by_placement(corpus, changes, PLUGIN_FOLDER))
        # A folder does not get out from under the rules by the very change that makes it a project.
        founded = {change.path.partition("/.mneme/")[0] for change in placements if change.kind == "root"}
        owner, is_real = inner_root_finder(self.root), cache(self._is_real_project)
        groups: dict[str | None, list[FileChange]] = {}
        for change in changes:
            inner = owner(change.path)
            groups.setdefault(inner if inner and inner not in founded and is_real(inner) else None, []).append(change)
        reports = [check_changes(corpus, groups.pop(None, []), committed), Report(policy_changes=placements)]
        for folder, group in groups.items():
            assert folder
            project = self._inner.at(f"{self.root}/{folder}")
            policy = project.corpus_with(
                {inside: text for path, text in (overrides or {}).items() if (inside := relative_to(folder, path))}
            )
            own = [seen_from(folder, change) for change in group]
            report = check_changes(policy, own)
            reports.append(replace(report, errors=policy.errors).under(folder))
        return Report.joined(reports)

    def _is_real_project(self, folder: str) -> bool:
        """A bare `mkdir .mneme`, or `git init` among tracked files, never reaches CI, so it excuses nothing here."""
        full, repository = f"{self.root}/{folder}", self.repository
        if self._inner.at(full).corpus.governs or any(files.walk(full + "/.mneme")):
            return True
        tracked = repository.tracked(repository.prefix + folder) if repository else []
        return os.path.exists(full + "/.git") and all(path.endswith(folder) for path in tracked)

    def weakening_by(self, changes: Sequence[FileChange], corpus: Corpus) -> list[PolicyChange]:
        """What pending changes would take from the policy. Text that is partly unknown is left to the look."""
        afters: dict[str, str | None] = {change.moved_from: None for change in changes if change.moved_from}
        afters |= {change.path: change.after for change in changes if UNKNOWN not in (change.after or "")}
        if not any(map(corpus.is_policy_file, afters)):
            return []
        return list(weakening.between(corpus, self.corpus_with(afters)))


class Projects:
    """The most recently used projects, by root."""

    def __init__(self) -> None:
        self._by_root: dict[str, Project] = {}

    def at(self, root: str) -> Project:
        self._by_root[root] = self._by_root.pop(root) if root in self._by_root else Project(root)
        if len(self._by_root) > limits.PROJECTS:
            del self._by_root[next(iter(self._by_root))]
        return self._by_root[root]

    def owning(self, path: str) -> Project | None:
        return self.at(root) if (root := find_root(path)) else None
