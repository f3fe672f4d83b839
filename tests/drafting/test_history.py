"""The trees of past commits are made from their differences, and must be the ones that git lists."""

import shutil

import pytest

from mneme.drafting import history
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.tree import folders_of

VERSIONS = [
    {"a.py": "1", "deep/er/b.py": "2", "x": "a file"},
    {"a.py": "1", "deep/c.py": "2", "x/y.py": "a folder", "odd: name.py": ""},
    {"a.py": "1", "deep/c.py": "2", "x/y.py": "a folder", "odd: name.py": ""},
    {"a.py": "3", "x": "a file again", "new/er/still/d.py": "4"},
]


@pytest.mark.parametrize("prefix", ["", "inner/"])
def test_each_tree_is_the_one_that_git_has(folder, prefix):
    folder.commit({"outside.txt": ""})
    for number, files in enumerate(VERSIONS):
        for name in ("deep", "x", "new", "odd: name.py"):
            path = folder.root / prefix / name
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        folder.commit({"outside.txt": str(number)} | {prefix + path: text for path, text in files.items()})
    root = str(folder.root / prefix)
    repository = Repository.around(root)
    steps = list(history.steps(root, repository, history.recent_commits(repository, 10)))
    assert len(steps) == len(VERSIONS) + 1
    for step in steps:
        before, after = (GitTree.of_commit(root, repository, id_) for id_ in (step.commit.parent, step.commit.id))
        assert step.before.read_many(step.before.paths()) == before.read_many(before.paths())
        assert step.before._folders == folders_of(before.paths())
        assert sorted(step.paths) == after.paths_differing_from(before)
