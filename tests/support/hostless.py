"""Fixtures for an agent that has no host. Its conversation is saved and loaded again at every event."""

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
