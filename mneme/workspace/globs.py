"""Path globs: the whole path from the root, dotfiles included, with `*`, `**` and `{a,b}`."""

import re
from functools import lru_cache
from itertools import takewhile

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Rule

# The innermost braces that hold a comma. Others, as in `{{template}}` or `{stem}`, are plain text.
_CHOICE = re.compile(r"\{((?:[^{},]|\{[^{},]*\})*(?:,(?:[^{},]|\{[^{},]*\})*)+)\}")
# What is surely meant as a class of characters, and not as a route's parameter: [!a], [0-9], [Tt], *.[jt]s and [[].
_CHARACTER_CLASS = re.compile(r"\[[!^]|\[(?:\w-\w)+_?\]|\[(\w)(?i:\1)\]|\.\[\w{2,3}\]\w*$|\[\[\]")


@lru_cache(maxsize=8192)
def alternatives(glob: str) -> tuple[str, ...]:
    """The globs that this one stands for, with each `{a,b}` written out."""
    globs = [glob]
    while any(map(_CHOICE.search, globs)):
        globs = list(dict.fromkeys(option for each in globs for option in _with_one_choice_made(each)))
        if len(globs) > limits.GLOB_ALTERNATIVES:
            raise _invalid(
                glob, f"Its braces stand for more than {limits.GLOB_ALTERNATIVES:,} globs. Use * in some places."
            )
    return tuple(globs)


def _with_one_choice_made(glob: str) -> list[str]:
    choice = _CHOICE.search(glob)
    if choice is None:
        return [glob]
    head, tail = glob[: choice.start()], glob[choice.end() :]
    return [head + option.strip() + tail for option in choice[1].split(",")]


def validate(glob: str) -> None:
    for alternative in alternatives(glob):
        if remedy := _flaw(alternative):
            raise _invalid(glob, remedy)


def _invalid(glob: str, remedy: str) -> MnemeError:
    return MnemeError(f"{glob!r} is not a valid path glob", remedy)


def _flaw(glob: str) -> str | None:
    """How to mend a glob that has no choices left, if it is not valid."""
    segments = glob.split("/")
    if re.search(r"[?\\]|^!", glob):
        return "Only *, ** and {a,b} are special, / separates folders, and exclusions go in exclude_paths."
    if _CHARACTER_CLASS.search(glob):
        return "Square brackets are plain text, as in app/[id]/**. For a choice of letters, write {a,b} or *."
    if glob.count("{") != glob.count("}"):
        return 'Close each brace. In a [list], put quotes round a glob that has a comma, as in ["src/*.{js,ts}"].'
    real_segments = [segment for segment in segments if segment not in ("", ".", "..")]
    if real_segments != segments:
        if glob.endswith("/") or not real_segments:
            real_segments.append("**")
        return f"Write it from the project's root, such as {'/'.join(real_segments)}"
    if any("**" in segment and segment != "**" for segment in segments):
        return "** must be a whole segment, as in src/**/*.py"
    return None


@lru_cache(maxsize=16384)
def _compiled(glob: str) -> re.Pattern[str]:
    expressions = ["".join(map(_segment_expression, choice.split("/"))) for choice in alternatives(glob)]
    return re.compile("|".join(expressions))


def _segment_expression(segment: str) -> str:
    if segment == "**":
        return "(?:/[^/]+)*"
    if "*" not in segment:
        return "/" + re.escape(segment)
    first, *middle, last = map(re.escape, segment.split("*"))
    # Atomic groups keep a run of stars from backtracking.
    between = "".join(f"(?>[^/]*?{piece})" for piece in middle)
    return f"/{first}{between}[^/]*{last}"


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
    return all(any(_contains(wide, narrow) for wide in alternatives(outer)) for narrow in alternatives(inner))


def _contains(outer: str, inner: str) -> bool:
    # Each wildcard of `inner` stands in for more than any narrower part of `outer` could match.
    many_folders = "/".join("\0" * (outer.count("/") + 2))
    deepest = inner.replace("**", many_folders)
    shallowest = "/".join(segment for segment in inner.split("/") if segment != "**") or "\0"
    return all(matches(outer, sample.replace("*", "\0")) for sample in (deepest, shallowest))


def fixed_start(glob: str) -> str:
    """The segments before the first wildcard, of a glob with no choices. Whatever it matches is at or below them."""
    return "/".join(takewhile(lambda segment: "*" not in segment, glob.split("/")))


def may_match_below(glob: str, folder: str) -> bool:
    return any(_may_match_below(choice.split("/"), folder.split("/")) for choice in alternatives(glob))


def _may_match_below(segments: list[str], folders: list[str]) -> bool:
    for segment, folder in zip(segments, folders, strict=False):
        if segment == "**":
            return True
        if not matches(segment, folder):
            return False
    return len(segments) > len(folders)
