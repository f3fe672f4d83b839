"""One governed folder: its policy as the disk has it, its repository, and its trees."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mneme.decisions.corpus import MEMORY_FILE, Corpus, corpus_in, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.reach import AGENT, Reach
from mneme.errors import MnemeError
from mneme.model import FileChange
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.git.other_side import OtherSide
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from mneme.workspace.git.repository import Repository


class Project:
    def __init__(self, root: str, memory_file: str = MEMORY_FILE, reach: Reach = AGENT) -> None:
        self.root, self.memory_file, self.reach = root, memory_file, reach
        self._loaded: tuple[PolicyFiles, Corpus] | None = None
        self._repository: Repository | None = None
        self.git_failure = ""  # While there is one, the project is treated as having no git.

    @classmethod
    def around(cls, path: str, reach: Reach = AGENT) -> "Project":
        if not os.path.exists(path):
            raise MnemeError("there is no such folder", "Check the path.", path=path)
        if (root := find_root(native.realpath(path))) is None:
            raise MnemeError("no folder from here up holds .git or .mneme", "Run `mneme init` at the project's top.")
        return cls(root, reach=reach)

    @property
    def corpus(self) -> Corpus:
        """The policy as the disk has it now. It is the same object until a file changes."""
        if self._loaded is None or not self._loaded[0].is_current():
            files = PolicyFiles(self.disk(), self.reach)
            self._loaded = files, load_corpus(files, self.memory_file)
        return self._loaded[1]

    def corpus_in(self, tree: Tree) -> Corpus:
        return tree.derive(corpus_in, self.reach, self.memory_file)

    @property
    def repository(self) -> "Repository | None":
        from mneme.workspace.git.repository import Repository

        if self.git_failure:
            return None
        if self._repository is None or not os.access(self._repository.git_dir, os.F_OK):
            self._repository = Repository.around(self.root)
        return self._repository

    def disk(self) -> DiskTree:
        return DiskTree(self.root, lambda: self.repository)

    def other_sides(self) -> tuple[OtherSide, ...]:
        """What a merge, rebase or cherry-pick in progress is bringing in."""
        from mneme.workspace.git.merges import other_sides

        repository = self.repository
        return tuple(other_sides(self.root, repository)) if repository else ()

    def branch_changes(self) -> Sequence[FileChange]:
        """What the current branch's own commits have changed."""
        from mneme.workspace.git.revisions import branch_changes

        repository = self.repository
        return branch_changes(self.root, repository, repository.commit_id("HEAD")) if repository else []

    def had_decisions(self) -> bool:
        """Whether HEAD has any, or what it is pushed to, whatever the disk has."""
        from mneme.workspace.git.git_tree import GitTree

        repository = self.repository
        if repository is None:
            return False
        commits = {repository.commit_id(name) for name in ("HEAD", "@{upstream}", "origin/HEAD")} - {None}
        return any(self.corpus_in(GitTree.of_commit(self.root, repository, commit)).governs for commit in commits)

    def holds_projects(self) -> bool:
        """Whether git tracks a project further down."""
        repository = self.repository
        return repository is not None and bool(repository.run("ls-files", "--", ":(glob)*/**/.mneme/**"))

    def head(self) -> Tree | None:
        """None without git, where every existing file counts as committed."""
        from mneme.workspace.git.git_tree import GitTree

        repository = self.repository
        return GitTree.of_head(self.root, repository) if repository else None
