"""`mneme try` on 200 commits, against `git log -p` on the same. They are Django's edits from 5.1 to 5.2."""

import filecmp
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.stage import Stage, commit, median_seconds, run, write

_COMMITS = 200
_RULES = (
    "FORBID_DEPENDENCY: pickle",
    "FORBID_DEPENDENCY: yaml",
    "FORBID_DEPENDENCY: subprocess",
    "FORBID_CALL: eval",
    "FORBID_CALL: os.system",
    "FORBID_LITERAL: mark_safe",
    "FORBID_LITERAL: utcnow",
    r"FORBID_PATTERN: except\s*:",
    "FREEZE_PATH: django/contrib/*/migrations/**",
    "FORBID_PATH: django/**/*.orig",
)


def _proposal(name: str, rules: tuple[str, ...]) -> dict[str, str]:
    bullets = "".join(f"- {rule}\n" for rule in rules)
    return {f"adrs/{name}.md": f"# Rules\n\nStatus: proposed\n\n## Constraints\n\n```mneme\n{bullets}```\n"}


def _without_translations(root: Path) -> Path:
    for path in [*root.rglob("*.po"), *root.rglob("*.mo")]:
        path.unlink()
    return root


def _is_the_same(old: Path, new: Path) -> bool:
    return old.exists() and filecmp.cmp(old, new, shallow=False)


def with_history(stage: Stage, name: str) -> Path:
    """The files that differ between the two releases are dealt out to the commits."""
    root = commit(_without_translations(stage.django(name, "5.1")))
    newer = _without_translations(stage.django(f"{name}-newer"))
    paths = sorted(path.relative_to(newer) for path in newer.rglob("*") if path.is_file())
    changed = [path for path in paths if not _is_the_same(root / path, newer / path)]
    for number in range(_COMMITS):
        share = changed[number::_COMMITS]
        for path in share:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(newer / path, root / path)
        run(["git", "add", "--force", *share], root)
        run(["git", "commit", "-qm", f"Change {number}", *share], root)
    run("git gc -q", root)
    return write(root, _proposal("0001-one", _RULES[:1]) | _proposal("0002-ten", _RULES))


def measure(stage: Stage) -> Iterator[str]:
    root = with_history(stage, "trial")
    files = len(run("git ls-files", root).splitlines())
    log = ["git", "log", "-p", f"-{_COMMITS}"]
    one, ten, theirs = median_seconds(
        [[stage.mneme, "try", "ADR-0001"], [stage.mneme, "try", "ADR-0002"], log], root, 5
    )
    yield f"| On {_COMMITS} commits of {files:,} files | mneme | Against | Its time | Ratio |\n|---|---|---|---|---|"
    yield f"| `mneme try`, one rule | {one:.2f} s | `git log -p` | {theirs:.2f} s | {one / theirs:.1f} |"
    yield f"| `mneme try`, ten rules | {ten:.2f} s | One rule | {one:.2f} s | {ten / one:.1f} |"
