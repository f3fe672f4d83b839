"""What a language's module provides, and the plain values that it gives back."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from mneme.languages.containers.contents import Span
from mneme.languages.source import Source, text_of
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

Name = tuple[str, ...]  # The segments of a module's name, such as ("app", "db").
WILDCARD = "*"
COMPUTED = "<computed>"  # The module of an import whose name is known only when it runs.


class Binding(NamedTuple):
    """A name that an import brings into the file."""

    local: str  # WILDCARD where it brings in every name of the module.
    module: str  # As it is written.
    member: str = ""


class Import(NamedTuple):
    """One import as the file's text alone has it. It holds nothing of the file's path or of the project."""

    module: str  # As it is written: `..db`, `@/infra/db`, `super::db`.
    start: int
    end: int
    members: tuple[str, ...] = ()  # What is taken from the module, where each may be a module itself.
    bindings: tuple[Binding, ...] = ()
    type_only: bool = False
    lazy: bool = False  # It is inside a function, or it is a dynamic import.
    relative: bool = False  # It is spelt from the file's own place.
    mention: bool = False  # Not a statement, but a name written out in full, which needs no import.
    bare: bool = False  # A mention of one word, which leads somewhere only if the file sees a type of that name.
    within: str = ""  # The namespace or inline module that it stands in, where the language looks there first.
    uses: tuple[str, ...] = ()  # For an import of a whole namespace, the file's names that may come from it.

    @property
    def local_names(self) -> tuple[str, ...]:
        return tuple(binding.local for binding in self.bindings)


class Ambient(NamedTuple):
    """An import that one file makes for all of a project's, as C#'s `global using` does."""

    path: str
    found: Import


class FileImports(NamedTuple):
    found: tuple[Import, ...]
    gap: str = ""  # Why there may be more.


class Origin(Enum):
    PROJECT = "a file or folder of this project"
    PACKAGE = "an outside package"
    STANDARD = "the standard library"
    UNRESOLVED = "it looks like a part of this project, but no file was found"


class Target(NamedTuple):
    """What an import resolves to."""

    origin: Origin
    module: str  # One spelling for it, however the import was written.
    names: tuple[Name, ...]  # Each name that it goes by, with the member that is taken from it.
    path: str = ""  # The project's file or folder. If it is unresolved, where it would be, if that is known.
    files: tuple[str, ...] = ()  # The files that are imported: one, or all of a package that is imported whole.
    language: str = ""  # The importer's, which says how a rule's name is cut into segments.
    is_whole_project: bool = False  # A project file refers to it, which is how any part of it is reached.

    @classmethod
    def of_file(cls, module: str, names: Iterable[Name], path: str) -> "Target":
        return cls(Origin.PROJECT, module, tuple(names), path, (path,))


class Spelt(NamedTuple):
    """A dotted name at one place in a file, as it is written there."""

    text: str
    first: "Node"
    last: "Node"


class Rereading(NamedTuple):
    """A file's code, rewritten at the same offsets so that its grammar reads more of it."""

    code: bytes
    shown: tuple[Span, ...]  # A match counts only if it starts in one of these.


class CallSyntax(NamedTuple):
    """How to find a language's calls. The first four are tree-sitter queries."""

    calls: str  # @callee, with @receiver where no one node holds both.
    definitions: str  # @name or @parameter, with @value and @member for an alias. It is in the scope around @owner.
    references: str = ""  # @name: a dotted name by which a file can reach below what it has imported.
    never_run: str = ""  # @name: a dotted name that is only spelt out, as in `nameof(a.b)`, so no part of it is a call.
    scopes: frozenset[str] = frozenset()  # The types of node that hold definitions.
    closed_scopes: frozenset[str] = frozenset()  # Those whose names the functions inside them do not see.
    implicit: tuple[Name, ...] = ()  # The namespaces that every file can use with no import.
    # Whether a rule may name this call as it is written, by the local name that an import was given.
    keeps_written: Callable[[str], bool] = lambda _written: True
    has_aliases: bool = False  # Whether an import that is not relative may still be another module's alias.
    ignores_case: bool = False
    macro_mark: str = ""  # What a rule may put after the name of a macro.
    unparsed: frozenset[str] = frozenset()  # The types of node whose code the grammar leaves as plain text.
    # The calls and the references that no query finds, as in the arguments of a macro.
    more_calls: Callable[[Source], Iterable[Spelt]] = lambda _source: ()
    more_references: Callable[[Source], Iterable[Spelt]] = lambda _source: ()
    spell: Callable[["Node"], str] = text_of  # The dotted name that an expression stands for.
    loaded: Callable[[str], tuple[str, str] | None] = lambda _written: None  # Splits `require("m").f` in two.


class Reader(NamedTuple):
    separator: str  # Between the segments of a module's name.
    read: Callable[[Source], Iterable[Import]]
    # The targets of an import in the file at this path. It reads only through the tree.
    resolve: Callable[[Tree, str, Import], Iterable[Target]]
    # The module names that the file at this path goes by.
    names_of: Callable[[Tree, str], tuple[Name, ...]]
    calls: CallSyntax
    # A pattern for where an import starts. After a syntax error, one that was not read makes the file unevaluated.
    import_start: bytes = b""
    # Where a statement starts after which the code has no import, told without a parse.
    imports_end: Callable[[bytes], int] = len
    # Whether what a statement imports is one class, and not the module that has it.
    imports_classes: bool = False
    # The ways to cut a rule's name into segments, if that takes more than splitting it at the separator.
    spellings: Callable[[str], Iterable[Name]] | None = None
    # Whether a file's text has this segment of a name in it. It spares most files a parse.
    spells: Callable[[Source, str], bool] = Source.mentions
    # The first segments of the names that a file can import through an alias, without spelling them.
    aliased: Callable[[Source], Collection[str]] = lambda _source: ()
    # The imports that other files make for the file at this path.
    ambient: Callable[[Tree, str], Iterable[Ambient]] = lambda _tree, _path: ()
    # The project's files that a framework may import for a file, with no statement in it.
    auto_imported: Callable[[Source], Iterable[str]] = lambda _source: ()
    rereadings: Callable[[Source], Iterable[Rereading]] = lambda _source: ()
    # Whether the file at this path has a neighbour that declares this name, which then comes before a wildcard's.
    shadows: Callable[[Tree, str, str], bool] = lambda _tree, _path, _name: False
