"""The files that a git command's arguments name."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from mneme.model import UNKNOWN

_EXCLUSION = re.compile(r":(!|\^|\(exclude\))")


def matching(paths: set[str], pathspecs: Sequence[str], root: str, cwd: str | None) -> set[str]:
    """The paths that the pathspecs name. One that is known only when it runs may name any, and excludes none."""
    exclusions = [_EXCLUSION.sub("", spec, count=1) for spec in pathspecs if _EXCLUSION.match(spec)]
    inclusions = [spec for spec in pathspecs if not _EXCLUSION.match(spec)]
    chosen = set(paths) if exclusions and not inclusions else set()
    for spec in inclusions:
        named = _named_by(spec, paths, root, cwd)
        chosen |= paths if named is None else named
    for spec in exclusions:
        chosen -= _named_by(spec, paths, root, cwd) or set()
    return chosen


def _named_by(spec: str, paths: set[str], root: str, cwd: str | None) -> set[str] | None:
    if UNKNOWN in spec or cwd is None or spec.startswith(":("):
        return None
    if spec.startswith(":/"):
        pattern = posixpath.normpath(spec.removeprefix(":/"))
    else:
        pattern = posixpath.relpath(posixpath.join(root, cwd, spec), root)
    holds_the_root = set(pattern.split("/")) <= {".", ".."}
    if holds_the_root:
        return paths
    return {path for path in paths if f"{path}/".startswith(f"{pattern}/") or fnmatchcase(path, pattern)}
