"""Finding drafts in a project's files, less what it has decided already."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.check.judge import inner_project_finder
from mneme.decisions import markup
from mneme.decisions.corpus import Corpus
from mneme.decisions.directives import read_rule
from mneme.drafting import generated, prose, settings
from mneme.drafting.draft import Draft, File, Untranslated
from mneme.drafting.proposals import DRAFT_MARK, fingerprint
from mneme.errors import MnemeError
from mneme.model import Decision, Rule
from mneme.rules import kind_named
from mneme.rules.covering import covers
from mneme.workspace import globs
from mneme.workspace.instructions import is_instruction_file
from mneme.workspace.tree import Tree

Reader = Callable[[File, Tree], Iterator[Draft | Untranslated]]

# Settings in these folders are samples, or someone else's.
_NOT_THE_PROJECTS = re.compile(
    r"(^|/)(node_modules|vendor|third_party|_*fixtures?_*|testdata|templates?|examples?|skills|tests?/assets)/|\{\{"
)


class Found(NamedTuple):
    drafts: list[Draft]
    untranslated: list[Untranslated]


def discover(corpus: Corpus, tree: Tree, named: Sequence[str] = ()) -> Found:
    """Draft from the named files, or else from every file that is known to hold decisions."""
    owner = inner_project_finder(tree)
    everything = sorted(path for path in tree.paths() if owner(path) is None)
    paths = named or [path for path in everything if not _NOT_THE_PROJECTS.search(path)]
    adrs = {decision.path for decision in corpus.in_force if _is_written_by_hand(decision)}
    results: list[Draft | Untranslated] = [*generated.from_lock_files(paths)]  # First, since they say what to run.
    for path in paths:
        if reader := _reader(path, is_prose=path in adrs or (bool(named) and markup.is_document(path))):
            results += _read(reader, tree, path)
        elif named and not _is_generated(tree, path):
            results.append(Untranslated(path, None, "this is no kind of file that rules are drafted from"))
    protected = _protected_globs(corpus, results)
    unprotected = [path for path in paths if not globs.first_match(protected, path)]
    results += generated.from_markers(tree, unprotected, everything)
    return _sifted(corpus, results)


def _protected_globs(corpus: Corpus, results: Sequence[Draft | Untranslated]) -> tuple[str, ...]:
    """The files that a decision or another draft already keeps hands off."""
    decided = [rule.value for decision in corpus.decisions for rule in decision.rules if rule.kind == generated.KIND]
    drafts = [result for result in results if isinstance(result, Draft) and result.kind == generated.KIND]
    return (*decided, *(str(draft.fields["value"]) for draft in drafts))


def _is_written_by_hand(decision: Decision) -> bool:
    return "/" not in decision.id and markup.is_document(decision.path) and DRAFT_MARK not in decision.body


def _is_generated(tree: Tree, path: str) -> bool:
    return generated.is_lock_file(path) or generated.marker_line(tree.text(path) or "") is not None


def _reader(path: str, is_prose: bool) -> Reader | None:
    if settings.is_settings_file(path):
        return settings.translate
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
        return list(reader(File.cleaned(path, text), tree))
    except MnemeError as error:
        return [Untranslated(path, error.line, error.message)]


def _sifted(corpus: Corpus, results: Sequence[Draft | Untranslated]) -> Found:
    """Keep the drafts that load, and that no decision or earlier draft holds. A rejected decision counts too."""
    found = Found([], [result for result in results if isinstance(result, Untranslated)])
    known = [rule for decision in corpus.decisions for rule in decision.rules]
    drafted_before = " ".join(decision.body for decision in corpus.decisions if DRAFT_MARK in decision.body)
    for draft in (result for result in results if isinstance(result, Draft)):
        try:
            rule = _loaded(draft)
        except MnemeError as error:
            found.untranslated.append(Untranslated(draft.origin.path, draft.origin.line, error.message))
            continue
        if fingerprint(rule) not in drafted_before and not any(_holds(other, rule) for other in known):
            found.drafts.append(draft)
            known.append(rule)
    return found


def _loaded(draft: Draft) -> Rule:
    rule = read_rule(draft.text)
    for doubt in kind_named(rule.kind).doubts(rule):
        raise MnemeError(doubt.message)
    return rule


def _holds(known: Rule, drafted: Rule) -> bool:
    """The team's choice of severity stands."""
    return covers(known._replace(severity=drafted.severity), drafted)
