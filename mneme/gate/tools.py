"""The tools that an agent is given. None of them accepts, edits or retires a decision."""

import os
from collections.abc import Sequence
from typing import Any

from mneme.check.checker import applies
from mneme.decisions import authoring
from mneme.errors import MnemeError
from mneme.gate import guidance
from mneme.gate.calls import Effects, judge_call
from mneme.gate.library import Gate, with_policy_errors
from mneme.gate.project import Project
from mneme.model import FileChange, Finding, Status
from mneme.workspace import files
from mneme.workspace.root import relative_to

TOOL_NAMES = ("search", "show", "applicable", "check", "status", "propose")
Result = dict[str, Any]

_LONGEST_BODY, _LONGEST_PROPOSAL = 20_000, 50_000


class Tools:
    """Each method's first line of documentation is what the agent reads."""

    def __init__(self, project: Project, cwd: str, mode: str | None = None, findings: Sequence[Finding] = ()) -> None:
        self._project, self._cwd, self._mode, self._findings = project, cwd, mode, findings

    def search(self, query: str, limit: int = 5) -> Result:
        """Find the project's architecture decisions that bear on a task or topic."""
        found = guidance.relevant(self._project.corpus, query, limit=min(limit, 20))
        return {"decisions": [{**e.decision.to_dict(), "summary": e.decision.summary, "score": e.score} for e in found]}

    def show(self, id: str) -> Result:
        """Read one architecture decision in full, by its id."""
        decision = self._project.corpus.find(id)
        return {**decision.to_dict(), "guidance": list(decision.guidance), "text": decision.body[:_LONGEST_BODY]}

    def applicable(self, path: str) -> Result:
        """List the decisions whose rules cover a file, which need not exist yet."""
        inside, listed = self._inside(path), []
        for decision in self._project.corpus.in_force:
            if rules := [rule.to_dict() for rule in decision.rules if applies(rule, inside)]:
                listed.append({**decision.to_dict(), "rules": rules})
        return {"path": inside, "decisions": listed}

    def check(self, path: str | None = None, content: str | None = None, command: str | None = None) -> Result:
        """Try a file's new content, or a shell command, against the decisions. Nothing is written or run."""
        if command is not None and path is None:
            return Gate(self._project).check_command(command, self._cwd).to_dict()
        if path is None or content is None or command is not None:
            raise MnemeError("there is not exactly one thing to check", "Give `path` and `content`, or `command`.")
        inside = self._inside(path)
        change = FileChange(inside, files.read(os.path.join(self._project.root, inside)), content)
        corpus = self._project.corpus
        report = judge_call(self._project, corpus, Effects([change], [], [], hand_written=frozenset([inside])))
        return with_policy_errors(corpus, report).to_dict()

    def status(self) -> Result:
        """Say how many decisions are enforced, what does not load, and which findings are open."""
        corpus = self._project.corpus
        return {
            "root": corpus.root,
            "mode": self._mode or corpus.config.mode,
            "in_force": len(corpus.in_force),
            "enforced": corpus.enforced_count,
            "proposed": [decision.id for decision in corpus.decisions if decision.status is Status.PROPOSED],
            "problems": [str(problem) for problem in corpus.problems],
            "open_findings": [finding.to_dict() for finding in self._findings],
        }

    def propose(self, title: str, decision: str, context: str = "", constraints: list[str] | None = None) -> Result:
        """Write a new decision down as a proposed ADR. Nothing enforces it until a person accepts it."""
        corpus = self._project.corpus
        text = authoring.compose(
            title, Status.PROPOSED, {"Decision": decision, "Rationale": context}, constraints or []
        )
        if len(text) > _LONGEST_PROPOSAL or not decision.strip():
            raise MnemeError(
                "the proposal is empty or too long", f"State it in under {_LONGEST_PROPOSAL:,} characters."
            )
        existing = next((known for known in corpus.decisions if authoring.has_text(known, text)), None)
        written = existing or authoring.write_adr(corpus, title, text)
        return {"id": written.id, "path": written.path, "status": written.status.value, "created": existing is None}

    def _inside(self, path: str) -> str:
        full = os.path.realpath(os.path.join(self._cwd, os.path.expanduser(path)))
        if not (inside := relative_to(self._project.root, full)):
            raise MnemeError(f"{path} is not a file in this project", f"Give a path below {self._project.root}.")
        return inside
