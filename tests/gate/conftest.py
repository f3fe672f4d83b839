"""Here an agent has no host, and its conversation is saved and loaded again at every event."""

import pytest

from tests.support.driver import Driver, Reloaded


@pytest.fixture
def gate(tmp_path):
    return Reloaded(str(tmp_path / "saved"))


@pytest.fixture
def new_agent(gate):
    def start(root, parent=None):
        agent = Driver(gate, root, parent)
        agent.turn()
        return agent

    return start


@pytest.fixture
def published(project):
    """The project, with a remote that has its main branch."""
    project.sh("git init -q --bare -b main ../origin.git; git remote add origin ../origin.git")
    project.sh("git push -qu origin main; git remote set-head origin main")
    return project
