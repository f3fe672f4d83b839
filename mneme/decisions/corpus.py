"""All of a project's decisions, read straight from their files."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from mneme import limits
from mneme.decisions import staleness
from mneme.decisions.adrs.folders import adrs_below, find_folders
from mneme.decisions.adrs.supersession import settle
from mneme.decisions.compiled import CompiledPolicy
from mneme.decisions.config import CONFIG_FILE, Config, Folder, read_config
from mneme.decisions.homes import PERSONAL_NAMESPACE, PROJECT_HOME, PolicyFile, files_in_home
from mneme.decisions.loaded import Loaded
from mneme.decisions.markup import is_document
from mneme.decisions.places import POINTER_FILE, USUAL_FOLDERS
from mneme.decisions.policy_files import LEADS_OUT, TRUST_REMEDY, PolicyFiles
from mneme.decisions.reach import CHECK, Reach, personal_folder
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Decision, Problem, Rule, Status, id_key
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to
from mneme.workspace.tree import Tree

__all__ = [
    "MEMORY_FILE",
    "POINTER_FILE",
    "USUAL_FOLDERS",
    "Corpus",
    "is_editable",
    "load_corpus",
    "load_personal",
    "may_hold_policy",
]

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
    reach: Reach = CHECK
    quoted_files: frozenset[str] = frozenset()  # Those whose words a decision goes stale without.
    unknown_files: frozenset[str] = frozenset()  # Those that a filter or a cipher hides, so their rules are not known.

    @cached_property
    def in_force(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if decision.in_force)

    @cached_property
    def rules(self) -> tuple[tuple[Decision, Rule], ...]:
        return tuple((decision, rule) for decision in self._without_twins() for rule in decision.rules)

    def _without_twins(self) -> Sequence[Decision]:
        """A project and its person may have added one pack. The person's copy is needed only in warn mode."""
        personal = [decision for decision in self.in_force if decision.is_personal]
        if not personal:
            return self.in_force
        own = [decision for decision in self.in_force if not decision.is_personal]
        first, second = (own, personal) if self.config.mode == "strict" else (personal, own)
        taken = {(decision.id, decision.rules) for decision in first}
        return [*first, *(decision for decision in second if (decision.id, decision.rules) not in taken)]

    @cached_property
    def proposals(self) -> tuple[Decision, ...]:
        """What waits for a person, each with only its proposed rules. Shared decisions wait for their own authors."""
        waiting = (each for each in self.decisions if each.proposed_rules or not each.in_force)
        own = (decision.as_proposal() for decision in filter(is_editable, waiting))
        return tuple(proposal for proposal in own if proposal.status is Status.PROPOSED and proposal.rules)

    @cached_property
    def errors(self) -> tuple[Problem, ...]:
        return tuple(problem for problem in self.problems if problem.is_error)

    @property
    def governs(self) -> bool:
        return bool(self.decisions or self.errors)

    @property
    def has_own_decisions(self) -> bool:
        """Whether the project would be governed without its person's rules."""
        if any(not decision.is_personal for decision in self.decisions):
            return True
        return any(not (error.path or "").startswith(personal_folder()) for error in self.errors)

    def as_in(self, tree: Tree) -> "Corpus":
        """The policy that another tree has, read as this one was."""
        return tree.derive(corpus_in, self.reach, self.memory_file)

    def with_only(self, decision: Decision, rule: Rule) -> "Corpus":
        """The same policy, with this one rule in place of all others."""
        return replace(self, decisions=(replace(decision, rules=(rule,)),))

    def depends_on(self, path: str) -> bool:
        """Whether a change to this file can change the policy."""
        return self.is_policy_file(path) or path in self.quoted_files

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


def is_editable(decision: Decision) -> bool:
    """Whether it is the project's or the person's own, and not shared from elsewhere."""
    namespace, slash, _ = decision.id.partition("/")
    return not slash or (decision.is_personal and namespace == PERSONAL_NAMESPACE)


def may_hold_policy(path: str) -> bool:
    """Whether any project, configured in any way, could read its policy from this file."""
    return is_document(path) or f"/{path}".endswith((f"/{POINTER_FILE}", f"/{CONFIG_FILE}", f"/{MEMORY_FILE}"))


def corpus_in(tree: Tree, reach: Reach, memory_file: str) -> Corpus:
    return load_corpus(PolicyFiles(tree, reach), memory_file)


def load_corpus(files: PolicyFiles, memory_file: str = MEMORY_FILE, more_folders: Sequence[str] = ()) -> Corpus:
    problems: list[Problem] = []
    compiled = CompiledPolicy(files.root)
    config = _read_config(files, compiled, problems)
    folders = find_folders(files, [*config.adr_dirs, *map(Folder, more_folders)], problems)
    listed = [*files_in_home(files, PROJECT_HOME, "", problems)]
    for folder in folders:
        listed += [PolicyFile(path, folder.namespace) for path in adrs_below(files, folder.path, problems)]
    documents = _read_documents(files, compiled, _trusted_among(files, listed, problems))
    memory = _read_memory(files, compiled, memory_file)
    personal = _read_personal(files, compiled) if files.reach.has_personal_rules else Loaded((), ())
    compiled.save()
    problems += [*documents.problems, *memory.problems]

    taken = {id_key(decision.id) for decision in documents.decisions}
    remembered = [decision for decision in memory.decisions if id_key(decision.id) not in taken]
    settled, link_problems = settle([*documents.decisions, *remembered])
    decisions = [staleness.checked(decision, files, problems) for decision in settled]
    quoted = set(filter(None, map(staleness.quoted_file, decisions)))
    return Corpus(
        files.root,
        config,
        (*decisions, *personal.decisions),
        (*problems, *link_problems, *_duplicates(settled), *personal.problems),
        tuple(folders),
        memory_file,
        frozenset(memory.sources),
        (*documents.hints, *personal.hints),
        files.reach,
        frozenset([*quoted, *map(files.locate, quoted)]),
        frozenset(files.unknown - quoted),
    )


def _trusted_among(files: PolicyFiles, listed: Sequence[PolicyFile], problems: list[Problem]) -> list[PolicyFile]:
    untrusted = files.untrusted_among([file.path for file in listed])
    for folder in sorted({posixpath.dirname(path) or "." for path in untrusted}):
        message = "git ignores some decisions in this folder, so they do not count in an agent"
        problems.append(Problem(message, TRUST_REMEDY, folder))
    return [file for file in listed if file.path not in untrusted]


def load_personal(files: PolicyFiles) -> Corpus:
    """The person's own rules, with no project."""
    personal = _read_personal(files, CompiledPolicy(files.root))
    return Corpus(files.root, Config(), personal.decisions, personal.problems, hints=personal.hints, reach=files.reach)


def _read_personal(files: PolicyFiles, compiled: CompiledPolicy) -> Loaded:
    """They are settled apart, so that no project can supersede them."""
    problems: list[Problem] = []
    loaded = _read_documents(files, compiled, [*files_in_home(files, personal_folder(), PERSONAL_NAMESPACE, problems)])
    settled, link_problems = settle([replace(decision, is_personal=True) for decision in loaded.decisions])
    problems += [*loaded.problems, *link_problems, *_duplicates(settled)]
    return Loaded(tuple(settled), tuple(problems), hints=loaded.hints)


def _read_config(files: PolicyFiles, compiled: CompiledPolicy, problems: list[Problem]) -> Config:
    try:
        text = files.read(CONFIG_FILE)
        return compiled.read(read_config, text) if text else Config()
    except MnemeError as error:
        problems.append(Problem.of(error))
        # It may have asked for warn mode, so nothing is blocked on a guess. One from outside has no say.
        return Config() if error.message == LEADS_OUT else Config(mode="warn")


def _read_documents(files: PolicyFiles, compiled: CompiledPolicy, listed: Sequence[PolicyFile]) -> Loaded:
    """Each file once, however many folders and links lead to it."""
    files.prefetch([file.path for file in listed])
    by_place: dict[str, PolicyFile] = {}
    for file in listed:
        by_place.setdefault(files.locate(file.path), file)
    if len(by_place) > limits.ADRS_FOR_A_CORE:
        compiled.read_ahead(_parse_adr, _readable_adrs(files, by_place.values()))
    parts = [_read_document(files, compiled, file) for file in by_place.values()]
    return Loaded(
        tuple(decision for part in parts for decision in part.decisions),
        tuple(problem for part in parts for problem in part.problems),
        hints=tuple(hint for part in parts for hint in part.hints),
    )


def _readable_adrs(files: PolicyFiles, listed: Iterable[PolicyFile]) -> Iterator[tuple[str, str, str]]:
    for file in listed:
        with suppress(MnemeError):  # It is reported when the file's turn comes.
            if not file.is_sheet:
                yield file.path, files.read(file.path) or "", file.namespace


def _read_document(files: PolicyFiles, compiled: CompiledPolicy, file: PolicyFile) -> Loaded:
    try:
        text = files.read(file.path) or ""
        return compiled.read(_parse_sheet if file.is_sheet else _parse_adr, file.path, text, file.namespace)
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
    from mneme.decisions.adrs.adr import read_adr

    return read_adr(path, text, namespace)


def _parse_sheet(path: str, text: str, namespace: str) -> Loaded:
    from mneme.decisions.sheet import read_sheet

    return read_sheet(path, text, namespace)


def _parse_memory(path: str, text: str) -> Loaded:
    from mneme.decisions.memory import read_memory

    return read_memory(path, text)


def _duplicates(decisions: Iterable[Decision]) -> Iterator[Problem]:
    first: dict[str, Decision] = {}
    for decision in decisions:
        other = first.setdefault(id_key(decision.id), decision)
        if other is not decision:
            message = f"the id {decision.id} is also used by {other.path}"
            yield Problem(message, "Renumber or rename one. Until then both count.", decision.path, is_error=False)
