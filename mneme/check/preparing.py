"""Getting ready to judge, in a process that has time before it is asked to."""

from importlib import import_module

from mneme.check.scope import index_of
from mneme.decisions.corpus import Corpus
from mneme.rules.working_ahead import WorksAhead
from mneme.workspace.tree import Tree

# A command that only starts quickly imports these late, and the first finding would wait for them.
_NEEDED_BY_A_FINDING = ("mneme.check.debt.settling", "rapidfuzz.distance", "tree_sitter")


def prepare(corpus: Corpus, disk: Tree) -> bool:
    """Load what the rules need, and index the project if any of them follows imports from file to file.

    True if there is now an index in memory.
    """
    for module in _NEEDED_BY_A_FINDING:
        import_module(module)
    preparations = [
        preparation
        for entry in index_of(corpus).entries
        if isinstance(entry.kind, WorksAhead) and (preparation := entry.kind.preparation(entry.rule))
    ]
    if preparations:
        from mneme.index import background

        background.build(disk, preparations).join()
    return bool(preparations)
