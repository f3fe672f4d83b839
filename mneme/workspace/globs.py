"""Path globs, in the peer's dialect: the whole path from the root, dotfiles included."""

import re
from functools import lru_cache

from mneme.errors import MnemeError
from mneme.model import Rule


def validate(glob: str) -> None:
    segments = glob.split("/")
    if re.search(r"[?\[\]\\]|^!", glob):
        remedy = "Only * and ** are special, / separates folders, and exclusions go in exclude_paths."
    elif any(segment in ("", ".", "..") for segment in segments):
        clean = "/".join(segment for segment in segments if segment not in ("", ".", ".."))
        remedy = f"Write it from the project's root, such as {clean or '**'}{'/**' * glob.endswith('/')}"
    elif any("**" in segment and segment != "**" for segment in segments):
        remedy = "** must be a whole segment, as in src/**/*.py"
    else:
        return
    raise MnemeError(f"{glob!r} is not a valid path glob", remedy)


@lru_cache(maxsize=8192)
def _compiled(glob: str) -> re.Pattern[str]:
    parts = []
    for segment in glob.split("/"):
        first, *rest = map(re.escape, segment.split("*"))
        # Atomic groups keep a run of stars from backtracking.
        middle = "".join(f"(?>[^/]*?{piece})" for piece in rest[:-1])
        parts.append("(?:/[^/]+)*" if segment == "**" else f"/{first}{middle}" + (f"[^/]*{rest[-1]}" if rest else ""))
    return re.compile("".join(parts))


def matches(glob: str, path: str) -> bool:
    return _compiled(glob).fullmatch("/" + path) is not None


def first_match(globs: tuple[str, ...], path: str) -> str | None:
    for glob in globs:
        if matches(glob, path):
            return glob
    return None


def in_scope(rule: Rule, path: str) -> bool:
    included = not rule.include_paths or first_match(rule.include_paths, path) is not None
    return included and first_match(rule.exclude_paths, path) is None


def contains(outer: str, inner: str) -> bool:
    """Whether `outer` matches every path that `inner` does. False where that is not plain."""
    # Each wildcard of `inner` stands in for more than any narrower part of `outer` could match.
    deep = "/".join("\0" * (outer.count("/") + 2))
    samples = (inner.replace("**", deep), "/".join(part for part in inner.split("/") if part != "**") or "\0")
    return all(matches(outer, sample.replace("*", "\0")) for sample in samples)
