"""All that an unattended agent can do. It reads only what git would commit, and writes only proposals."""

from collections.abc import Iterator

from mneme import limits
from mneme.api.tools import Result, Tools
from mneme.drafting import proposals
from mneme.gate.project import Project
from mneme.rules.patterns import compiled
from mneme.workspace import globs
from mneme.workspace.tree import Tree

TOOL_NAMES = ("files", "read", "grep", "reference", "try", "propose")


class DraftingTools:
    """Each method's first line of documentation is what the agent reads."""

    def __init__(self, project: Project) -> None:
        self._project = project
        shared = Tools(project, project.root)
        shared.trial_seconds = limits.TRIAL_REVIEW_SECONDS  # No hook's deadline hangs over this agent.
        self.reference = shared.reference
        setattr(self, "try", shared.trial)

    def files(self, glob: str = "**") -> Result:
        """List the project's files that match a glob from its root, such as src/**/*.py."""
        paths = _matching(self._project.disk(), glob)
        return {"count": len(paths), "paths": paths[: limits.DRAFTER_LINES]}

    def read(self, path: str, first_line: int = 1) -> Result:
        """Read one of the project's files, from a line on."""
        tree = self._project.disk()
        text = proposals.shared_text(tree, path)
        rest = "".join(text.splitlines(keepends=True)[max(first_line, 1) - 1 :])
        shown = rest[: limits.TOOL_TEXT_CHARS]
        next_line = max(first_line, 1) + max(shown.count("\n"), 1)
        return {"text": shown, "next_line": next_line if shown != rest else None}

    def grep(self, pattern: str, glob: str = "**") -> Result:
        """Find the lines that match an RE2 pattern, in the project's files that match a glob."""
        lines = []
        for line in _lines_with(self._project.disk(), pattern, glob):
            lines.append(line)
            if len(lines) == limits.DRAFTER_LINES:
                return {"lines": lines, "has_more": True}
        return {"lines": lines, "has_more": False}

    def propose(self, title: str, source: str, quotation: str, constraints: list[str], context: str = "") -> Result:
        """Propose one decision: the file that states it, its exact words there, and its rules with their examples."""
        corpus, tree = self._project.corpus, self._project.disk()
        proposal = proposals.propose_quoted(corpus, tree, title, constraints, source, quotation, context)
        return {"id": proposal.id, "title": proposal.title, "path": proposal.path, "status": proposal.status.value}


def _matching(tree: Tree, glob: str) -> list[str]:
    globs.validate(glob)
    return sorted(path for path in tree.paths() if globs.matches(glob, path))


def _lines_with(tree: Tree, pattern: str, glob: str) -> Iterator[str]:
    wanted = compiled(pattern)
    for path in _matching(tree, glob):
        text = tree.read(path)  # A link is not followed.
        data = text.encode(errors="replace") if isinstance(text, str) else b""
        for number, line in enumerate(data.split(b"\n") if wanted.search(data) else (), 1):
            if wanted.search(line):
                yield f"{path}:{number}: {line.decode().strip()[: limits.WHY_CHARS]}"
