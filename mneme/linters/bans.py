"""What a reader of a linter's settings gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from mneme.errors import MnemeError, place
from mneme.languages.source import Source
from mneme.workspace import globs


@lru_cache(maxsize=1024)
def regex(pattern: str) -> Any:
    """On RE2, so that no setting can hang a check."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise MnemeError(f"the pattern {pattern} is not one that RE2 reads") from error


class Scope(NamedTuple):
    """The files that a ban holds in. Globs and patterns are for the whole path from the root."""

    include: tuple[str, ...] = ("**",)
    exclude: tuple[str, ...] = ()
    within: tuple["Scope", ...] = ()  # A file must be in each of these too,
    without: tuple["Scope", ...] = ()  # and in none of these.
    pattern: str = ""

    def has(self, path: str) -> bool:
        if not globs.first_match(self.include, path) or globs.first_match(self.exclude, path):
            return False
        if self.pattern and not regex(self.pattern).search(path):
            return False
        return all(scope.has(path) for scope in self.within) and not any(scope.has(path) for scope in self.without)

    def less(self, *others: "Scope") -> "Scope":
        return self._replace(without=(*self.without, *others))

    def all_globs(self) -> Iterator[str]:
        yield from (*self.include, *self.exclude)
        for scope in (*self.within, *self.without):
            yield from scope.all_globs()

    @classmethod
    def of_list(cls, listed: Sequence[str]) -> "Scope":
        """Globs of which the last that matches decides. One that starts with `!` takes files out."""
        taken_out = []
        for position, glob in enumerate(listed):
            if glob.startswith("!"):
                put_back = tuple(later for later in listed[position:] if not later.startswith("!"))
                taken_out.append(cls((glob[1:],), exclude=put_back))
        return cls(tuple(glob for glob in listed if not glob.startswith("!")), without=tuple(taken_out))


class Use(NamedTuple):
    """One place at which a file uses what is restricted."""

    name: str
    start: int
    end: int
    is_import: bool = False


class Restriction(ABC):
    """A ban that goes by how code is spelt, as its linter does. Each is a frozen dataclass."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def uses_in(self, source: Source) -> Iterator[Use]: ...

    def covers(self, other: "Restriction") -> bool:
        """Whether this plainly finds all that the other does."""
        return self == other


class Written(NamedTuple):
    """A ban that one of mneme's own kinds holds. Its scope has only `include` and `exclude`."""

    kind: str
    fields: Mapping[str, Any]


class Ban(NamedTuple):
    path: str
    line: int
    check: str  # The linter's name for it, as a comment that suppresses it would have that.
    what: Restriction | Written
    scope: Scope
    message: str = ""
    is_warning: bool = False  # The linter reports it, and still passes.


class Unfollowed(NamedTuple):
    """A setting that mneme cannot hold exactly, and so leaves to its linter."""

    path: str
    line: int | None
    reason: str
    is_whole_file: bool = False

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.reason}"
