"""Finding drafts in a project's files, less what it has decided already."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.check.judge import inner_project_finder
from mneme.decisions import markup
from mneme.decisions.corpus import Corpus
from mneme.decisions.sheet import slug_of
from mneme.decisions.syntax.directives import read_rule
from mneme.drafting import generated, linters, proposals, prose
from mneme.drafting.draft import Draft, Untranslated
from mneme.errors import MnemeError
from mneme.model import Decision, Rule, Status
from mneme.rules import FOLLOW_LINTER, kind_named
from mneme.workspace import globs
from mneme.workspace.instructions import is_instruction_file
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

Reader = Callable[[TextFile, Tree], Iterator[Draft | Untranslated]]

# Settings in these folders are samples, or someone else's.
_NOT_THE_PROJECTS = re.compile(
    r"(^|/)(node_modules|vendor|third_party|_*fixtures?_*|testdata|templates?|examples?|skills|tests?/assets)/|\{\{"
)
_FOR_CONTRIBUTORS = re.compile(r"(?i)(^|/)(contributing|architecture|conventions|development|style.?guide)\.\w+$")


class Found(NamedTuple):
    drafts: list[Draft]
    untranslated: list[Untranslated]


def discover(corpus: Corpus, tree: Tree, named: Sequence[str] = ()) -> Found:
    """Draft from the named files, or else from every file that is known to hold decisions."""
    everything = _own_files(tree)
    paths = named or [path for path in everything if not _NOT_THE_PROJECTS.search(path)]
    adrs = _adr_files(corpus)
    results: list[Draft | Untranslated] = [*linters.from_settings(tree, paths), *generated.from_lock_files(paths)]
    for path in paths:
        if reader := _reader(path, is_prose=path in adrs or (bool(named) and markup.is_document(path))):
            results += _read(reader, tree, path) if named or not _is_a_link_to(tree, path, paths) else ()
        elif named and not _is_generated(tree, path) and not linters.is_settings_file(path):
            results.append(Untranslated(path, None, "this is no kind of file that rules are drafted from"))
    protected = _protected_globs(corpus, results)
    unprotected = [path for path in paths if not globs.first_match(protected, path)]
    results += generated.from_markers(tree, unprotected, everything)
    return _sifted(corpus, results)


def documents(corpus: Corpus, tree: Tree) -> list[str]:
    """The files in which the project says how to work on it, the topmost first."""
    paths = [path for path in _own_files(tree) if not _NOT_THE_PROJECTS.search(path)]
    guides = [path for path in paths if _FOR_CONTRIBUTORS.search(path) and markup.is_document(path)]
    found = sorted([*filter(is_instruction_file, paths), *guides], key=lambda path: path.count("/"))
    return [path for path in found if not _is_a_link_to(tree, path, found)] + _adr_files(corpus)


def _own_files(tree: Tree) -> list[str]:
    owner = inner_project_finder(tree)
    return sorted(path for path in tree.paths() if owner(path) is None)


def _adr_files(corpus: Corpus) -> list[str]:
    return [decision.path for decision in corpus.in_force if proposals.adr_at(corpus, decision.path)]


def _is_a_link_to(tree: Tree, path: str, others: Sequence[str]) -> bool:
    """As CLAUDE.md often is, to AGENTS.md."""
    target = tree.resolve(path)
    return target != path and target in others and is_instruction_file(target)


def _protected_globs(corpus: Corpus, results: Sequence[Draft | Untranslated]) -> tuple[str, ...]:
    """The files that a decision or another draft already keeps hands off."""
    decided = [rule.value for _, rule in proposals.written_rules(corpus) if rule.kind == generated.KIND]
    drafts = [result for result in results if isinstance(result, Draft) and result.kind == generated.KIND]
    return (*decided, *(str(draft.fields["value"]) for draft in drafts))


def _is_generated(tree: Tree, path: str) -> bool:
    return generated.is_lock_file(path) or generated.marker_line(tree.text(path) or "") is not None


def _reader(path: str, is_prose: bool) -> Reader | None:
    if path.rpartition("/")[2] == ".gitattributes":
        return generated.from_attributes
    return prose.translate if is_prose or is_instruction_file(path) else None


def _read(reader: Reader, tree: Tree, path: str) -> list[Draft | Untranslated]:
    text = tree.text(path)
    if text is None:
        is_missing = tree.read(tree.resolve(path)) is None
        return [] if is_missing else [Untranslated(path, None, "it cannot be read as UTF-8 text")]
    if len(text) > limits.DRAFT_SOURCE_BYTES:
        return [Untranslated(path, None, f"it is over {limits.DRAFT_SOURCE_BYTES // limits.MIB} MiB")]
    try:
        return list(reader(TextFile.cleaned(path, text), tree))
    except MnemeError as error:
        return [Untranslated(path, error.line, error.message)]


def _sifted(corpus: Corpus, results: Sequence[Draft | Untranslated]) -> Found:
    """Keep the drafts that load, and that no decision or earlier draft holds. A rejected decision counts too."""
    found = Found([], [result for result in results if isinstance(result, Untranslated)])
    written = list(proposals.written_rules(corpus))
    known = [rule for _, rule in written]
    for draft in (result for result in results if isinstance(result, Draft)):
        try:
            rule = _loaded(draft)
        except MnemeError as error:
            found.untranslated.append(Untranslated(draft.origin.path, draft.origin.line, error.message))
            continue
        is_held = any(proposals.holds(other, rule) for other in known)
        if not is_held and not any(_was_edited(draft, rule, *other) for other in written):
            found.drafts.append(draft)
            known.append(rule)
    return found


def _loaded(draft: Draft) -> Rule:
    rule = read_rule(draft.text)
    for doubt in kind_named(rule.kind).doubts(rule):
        raise MnemeError(doubt.message)
    return rule


def _was_edited(draft: Draft, drafted: Rule, decision: Decision, rule: Rule) -> bool:
    """Whether a rule is this draft, as a person has changed it since."""
    origin = draft.origin
    is_on_the_same_thing = rule.kind == drafted.kind and drafted.value in rule.value
    if decision.path == origin.path or rule.kind == FOLLOW_LINTER:
        return is_on_the_same_thing
    has_the_title = slug_of(decision.title) == slug_of(origin.title)
    if origin.quotation:
        return has_the_title and decision.source in ("", origin.path)
    return has_the_title and (is_on_the_same_thing or decision.status is Status.REJECTED)
