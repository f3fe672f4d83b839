"""Telling when a finding may be half of a move, and where its original still stands."""

import posixpath
from collections.abc import Hashable, Sequence
from functools import lru_cache

from mneme import limits
from mneme.check.branch import can_move
from mneme.check.checker import applies, is_exempt
from mneme.check.judge import judge
from mneme.gate.watch import Watch
from mneme.model import Content, FileChange, Finding
from mneme.render.phrases import one_line
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion

_ABOUT_THE_IMPORTER = ("REQUIRE_LAYERS", "REQUIRE_INDEPENDENCE", "FORBID_CYCLES", "FOLLOW_LINTER")


def with_originals(watch: Watch, findings: Sequence[Finding], pending: Sequence[FileChange] = ()) -> list[Finding]:
    """The findings, each with advice if its line stands in another file too. `pending` is a call's changes."""
    # The commonest refusal is of one new line, and that must not wait for a search of the whole project.
    is_small = bool(pending) and all(_gained_lines(change) < limits.SEARCHED_FROM_LINES for change in pending)
    with_findings = {finding.path for finding in findings}
    advised = list(findings)
    for position, finding in enumerate(findings[: limits.FINDINGS_TOLD]):
        line = finding.snippet.strip()
        if not line or not can_move(finding) or finding.chain:
            continue
        candidates = _near(watch, finding.path) if is_small else _holding(watch, line)
        others = [path for path in candidates if path not in with_findings]
        if place := _original(watch, finding, others, pending):
            advice = f"If this is half of a move, remove the original at {one_line(place)} first."
            advised[position] = finding._replace(advice=f"{finding.advice} {advice}".strip())
    return advised


def _gained_lines(change: FileChange) -> int:
    before, after = (text.count("\n") if isinstance(text, str) else 0 for text in (change.before, change.after))
    return after - before


def _near(watch: Watch, path: str) -> list[str]:
    """The files that an agent has met, and those of the same sort beside this one."""
    folder, suffix = posixpath.dirname(path), posixpath.splitext(path)[1]
    met = [known for told in watch.state.told.values() for known in reversed(told.files)]
    names = watch.project.disk().children(folder) or {}
    beside = [posixpath.join(folder, name) for name in sorted(names) if name.endswith(suffix)]
    return [*met[: limits.NEARBY_FILES], *beside[: limits.NEARBY_FILES]]


def _holding(watch: Watch, line: str) -> list[str]:
    repository = watch.project.repository
    if repository is None or "\0" in line:
        return []
    query = ("grep", "-z", "-l", "-I", "--no-textconv", "--fixed-strings", "-e", line, "--", repository.prefix or ".")
    return [path.removeprefix(repository.prefix) for path in repository.records(*query, accept=(0, 1, 128))]


def _written_with(watch: Watch, finding: Finding, pending: Sequence[FileChange]) -> set[str]:
    """The other lines that came into the file with the finding."""
    lines: set[str] = set()
    for change in pending or watch.changes:
        if change.path == finding.path:
            lines |= _lines_of(change.after) - _lines_of(change.before)
    return {line for line in lines if line != finding.snippet.strip() and any(map(str.isalnum, line))}


def _lines_of(content: Content | None) -> set[str]:
    return set(map(str.strip, content.split("\n"))) if isinstance(content, str) else set()


def _original(watch: Watch, finding: Finding, candidates: Sequence[str], pending: Sequence[FileChange]) -> str | None:
    """A common line, such as an import, stands in many files. Its original is where the lines around it stand too."""
    line = finding.snippet.strip()
    covered = [path for path in candidates if applies(finding.rule, path) and not is_exempt(watch.policy, path)]
    numbers = {path: _line_numbers(f"{watch.root}/{path}", files.stamp(f"{watch.root}/{path}")) for path in covered}
    holders = [path for path in covered if line in numbers[path]]
    written = _written_with(watch, finding, pending) if holders else set()
    shared = {path: len(written & numbers[path].keys()) for path in holders}
    if len(shared) > 1 and len(written) > 1 and not any(shared.values()):
        return None  # Several files have the line and none has the code round it, so this is new code.
    for path in sorted(shared, key=lambda path: -shared[path])[: limits.ORIGINALS_TRIED]:
        if not watch.project.disk().ignored([path]) and _breaks_it_too(watch, finding, path):
            return f"{path}:{numbers[path][line]}"
    return None


def _breaks_it_too(watch: Watch, finding: Finding, path: str) -> bool:
    """Under a rule about layers, say, the same import is fine in another file."""
    if finding.rule.kind not in _ABOUT_THE_IMPORTER:
        return True
    disk = watch.project.disk()
    policy = watch.policy.with_only(finding.decision, finding.rule)
    as_new = Comparison.between(disk.with_pending({path: ""}), disk, [path], Occasion.LOOK)
    return any(other.snippet.strip() == finding.snippet.strip() for other in judge(policy, as_new).findings)


@lru_cache(maxsize=limits.NEARBY_FILES * 2)
def _line_numbers(path: str, _version: Hashable) -> dict[str, int]:
    text = files.read(path) if (files.size(path) or 0) <= limits.NEARBY_FILE_BYTES else None
    lines = text.split("\n") if isinstance(text, str) else []
    return {line.strip(): number for number, line in reversed(list(enumerate(lines, start=1)))}
