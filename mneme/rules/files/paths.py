"""What the kinds whose value is a path glob have in common."""

from collections.abc import Iterable, Iterator

from mneme.model import Content, PartialText, Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, PathKind
from mneme.workspace import globs
from mneme.workspace.tree import Tree


class GlobKind(PathKind):
    """A kind whose value is a glob for the paths that it protects."""

    def read(self, fields: Fields) -> tuple[str, None]:
        glob = fields.text("value")
        globs.validate(glob)
        return glob, None

    def concerns(self, rule: Rule, path: str) -> bool:
        return globs.matches(rule.value, path)

    def named_paths(self, rule: Rule) -> tuple[str, ...]:
        return (rule.value,)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return globs.contains(new.value, old.value)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterable[Doubt]:
        """A folder's bare name covers nothing in it."""
        return doubt_if_unmatched(rule, tree) if tree.is_folder(rule.value) else ()


def unmatched(glob: str) -> Doubt:
    remedy = f"Globs match whole paths from the root, as in {glob.rstrip('/*')}/** or **/{glob}."
    return Doubt(f"{glob} matches no file", remedy)


def doubt_if_unmatched(rule: Rule, tree: Tree) -> Iterator[Doubt]:
    if not any(globs.matches(rule.value, path) for path in tree.paths()):
        yield unmatched(rule.value)


def surely_differs(old: Content, new: Content) -> bool:
    if isinstance(new, PartialText):
        return not isinstance(old, str) or any(_with_lf(part) not in _with_lf(old) for part in new.parts)
    if isinstance(old, str) and isinstance(new, str):
        return _with_lf(old) != _with_lf(new)
    return old != new


def _with_lf(text: str) -> str:
    """Git may store LF and check out CRLF."""
    return text.replace("\r\n", "\n")
