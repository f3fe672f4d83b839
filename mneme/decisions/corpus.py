"""All of a project's decisions, read straight from their files."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from mneme.decisions.adr import Loaded, is_decision_name, is_markdown, is_numbered, read_adr
from mneme.decisions.config import CONFIG_FILE, Config, Folder, default_namespace, read_config
from mneme.decisions.policy_files import PolicyFiles
from mneme.decisions.supersession import settle
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Decision, Problem, Rule, id_key
from mneme.workspace.root import is_within, relative_to

MEMORY_FILE = ".mneme/project_memory.json"
POINTER_FILE = ".adr-dir"
USUAL_FOLDERS = ("adrs", "adr", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions")
_DEEPEST = 4


@dataclass(frozen=True, eq=False)
class Corpus:
    root: str
    config: Config = field(default_factory=Config)
    decisions: tuple[Decision, ...] = ()
    problems: tuple[Problem, ...] = ()
    folders: tuple[Folder, ...] = ()
    memory_file: str = MEMORY_FILE
    sources: frozenset[str] = frozenset()  # The ADRs that the memory file's decisions were imported from.

    @cached_property
    def in_force(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if decision.in_force)

    @cached_property
    def rules(self) -> tuple[tuple[Decision, Rule], ...]:
        return tuple((decision, rule) for decision in self.in_force for rule in decision.rules)

    @property
    def enforced_count(self) -> int:
        return sum(bool(decision.rules) for decision in self.in_force)

    @cached_property
    def errors(self) -> tuple[Problem, ...]:
        return tuple(problem for problem in self.problems if problem.is_error)

    @property
    def governs(self) -> bool:
        return bool(self.decisions or self.errors)

    @cached_property
    def _folder_prefixes(self) -> tuple[str, ...]:
        real = (relative_to(self.root, os.path.realpath(os.path.join(self.root, f.path))) for f in self.folders)
        return tuple(f"{path}/".lstrip("/").lower() for path in (*USUAL_FOLDERS, *real) if path is not None)

    def is_policy_file(self, path: str) -> bool:
        if path in (POINTER_FILE, self.memory_file) or path.startswith(".mneme/") or path in self.sources:
            return True
        return is_markdown(path) and path.lower().startswith(self._folder_prefixes)

    def find(self, wanted: str) -> Decision:
        for matches in (lambda d: d.id == wanted or d.path == wanted, lambda d: id_key(d.id) == id_key(wanted)):
            if found := next(filter(matches, self.decisions), None):
                return found
        close = did_you_mean(wanted, [decision.id for decision in self.decisions])
        remedy = close if close.startswith("Did") else "`mneme list --all` shows their ids."
        raise MnemeError(f"there is no decision {wanted!r}", remedy)


def may_hold_policy(path: str) -> bool:
    """Whether any project, configured in any way, could read its policy from this file."""
    return is_markdown(path) or f"/{path}".endswith(
        tuple(f"/{name}" for name in (POINTER_FILE, CONFIG_FILE, MEMORY_FILE))
    )


def load_corpus(files: PolicyFiles, memory_file: str = MEMORY_FILE, more_folders: Sequence[str] = ()) -> Corpus:
    problems: list[Problem] = []
    sources: list[str] = []

    def attempt(read: Callable[[], Loaded]) -> tuple[Decision, ...]:
        try:
            loaded = read()
        except MnemeError as error:
            loaded = Loaded((), (Problem.of(error),))
        problems.extend(loaded.problems)
        sources.extend(loaded.sources)
        return loaded.decisions

    try:
        config = read_config(text) if (text := files.read(CONFIG_FILE)) else Config()
    except MnemeError as error:
        config = Config(mode="warn")  # It may have asked for warn mode, so nothing is blocked on a guess.
        problems.append(Problem.of(error))
    folders = _folders(files, [*config.adr_dirs, *map(Folder, more_folders)], problems)
    decisions: list[Decision] = []
    seen: set[str] = set()
    for folder in folders:
        paths = list(_markdown_below(files, folder.path, problems, _DEEPEST))
        files.prefetch(paths)
        for path in paths:
            if (real := files.locate(path)) not in seen:
                seen.add(real)
                decisions += attempt(partial(_read_adr, files, path, folder.namespace))
    taken = {id_key(decision.id) for decision in decisions}
    decisions += (d for d in attempt(partial(_read_memory, files, memory_file)) if id_key(d.id) not in taken)
    settled, link_problems = settle(decisions)
    problems += [*link_problems, *_duplicates(settled)]
    return Corpus(files.root, config, tuple(settled), tuple(problems), tuple(folders), memory_file, frozenset(sources))


def _read_adr(files: PolicyFiles, path: str, namespace: str) -> Loaded:
    return read_adr(path, files.read(path) or "", namespace)


def _read_memory(files: PolicyFiles, path: str) -> Loaded:
    if (text := files.read(path)) is None:
        return Loaded((), ())
    from mneme.decisions.memory import read_memory

    return read_memory(path, text)


def _folders(files: PolicyFiles, configured: list[Folder], problems: list[Problem]) -> list[Folder]:
    found = []
    try:
        named = [(folder, CONFIG_FILE) for folder in configured]
        if pointer := (files.read(POINTER_FILE) or "").strip():
            named.append((Folder(pointer.partition("\n")[0].strip()), POINTER_FILE))
        for folder, origin in named:
            path = os.path.normpath(os.path.expanduser(folder.path))
            outside = not is_within(files.root, os.path.normpath(os.path.join(files.root, path)))
            if files.children(path) is None:
                problems.append(Problem(f"there is no folder {folder.path}", "Correct the path, or fetch it.", origin))
            else:
                path = path if outside else os.path.relpath(os.path.join(files.root, path), files.root)
                found.append(Folder(path, folder.namespace or (default_namespace(path) if outside else "")))
        found += [Folder(path) for usual in USUAL_FOLDERS for path in _in_any_case(files, usual)]
    except MnemeError as error:
        problems.append(Problem.of(error))
    return [folder for n, folder in enumerate(found) if folder.path not in [earlier.path for earlier in found[:n]]]


def _in_any_case(files: PolicyFiles, path: str) -> list[str]:
    found = [""]
    for part in path.split("/"):
        listings = ((folder, files.children(folder) or {}) for folder in found)
        found = [os.path.join(f, n) for f, names in listings for n in sorted(names) if n.lower() == part and names[n]]
    return found


def _markdown_below(files: PolicyFiles, folder: str, problems: list[Problem], depth: int) -> Iterator[str]:
    try:
        children = files.children(folder) or {}
    except MnemeError as error:
        problems.append(Problem.of(error))
        return
    covers = [name for name in sorted(children) if name.lower() in ("readme.md", "index.md")]
    holds_others = any(is_numbered(name) and (children[name] or is_markdown(name)) for name in children)
    if covers and depth < _DEEPEST and is_numbered(os.path.basename(folder)) and not holds_others:
        yield os.path.join(folder, covers[0])  # An ADR with a folder to itself.
        return
    for name in sorted(name for name in children if not name.startswith(".")):
        path = os.path.normpath(os.path.join(folder, name))
        if not children[name] and is_decision_name(name):
            yield path
        elif children[name] and depth and name.lower().strip("_") not in ("template", "templates", "node_modules"):
            yield from _markdown_below(files, path, problems, depth - 1)


def _duplicates(decisions: Iterable[Decision]) -> Iterator[Problem]:
    first: dict[str, Decision] = {}
    for decision in decisions:
        if (other := first.setdefault(id_key(decision.id), decision)) is not decision:
            message = f"the id {decision.id} is also used by {other.path}"
            yield Problem(message, "Renumber one. Until then both count.", decision.path, is_error=False)
