"""The fields by which a rule about imports lets some of them through. The four such kinds share them."""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.languages import table as languages
from mneme.languages.reader import Import, Target
from mneme.rules.fields import Fields
from mneme.rules.imports import names
from mneme.rules.kind import Doubt
from mneme.workspace.tree import Tree

FIELDS = ("except", "ignore_imports", "type_imports", "lazy_imports")


class Exemptions(NamedTuple):
    excepted: tuple[str, ...] = ()  # Names that may be imported all the same.
    ignored: tuple[tuple[str, str], ...] = ()  # Each importer, and what it may import.
    allow_type_imports: bool = False
    allow_lazy_imports: bool = False

    def allow_form(self, found: Import, path: str = "") -> bool:
        """Whether this way of importing is let through in the file at `path`, whatever is imported."""
        type_only = found.type_only or languages.holds_only_types(path)
        return (type_only and self.allow_type_imports) or (found.lazy and self.allow_lazy_imports)

    def allow_target(self, target: Target) -> bool:
        if target.is_whole_project and any(names.may_lie_in(name, target) for name in self.excepted):
            return True
        return names.covers_target(self.excepted, target)

    def ignore_edge(self, tree: Tree, path: str, target: Target) -> bool:
        """Whether `ignore_imports` leaves out this import by the file at `path`."""
        return any(
            names.match_target(imported, target) and names.match_file(importer, tree, path)
            for importer, imported in self.ignored
        )

    def are_within(self, other: "Exemptions") -> bool:
        """Whether these plainly let through nothing that the others do not."""
        if self.allow_type_imports > other.allow_type_imports or self.allow_lazy_imports > other.allow_lazy_imports:
            return False
        for name in self.excepted:
            if not any(names.covers_name(wider, name) for wider in other.excepted):
                return False
        return set(self.ignored) <= set(other.ignored)

    def describe(self) -> str:
        """A clause to put after what the rule demands, or ""."""
        allowed = [f"`{name}`" for name in self.excepted]
        if self.allow_type_imports:
            allowed.append("type-only imports")
        if self.allow_lazy_imports:
            allowed.append("imports inside functions or dynamic ones")
        return f", except {in_words(allowed, 'and')}" if allowed else ""

    def doubts(self, kind: str) -> Iterator[Doubt]:
        ignored = [name for edge in self.ignored for name in edge]
        return names.doubts(kind, [*self.excepted, *ignored])


def read(fields: Fields) -> Exemptions:
    return Exemptions(
        excepted=names.read(fields, "except"),
        ignored=tuple(_edge(fields, written) for written in fields.texts("ignore_imports")),
        allow_type_imports=fields.choice("type_imports", ("forbid", "allow")) == "allow",
        allow_lazy_imports=fields.choice("lazy_imports", ("forbid", "allow")) == "allow",
    )


def in_words(items: list[str], conjunction: str) -> str:
    """A list as a sentence has it: `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def _edge(fields: Fields, written: str) -> tuple[str, str]:
    ends = [end.strip() for end in written.split("->")]
    if len(ends) != 2 or not all(ends):
        remedy = "Write each as `importer -> imported`, such as `app.db.seed -> app.web`."
        raise fields.error("ignore_imports", f"{written!r} is not an import to ignore", remedy)
    return ends[0], ends[1]
