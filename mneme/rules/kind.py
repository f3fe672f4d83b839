"""What a rule kind provides. Only `describe` and one way of finding things are needed."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.model import Command, FileChange, Rule, Unevaluated
from mneme.rules.fields import Fields
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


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


class Doubt(NamedTuple):
    """Why a valid rule may not do what its author meant."""

    message: str
    remedy: str


def _one_value(fields: Fields) -> tuple[str, Hashable]:
    return fields.text("value"), None


def _is_the_same(new: Rule, old: Rule) -> bool:
    return (new.value, new.options) == (old.value, old.options)


class Kind(NamedTuple):
    # What the rule demands, as a clause that starts in lower case. The scope is added to it.
    describe: Callable[[Rule], str]

    # The fields that it takes besides the common ones, and how they become the rule's value and options.
    fields: tuple[str, ...] = ()
    read: Callable[[Fields], tuple[str, Hashable]] = _one_value

    # Every match in one version of a file. The judge works out which are new.
    in_text: Callable[[Rule, Source], Iterable[Hit]] | None = None
    # Its hits depend on the syntax alone, so no formatter can change them.
    ignores_layout: bool = False
    # Built once from many rules of this kind, it picks those whose `in_text` may have a hit in a file.
    screen: Callable[[Sequence[Rule]], Callable[[Source], Iterable[int]]] | None = None
    # What was done to a path, if that is forbidden. A move comes as a deletion and a creation.
    in_change: Callable[[Rule, FileChange, Comparison], str | None] | None = None
    # What a change introduces, for a rule that needs more than one file to tell. It applies its own scope.
    in_project: Callable[[Rule, Comparison], Iterable[Breach | Unevaluated]] | None = None
    # The files of a tree in which the index shows no finding and no gap, so that a large audit need not read them.
    clean_files: Callable[[Rule, Tree], set[str]] | None = None
    # Whether `in_project` has anything to do for this rule.
    needs_project: Callable[[Rule], bool] = lambda _rule: True
    # The keys of what a command does wrong. The command's folder is from the root of the tree.
    in_command: Callable[[Rule, Command, Tree], Iterable[str]] | None = None
    # Whether a command is the one that must have run after the last change in scope.
    is_required_run: Callable[[Rule, Command], bool] | None = None
    # The rule as it holds for one changed file, where its value names that file.
    for_file: Callable[[Rule, str], Rule] = lambda rule, _path: rule
    # It never blocks one write. It is judged at a commit, a push, the end of a turn, and in CI.
    waits_for_the_end: bool = False

    # Narrows the scope to the files that the rule is about.
    concerns: Callable[[Rule, str], bool] = lambda _rule, _path: True
    # Only an agent's call can break it, so files and commits show nothing.
    needs_the_call: bool = False
    # It holds in files that git ignores too, as generated ones often are.
    covers_ignored_files: bool = False
    # Whether mneme has a reader for a file that the rule concerns.
    can_read: Callable[[Rule, str], bool] = lambda _rule, _path: True
    # The globs that its value names, where it names files and not text.
    named_paths: Callable[[Rule], tuple[str, ...]] = lambda _rule: ()

    # Whether the first rule plainly finds all that the second does. Scope and severity are compared apart.
    is_as_strict: Callable[[Rule, Rule], bool] = _is_the_same
    # What is wrong with the rule itself, which is said whenever it loads; and what `lint` finds in the project.
    doubts: Callable[[Rule], Iterable[Doubt]] = lambda _rule: ()
    doubts_in: Callable[[Rule, Tree], Iterable[Doubt]] = lambda _rule, _tree: ()
    # Whether it catches one of its `examples`, where that is not simply a file's text, a path or a command.
    catches: Callable[[Rule, str, Tree], bool] | None = None
    # For a diagram: the names in each of its layers, highest first.
    layers: Callable[[Rule], tuple[tuple[str, ...], ...]] | None = None
    # How the peer's listings spell it, if not as a typed rule: the list that it goes in, and its text.
    as_peer_entry: Callable[[Rule], tuple[str, str]] | None = None
