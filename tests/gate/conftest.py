"""Here an agent has no host, and each test runs twice: in memory, and reloaded after every event."""

import pytest

from tests.support.driver import Driver, InMemory, Reloaded


@pytest.fixture(params=[InMemory, Reloaded], ids=["in memory", "reloaded"])
def gate(request, tmp_path):
    return request.param(str(tmp_path / "saved"))


@pytest.fixture
def new_agent(gate):
    def start(root, parent=None):
        agent = Driver(gate, root, parent)
        agent.turn()
        return agent

    return start
