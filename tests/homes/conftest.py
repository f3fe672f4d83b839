"""These tests drive the gate with no host, and reload its state after every event."""

import pytest

from tests.support.driver import Driver, Reloaded


@pytest.fixture
def new_agent(tmp_path):
    def start(root):
        agent = Driver(Reloaded(str(tmp_path / "saved")), root)
        agent.turn()
        return agent

    return start
