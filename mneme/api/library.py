"""The gate, for Python programs."""

import os
from collections.abc import Iterable
from dataclasses import replace

from mneme.decisions.corpus import Corpus
from mneme.decisions.reach import LIBRARY
from mneme.gate import guidance
from mneme.gate.calls import Effects, judge_call, judge_command
from mneme.gate.project import Project
from mneme.model import Decision, FileChange, Report, Unevaluated
from mneme.workspace.comparison import Occasion
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within, seen_from


class Gate:
    """One project's decisions. They are read again whenever their files change."""

    def __init__(self, _project: Project) -> None:
        self._project = _project

    @classmethod
    def open(cls, path: str | os.PathLike[str] = ".") -> "Gate":
        """The project that holds `path`. Raises MnemeError if there is none."""
        return cls(Project.around(os.fspath(path), LIBRARY))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """The decisions in force."""
        return self._project.corpus.in_force

    def context(self, prompt: str) -> str:
        """The text to put before a model for this prompt, or ""."""
        corpus = self._project.corpus
        return guidance.for_prompt(corpus, prompt)

    def check_changes(self, changes: Iterable[FileChange]) -> Report:
        """Judge what the changes introduce, as a commit of them would be. Relative paths are from the root."""
        root = self._project.root
        inside, gaps = [], []
        for change in changes:
            path = self._resolved(change.path)
            origin = self._resolved(change.moved_from) if change.moved_from else None
            if change.path and is_within(root, path):
                inside.append(seen_from(root, FileChange(path, change.before, change.after, origin)))
            else:
                gaps.append(Unevaluated(os.fspath(change.path), "it is outside the project"))
        corpus = self._project.corpus
        return with_policy_errors(corpus, judge_call(self._project, corpus, Effects(inside, gaps, []), Occasion.END))

    def check_command(self, command: str, cwd: str | os.PathLike[str] = ".") -> Report:
        """Judge what a shell command would do, without running it. A relative `cwd` is from the project's root."""
        corpus = self._project.corpus
        folder = self._resolved(os.fspath(cwd))
        return with_policy_errors(corpus, judge_command(self._project, corpus, command, folder))

    def _resolved(self, path: str) -> str:
        return native.realpath(native.join(self._project.root, path))


def with_policy_errors(corpus: Corpus, report: Report) -> Report:
    return replace(report, errors=(*report.errors, *corpus.errors), mode=corpus.config.mode)
