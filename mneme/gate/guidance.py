"""Which decisions the model is told for a prompt. A corpus's retriever is built once."""

from weakref import WeakKeyDictionary

from mneme.decisions.config import ContextSettings
from mneme.decisions.corpus import Corpus
from mneme.render import context
from mneme.retrieval import semantic
from mneme.retrieval.focus import Focus
from mneme.retrieval.retriever import DecisionRetriever, ScoredDecision

_RETRIEVERS: WeakKeyDictionary[Corpus, DecisionRetriever] = WeakKeyDictionary()


def prepare(corpus: Corpus, wait: bool) -> None:
    """Unless told to wait, build the vectors in the background, and answer by words until they are ready."""
    settings = corpus.config.context
    embeddings = semantic.Embeddings(corpus.in_force, settings, corpus.root) if semantic.is_wanted(settings) else None
    _RETRIEVERS[corpus] = DecisionRetriever(
        corpus.in_force, _similarities=embeddings.similarities if embeddings else None
    )
    if embeddings and corpus.in_force and wait:
        embeddings.build(may_download=True)
    elif embeddings and corpus.in_force:
        # A hook downloads only where the configuration asks for it, and never a model that a project has chosen.
        is_the_usual_model = settings.model == ContextSettings.model
        embeddings.build_in_background(may_download=bool(settings.semantic) and is_the_usual_model)


def relevant(corpus: Corpus, prompt: str, paths: tuple[str, ...] = (), limit: int = 5) -> list[ScoredDecision]:
    if corpus not in _RETRIEVERS:
        prepare(corpus, wait=False)
    found = _RETRIEVERS[corpus].retrieve(prompt.replace(corpus.root + "/", ""), paths=paths, limit=limit)
    return [entry for entry in found if entry.score >= corpus.config.context.min_score]


def for_prompt(corpus: Corpus, prompt: str, paths: tuple[str, ...] = (), history: str = "", reminder: str = "") -> str:
    """The block that is put before the model, or "". `paths` are the files being worked on."""
    decisions = [entry.decision for entry in relevant(corpus, prompt, paths)]
    focus = Focus.of(prompt.replace(corpus.root + "/", ""), paths)
    return context.render(decisions, corpus.config.context.max_chars, history, reminder, focus)
