"""A deterministic gate that makes coding agents keep a team's architecture decisions."""

TYPE_CHECKING = False  # Every hook imports this package, and importing `typing` would be a third of its time.

if TYPE_CHECKING:
    from mneme.api.library import Gate
    from mneme.errors import MnemeError
    from mneme.model import FileChange
    from mneme.retrieval.retriever import DecisionRetriever

__all__ = ["DecisionRetriever", "FileChange", "Gate", "MnemeError"]

# Imported on first use, so that a command pays only for the modules that it needs.
_HOMES = {
    "DecisionRetriever": "mneme.retrieval.retriever",
    "FileChange": "mneme.model",
    "Gate": "mneme.api.library",
    "MnemeError": "mneme.errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mneme' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)
