"""The sorts of rule. A kind is a subclass of the sort that says how it is judged, or of several."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.model import Command, Content, FileChange, Message, Part, Rule, ToolUse, Unevaluated
from mneme.rules.fields import Fields
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree

Screen = Callable[[Source], Iterable[int]]  # It gives positions in the rules that it was built from.


class Hit(NamedTuple):
    """One match in a file."""

    key: str  # Hits with one key are the same debt.
    start: int | None = None  # None for the file as a whole.
    end: int = 0
    weight: int = 1  # How many hits it would be if it were split, as an import of several names can be.
    is_import: bool = False  # An import or a manifest's entry: another key in its place is another finding.
    target: str = ""  # For an import, the project's file or folder that it resolves to.
    names: tuple[str, ...] = ()  # For an import, the local names that it binds.
    advice: str = ""  # What the rule can say about mending this one.


class Breach(NamedTuple):
    """Something new that a rule about the whole project has found."""

    path: str
    hit: Hit
    chain: tuple[str, ...] = ()
    advice: str = ""
    is_old: bool = False  # It is counted as old debt, and not reported.
    knows_the_merge: bool = False  # What the other side of a merge did to the file has been left out already.


class Run(NamedTuple):
    """How far a run of a required command counts."""

    folders: tuple[str, ...] = ("",)  # It counts for the files below these.
    flaw: str = ""  # Why it counts for none, as a clause.


class Doubt(NamedTuple):
    """Why a valid rule may not do what its author meant."""

    message: str
    remedy: str


class Kind(ABC):
    """How a rule is written, said and compared, whatever it judges."""

    fields: tuple[str, ...] = ()  # Those that it takes besides the common ones.
    waits_for_the_end = False  # It blocks no single write, but a commit, a push, the end of a turn, and CI.
    follows_imports = False  # Its findings depend on where imports lead.
    may_seek_quotes = False  # Quotes round a short value are part of the text that it looks for.

    def read(self, fields: Fields) -> tuple[str, Hashable]:
        """The rule's value and options."""
        return fields.text("value"), None

    @abstractmethod
    def describe(self, rule: Rule) -> str:
        """What the rule demands, as a clause that starts in lower case. The scope is added to it."""

    def concerns(self, rule: Rule, path: str) -> bool:
        """Narrows the scope to the files whose changes the rule is about."""
        return True

    def can_read(self, rule: Rule, path: str) -> bool:
        """Whether mneme has a reader for a file that the rule concerns."""
        return True

    def bears_on(self, rule: Rule, tree: Tree, path: str) -> bool:
        """Whether a file that the rule concerns could break it, as the project now is."""
        return True

    def named_paths(self, rule: Rule) -> tuple[str, ...]:
        """The globs that its value names, where it names files and not text."""
        return ()

    def guarded_names(self, rule: Rule, tree: Tree) -> Iterable[str]:
        """The modules and paths in its value that it is there to guard. A move must not leave one empty."""
        return ()

    def part_that_counts(self, rule: Rule, path: str, content: Content | None) -> Content | None:
        """What an approval of a finding about a whole file depends on."""
        return content

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        """Whether `new` plainly finds all that `old` does. Scope and severity are compared apart."""
        return (new.value, new.options) == (old.value, old.options)

    def doubts(self, rule: Rule) -> Iterable[Doubt]:
        """What is wrong with the rule itself. It is said whenever the rule loads."""
        return ()

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterable[Doubt]:
        """What `lint` finds wrong with the rule in this project."""
        return ()


class TextKind(Kind):
    """It finds matches in one version of a file, and the judge works out which are new."""

    ignores_layout = False  # Its hits depend on the syntax alone, so no formatter can change them.

    @abstractmethod
    def in_text(self, rule: Rule, source: Source) -> Iterable[Hit]: ...

    def screen(self, rules: Sequence[Rule]) -> Screen:
        """Built once from many rules of this kind, it picks those that may have a hit in a file."""
        return lambda _source: range(len(rules))

    def clean_files(self, rule: Rule, tree: Tree) -> set[str]:
        """The files in which the index shows no finding and no gap, so that a large audit need not read them."""
        return set()


class PathKind(Kind):
    """It goes by what was done to a path. A move comes as a deletion and a creation."""

    needs_the_call = False  # Only an agent's call can break it, so files and commits show nothing.
    covers_ignored_files = False  # It holds in files that git ignores too, as generated ones often are.

    @abstractmethod
    def in_change(self, rule: Rule, change: FileChange, comparison: Comparison) -> str | None:
        """What was done, if that is forbidden."""


class ProjectKind(Kind):
    """It needs more than one file to tell, so it applies its own scope and tells new from old by itself."""

    @abstractmethod
    def in_project(self, rule: Rule, comparison: Comparison) -> Iterable[Breach | Unevaluated]: ...

    def needs_project(self, rule: Rule) -> bool:
        """Whether `in_project` has anything to do for this rule."""
        return True


class ChangeKind(ProjectKind):
    """It is about a change as a whole, which may take several calls to make."""

    waits_for_the_end = True
    needs_a_new_waiver = True  # A waiver comment excuses only the change that adds it.
    counts_decisions = True  # A changed decision file is part of the change, as it is where one is the companion.


class CommandKind(Kind):
    """It judges a command before that runs."""

    @abstractmethod
    def in_command(self, rule: Rule, command: Command, tree: Tree) -> Iterable[str]:
        """The keys of what the command does wrong. Its folder is from the root of the tree."""


class ReadKind(Kind):
    """It judges the reading of a file before that happens."""

    def concerns(self, rule: Rule, path: str) -> bool:
        return False

    @abstractmethod
    def forbids_read(self, rule: Rule, path: str) -> bool:
        """`path` is from the root, or starts with `~/`."""


class ToolKind(Kind):
    """It judges the call of a host's tool before that runs."""

    def concerns(self, rule: Rule, path: str) -> bool:
        return False

    @abstractmethod
    def in_tool(self, rule: Rule, use: ToolUse) -> str | None:
        """The tool's name, if this use of it is forbidden."""


class MessageKind(Kind):
    """It judges commit messages, branch names and pull requests, where a rule asks for that."""

    @abstractmethod
    def message_parts(self, rule: Rule) -> frozenset[Part]:
        """The messages that this rule judges. A rule about files has none."""

    @abstractmethod
    def in_message(self, rule: Rule, message: Message) -> Iterable[str]:
        """What is wrong with a message of one of those parts."""


class RunKind(Kind):
    """It names a command that must have run after the last change in scope."""

    waits_for_the_end = True

    @abstractmethod
    def run_of(self, rule: Rule, command: Command, tree: Tree) -> Run | None:
        """None if the command is another. Its folder is from the root of the tree."""

    @abstractmethod
    def for_file(self, rule: Rule, path: str) -> Rule:
        """The rule as it holds for one changed file, where its value names that file."""


class GuideKind(Kind):
    """It names files that the agent must have read before it writes in scope."""

    @abstractmethod
    def guides_for(self, rule: Rule, path: str, tree: Tree) -> list[str]:
        """Those that exist, for a write to this file."""


class OwnExamples(Kind):
    """Its `examples` are not simply a file's text, a path or a command, so it tries them itself."""

    @abstractmethod
    def catches(self, rule: Rule, example: str, tree: Tree) -> bool: ...
