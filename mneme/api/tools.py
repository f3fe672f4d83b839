"""The tools that an agent is given. None of them accepts, edits or retires a decision."""

from collections.abc import Sequence
from typing import Any

from mneme import limits
from mneme.api.library import Gate, with_policy_errors
from mneme.check.checker import applies
from mneme.check.linting.coverage import coverage, enforced_count
from mneme.decisions.writing import authoring
from mneme.errors import MnemeError
from mneme.gate import guidance
from mneme.gate.calls import Effects, judge_call
from mneme.gate.project import Project
from mneme.model import Decision, FileChange, Finding, Status
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to

TOOL_NAMES = ("search", "show", "applicable", "check", "status", "reference", "try", "propose")
Result = dict[str, Any]


class Tools:
    """Each method's first line of documentation is what the agent reads."""

    trial_seconds = limits.TRIAL_TOOL_SECONDS

    def __init__(self, project: Project, cwd: str, mode: str | None = None, findings: Sequence[Finding] = ()) -> None:
        self._project, self._cwd, self._mode, self._findings = project, cwd, mode, findings

    def search(self, query: str, limit: int = 5) -> Result:
        """Find the project's architecture decisions that bear on a task or topic."""
        found = guidance.relevant(self._project.corpus, query, limit=min(limit, limits.TOOL_RESULTS))
        return {"decisions": [{**e.decision.to_dict(), "summary": e.decision.summary, "score": e.score} for e in found]}

    def show(self, id: str) -> Result:
        """Read one architecture decision in full, by its id."""
        decision = self._project.corpus.find(id)
        return {
            **decision.to_dict(),
            "guidance": list(decision.guidance),
            "text": decision.body[: limits.TOOL_TEXT_CHARS],
        }

    def applicable(self, path: str) -> Result:
        """List the decisions whose rules cover a file, which need not exist yet."""
        inside = self._inside(path)
        listed = []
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
        change = FileChange(inside, files.read(native.join(self._project.root, inside)), content)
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
            "enforced": enforced_count(coverage(corpus, self._project.disk())),
            "proposed": [decision.id for decision in corpus.decisions if decision.status is Status.PROPOSED],
            "problems": [str(problem) for problem in corpus.problems],
            "open_findings": [finding.to_dict() for finding in self._findings],
        }

    def reference(self) -> Result:
        """Read how each kind of rule is written, before you try or propose one."""
        from mneme.drafting import reference

        return {"text": reference.text()}

    def trial(self, rule: str, commits: int = limits.TRIAL_COMMITS) -> Result:
        """See what a rule would do: the files it reads, today's debt, and the past commits it would have stopped."""
        from mneme.drafting.trial import subject_of, try_out

        corpus = self._project.corpus
        subject = subject_of(corpus, rule)
        commits = max(0, min(commits, limits.TRIAL_COMMITS))
        trials = try_out(corpus, self._project.disk(), [subject], commits, seconds=self.trial_seconds)
        return {"rules": [trial.to_dict(most=limits.PLACES_SHOWN) for trial in trials]}

    def propose(
        self,
        title: str,
        decision: str = "",
        context: str = "",
        constraints: list[str] | None = None,
        source: str = "",
        quotation: str = "",
    ) -> Result:
        """Propose rules that the user stated or a file has, or with `decision` an ADR. A person must then accept it."""
        from mneme.drafting.proposals import propose_quoted, propose_stated, require_sound

        corpus = self._project.corpus
        constraints = constraints or []
        if source or quotation:
            why = context or decision
            saved = propose_quoted(corpus, self._project.disk(), title, constraints, source, quotation, why)
            return _proposed(saved, is_new=True)
        if constraints and not decision.strip():
            return _proposed(propose_stated(corpus, self._project.disk(), title, constraints, context), is_new=True)
        text = authoring.compose(title, Status.PROPOSED, {"Decision": decision, "Rationale": context}, constraints)
        if len(text) > limits.PROPOSAL_CHARS or not decision.strip():
            remedy = f"State it in under {limits.PROPOSAL_CHARS:,} characters."
            raise MnemeError("the proposal is empty or too long", remedy)
        existing = next((known for known in corpus.decisions if authoring.has_text(known, text)), None)
        if existing is None:
            rules_wanted = len(list(filter(authoring.is_rule, constraints)))
            require_sound(corpus, self._project.disk(), authoring.load_composed(text, rules_wanted=rules_wanted))
        written = existing or authoring.write_adr(corpus, title, text)
        return _proposed(written, is_new=existing is None)

    def _inside(self, path: str) -> str:
        full = native.realpath(native.join(self._cwd, native.expanduser(path)))
        if not (inside := relative_to(self._project.root, full)):
            raise MnemeError(f"{path} is not a file in this project", f"Give a path below {self._project.root}.")
        return inside


def _proposed(decision: Decision, is_new: bool) -> Result:
    result = {"id": decision.id, "path": decision.path, "status": decision.status.value, "created": is_new}
    waits = decision.status is Status.PROPOSED
    return result | {"next": f"It holds once the user runs `mneme accept {decision.id}`."} if waits else result


# A host finds a tool by its name, and `try` cannot be written as a method's.
setattr(Tools, "try", Tools.trial)
