"""The gate, for Python programs."""

import os
from collections.abc import Iterable
from dataclasses import replace

from mneme.gate import foresight, guidance
from mneme.gate.project import Project
from mneme.model import Decision, FileChange, Report, Unevaluated
from mneme.render import context
from mneme.workspace.root import is_within, seen_from


class Gate:
    """One project's decisions. They are read again whenever their files change."""

    def __init__(self, _project: Project) -> None:
        self._project = _project

    @classmethod
    def open(cls, path: str | os.PathLike[str] = ".") -> "Gate":
        """The project that holds `path`. Raises MnemeError if there is none."""
        return cls(Project.around(os.fspath(path)))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """The decisions in force."""
        return self._project.corpus.in_force

    def context(self, prompt: str) -> str:
        """The text to put before a model for this prompt, or ""."""
        corpus = self._project.corpus
        found = guidance.relevant(corpus, prompt)
        return context.render((entry.decision for entry in found), corpus.config.context.max_chars)

    def check_changes(self, changes: Iterable[FileChange]) -> Report:
        """Judge what the changes introduce. Relative paths are from the project's root."""
        corpus, inside, gaps = self._project.corpus, [], []
        for change in changes:
            path, origin = (name and self._resolved(name) for name in (change.path, change.moved_from))
            if path and is_within(corpus.root, path):
                inside.append(seen_from(corpus.root, FileChange(path, change.before, change.after, origin)))
            else:
                gaps.append(Unevaluated(os.fspath(change.path), "it is outside the project"))
        weakened = tuple(self._project.weakening_by(inside, corpus))
        return self._finished(self._project.check(corpus, inside), Report((), (), tuple(gaps), (), weakened))

    def check_command(self, command: str, cwd: str | os.PathLike[str] = ".") -> Report:
        """Judge what a shell command would do, without running it. A relative `cwd` is from the project's root."""
        folder = self._resolved(os.fspath(cwd))
        return self._finished(foresight.judge_command(self._project, self._project.corpus, command, folder))

    def _resolved(self, path: str) -> str:
        return os.path.realpath(os.path.join(self._project.root, path))

    def _finished(self, *parts: Report) -> Report:
        corpus = self._project.corpus
        return replace(Report.joined([*parts, Report(errors=corpus.errors)]), mode=corpus.config.mode)
