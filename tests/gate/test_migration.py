"""A conversation that release 4472ba3 saved goes on, with its open findings.

In it a person had written src/mine.py. The agent wrote src/n.py in the first turn, and src/app.py in the second.
"""

import json

import pytest

from mneme.gate.events import Origin
from tests.support.driver import Driver
from tests.support.projects import REPOSITORY, Folder

RELEASE = json.loads((REPOSITORY / "tests/data/conversation-4472ba3.json").read_text())


@pytest.fixture
def agent(gate, folder, tmp_path):
    folder.commit(RELEASE["committed"]).write(RELEASE["changed"])
    head = folder.sh("git rev-parse HEAD").strip()
    root = folder.root.as_posix()
    saved = {name: text.replace("<root>", root).replace("<head>", head) for name, text in RELEASE["saved"].items()}
    Folder(tmp_path / "saved/conversations" / RELEASE["folder"]).write(saved)
    resumed = Driver(gate, folder.root)
    resumed.origin = Origin(RELEASE["conversation"], root)
    return resumed


def test_the_turn_is_held_for_the_agents_findings_alone(agent):
    held = agent.held()
    assert "src/n.py, line 1" in held
    assert "src/app.py, line 7" in held
    assert "src/mine.py, line" not in held
    assert "could not be read" not in agent.finish()


def test_the_next_prompt_brings_up_the_one_that_none_has_yet(agent):
    context = agent.turn()
    assert "src/app.py:7" in context
    assert "src/mine.py" not in context


def test_once_they_are_mended_only_the_persons_is_left(agent):
    assert agent.sh("git add -A && git commit -qm x") == "block"
    assert agent.sh("rm src/n.py && git checkout src/app.py") == "allow"
    assert agent.held() == ""
    assert agent.sh("git add -A && git commit -qm x") == "approve"
    assert "src/mine.py:1" in agent.question
