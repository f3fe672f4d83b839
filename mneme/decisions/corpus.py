"""All of a project's decisions, read straight from their files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mneme.decisions.compiled import CompiledPolicy
from mneme.decisions.config import CONFIG_FILE, Config, Folder, read_config
from mneme.decisions.folders import POINTER_FILE, USUAL_FOLDERS, adrs_below, find_folders
from mneme.decisions.loaded import Loaded
from mneme.decisions.markup import is_document
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.supersession import settle
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Decision, Problem, Rule, id_key
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to

__all__ = ["MEMORY_FILE", "POINTER_FILE", "USUAL_FOLDERS", "Corpus", "load_corpus", "may_hold_policy"]

MEMORY_FILE = ".mneme/project_memory.json"


@dataclass(frozen=True, eq=False)
class Corpus:
    root: str
    config: Config = field(default_factory=Config)
    decisions: tuple[Decision, ...] = ()
    problems: tuple[Problem, ...] = ()
    folders: tuple[Folder, ...] = ()
    memory_file: str = MEMORY_FILE
    sources: frozenset[str] = frozenset()  # The ADRs that the memory file's decisions were imported from.
    hints: tuple[Problem, ...] = ()  # Warnings that only `lint` gives.

    @cached_property
    def in_force(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if decision.in_force)

    @cached_property
    def rules(self) -> tuple[tuple[Decision, Rule], ...]:
        return tuple((decision, rule) for decision in self.in_force for rule in decision.rules)

    @cached_property
    def errors(self) -> tuple[Problem, ...]:
        return tuple(problem for problem in self.problems if problem.is_error)

    @property
    def governs(self) -> bool:
        return bool(self.decisions or self.errors)

    @cached_property
    def _folder_prefixes(self) -> tuple[str, ...]:
        """How the paths in an ADR folder start, in lower case. A usual folder counts before it exists."""
        prefixes = [f"{path}/" for path in USUAL_FOLDERS]
        for folder in self.folders:
            inside = relative_to(self.root, native.realpath(native.join(self.root, folder.path)))
            if inside is not None:
                prefixes.append(f"{inside.lower()}/" if inside else "")
        return tuple(prefixes)

    def is_policy_file(self, path: str) -> bool:
        if path in (POINTER_FILE, self.memory_file) or path.startswith(".mneme/") or path in self.sources:
            return True
        return is_document(path) and path.lower().startswith(self._folder_prefixes)

    def find(self, wanted: str) -> Decision:
        exact = [decision for decision in self.decisions if wanted in (decision.id, decision.path)]
        found = exact or [decision for decision in self.decisions if id_key(decision.id) == id_key(wanted)]
        if found:
            return found[0]
        close = did_you_mean(wanted, [decision.id for decision in self.decisions])
        remedy = close if close.startswith("Did") else "`mneme list --all` shows their ids."
        raise MnemeError(f"there is no decision {wanted!r}", remedy)


def may_hold_policy(path: str) -> bool:
    """Whether any project, configured in any way, could read its policy from this file."""
    return is_document(path) or f"/{path}".endswith((f"/{POINTER_FILE}", f"/{CONFIG_FILE}", f"/{MEMORY_FILE}"))


def load_corpus(files: PolicyFiles, memory_file: str = MEMORY_FILE, more_folders: Sequence[str] = ()) -> Corpus:
    problems: list[Problem] = []
    compiled = CompiledPolicy(files.root)
    config = _read_config(files, compiled, problems)
    folders = find_folders(files, [*config.adr_dirs, *map(Folder, more_folders)], problems)
    adrs = list(_read_adrs(files, compiled, folders, problems))
    memory = _read_memory(files, compiled, memory_file)
    compiled.save()
    for loaded in (*adrs, memory):
        problems += loaded.problems

    decisions = [decision for loaded in adrs for decision in loaded.decisions]
    taken = {id_key(decision.id) for decision in decisions}
    decisions += [decision for decision in memory.decisions if id_key(decision.id) not in taken]
    settled, link_problems = settle(decisions)
    return Corpus(
        files.root,
        config,
        tuple(settled),
        (*problems, *link_problems, *_duplicates(settled)),
        tuple(folders),
        memory_file,
        frozenset(memory.sources),
        tuple(hint for loaded in adrs for hint in loaded.hints),
    )


def _read_config(files: PolicyFiles, compiled: CompiledPolicy, problems: list[Problem]) -> Config:
    try:
        text = files.read(CONFIG_FILE)
        return compiled.read(read_config, text) if text else Config()
    except MnemeError as error:
        problems.append(Problem.of(error))
        return Config(mode="warn")  # It may have asked for warn mode, so nothing is blocked on a guess.


def _read_adrs(
    files: PolicyFiles, compiled: CompiledPolicy, folders: Sequence[Folder], problems: list[Problem]
) -> Iterator[Loaded]:
    """Each file once, however many folders and links lead to it."""
    seen: set[str] = set()
    for folder in folders:
        paths = list(adrs_below(files, folder.path, problems))
        files.prefetch(paths)
        for path in paths:
            place = files.locate(path)
            if place not in seen:
                seen.add(place)
                yield _read_adr(files, compiled, path, folder.namespace)


def _read_adr(files: PolicyFiles, compiled: CompiledPolicy, path: str, namespace: str) -> Loaded:
    try:
        return compiled.read(_parse_adr, path, files.read(path) or "", namespace)
    except MnemeError as error:
        return Loaded((), (Problem.of(error),))


def _read_memory(files: PolicyFiles, compiled: CompiledPolicy, path: str) -> Loaded:
    try:
        text = files.read(path)
    except MnemeError as error:
        return Loaded((), (Problem.of(error),))
    if text is None:
        return Loaded((), ())
    return compiled.read(_parse_memory, path, text)


# The parsers are imported only when a text is not in the compiled policy, so that a check starts quickly.
def _parse_adr(path: str, text: str, namespace: str) -> Loaded:
    from mneme.decisions.adr import read_adr

    return read_adr(path, text, namespace)


def _parse_memory(path: str, text: str) -> Loaded:
    from mneme.decisions.memory import read_memory

    return read_memory(path, text)


def _duplicates(decisions: Iterable[Decision]) -> Iterator[Problem]:
    first: dict[str, Decision] = {}
    for decision in decisions:
        other = first.setdefault(id_key(decision.id), decision)
        if other is not decision:
            message = f"the id {decision.id} is also used by {other.path}"
            yield Problem(message, "Renumber one. Until then both count.", decision.path, is_error=False)
